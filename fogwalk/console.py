"""What the command says. Results go to standard output; notes and progress go to standard error."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

MAX_NOTES = 25


def plain(text: object) -> str:
    """Users' text with no control codes left to act on a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", str(text))


def command(*words: str) -> str:
    """A `fogwalk` command, quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["fogwalk", *words])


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
