"""Writing files so that each is whole or absent, and keeping a folder to one writer."""

import os
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT = ".draft-" + "[0-9a-f]" * 12 + "*"
_LOCK = ".fogwalk-lock"
_WAITS = (0.01, 0.05, 0.2, 0.75)  # seconds


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while either file is open elsewhere, as it is for a moment in a viewer or a virus scanner."""
    for seconds in _WAITS:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(seconds)
    draft.replace(path)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a hidden draft beside `path`, with the same suffix, that replaces `path` if the block ends well."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        _replace(draft, path)
    except OSError as error:
        if error.errno and str(error.filename or draft) == str(draft):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left, at any depth."""
    for draft in folder.rglob(_DRAFT):
        draft.unlink(missing_ok=True)


def is_empty(folder: Path, but: str = "") -> bool:
    """Drafts and the lock do not count."""
    return all(path.match(_DRAFT) or path.name in (_LOCK, but) for path in folder.iterdir())


@contextmanager
def exclusive(folder: Path) -> Iterator[bool]:
    """Yield False if another holds the folder. The system lets go when a process ends, however it ends."""
    if sys.platform == "win32":
        import msvcrt

        handle = os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT | os.O_TEMPORARY)  # it goes when it is closed
        taken, lock = PermissionError, lambda: msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        taken, lock = BlockingIOError, lambda: fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    try:
        free = True
        try:
            lock()
        except OSError as error:  # some network disks have no locks
            free = not isinstance(error, taken)
        yield free
    finally:
        os.close(handle)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))  # a file's name may hold bytes that are no text
