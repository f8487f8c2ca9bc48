"""What the command says. Results go to standard output; notes and progress go to standard error."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import progress as bars
from rich.console import Console

from fogwalk.terminal import plain, write

MAX_NOTES = 25


class _Stream:
    """`sys.stdout` or `sys.stderr`, whatever it is at the time, written to as `write` does."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(getattr(sys, self._name), attribute)

    def write(self, text: str) -> None:
        write(getattr(sys, self._name), text)

    def flush(self) -> None:
        """Every write is flushed."""


def _console(name: str) -> Console:
    stream: Any = _Stream(name)
    return Console(file=stream, markup=False, highlight=False, emoji=False, soft_wrap=True)


out, err = _console("stdout"), _console("stderr")


def _for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave & ( ) and ; bare, and both of its shells act on them."""
    if re.fullmatch(r"[\w+=:,./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '\\"') + '"'


def quoted(*words: str) -> str:
    """For this system's shell."""
    return " ".join(map(_for_windows if os.name == "nt" else shlex.quote, words))


def command(*words: str) -> str:
    return quoted("fogwalk", *words)


def note(text: str) -> None:
    err.print(plain(text))


def say(text: str) -> None:
    out.print(plain(text))


def say_all(lines: Sequence[str]) -> None:
    for line in lines[:MAX_NOTES]:
        say(line)
    if len(lines) > MAX_NOTES:
        say(f"... and {len(lines) - MAX_NOTES:,} more")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    columns = (
        bars.TextColumn(label, markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns, console=err, refresh_per_second=5, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)


def announce_compiling() -> None:
    """Say so, once, if a kernel has to be compiled."""
    from numba.core import event

    from simulator.jit import cache_folder, can_cache

    class Once(event.Listener):
        said = False

        def on_start(self, _: object) -> None:
            if not self.said:
                self.said = True
                note(
                    "Compiling the engine. This happens once and takes some seconds."
                    if can_cache()
                    else f"Compiling the engine, as on every run while {cache_folder()} cannot be written."
                    " Set NUMBA_CACHE_DIR to a folder that can."
                )

        def on_end(self, _: object) -> None:
            return None

    event.register("numba:compile", Once())
