"""The errors that Fogwalk raises on purpose."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the remedy, and is shown with no traceback."""


class CancelledError(Exception):
    """The caller asked a job to stop."""


def file_trouble(error: OSError) -> str:
    """The system's complaint, with its place and a remedy."""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    remedy = "Free some space" if full else "Check the path and its permissions"
    return f"{error.filename or 'A file'}: {error.strerror or error}. {remedy}."


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or all of them when none is near."""
    names = list(choices)
    near = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(names)}."
