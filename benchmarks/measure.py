"""What the benchmarks share: running the real command, and printing a figure beside its target."""

import itertools
import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Measured:
    seconds: float
    megabytes: float  # peak resident memory, with that of its children
    printed: str
    summary: dict = field(default_factory=dict)


def _resident(family: list[psutil.Process]) -> int:
    total = 0
    for member in family:
        with suppress(psutil.Error):  # it has just ended
            total += member.memory_info().rss
    return total


def process(*words: object, folder: Path | None = None) -> Measured:
    """Run this Python with these arguments, working in `folder`."""
    argv = [sys.executable, *map(str, words)]
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as notes:
        began, peak = time.perf_counter(), 0
        running = psutil.Popen(argv, stdout=printed, stderr=notes, cwd=folder)
        for tick in itertools.count():
            if tick % 50 == 0:  # this reads the whole process table
                with suppress(psutil.Error):
                    family = [running, *running.children(recursive=True)]
            if running.poll() is not None:
                break
            peak = max(peak, _resident(family))
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        printed.seek(0)
        notes.seek(0)
        if running.returncode:
            raise SystemExit(f"failed: {argv}\n{notes.read().decode(errors='replace')}")
        return Measured(seconds, peak / 1e6, printed.read().decode(errors="replace"))


def command(*words: object, out: bool = True, folder: Path | None = None) -> Measured:
    """Run `python main.py` in a process of its own."""
    with tempfile.TemporaryDirectory() as run:
        measured = process(ROOT / "main.py", *words, *(["--out", run] if out else []), folder=folder)
        summary = Path(run, "summary.json")
        return (
            replace(measured, summary=json.loads(summary.read_text("utf-8")))
            if summary.exists()
            else measured
        )


def hold_to_cores(count: int) -> None:
    """Hold this process and its children to so many cores, where the system allows it."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-count:])


def one_core() -> None:
    hold_to_cores(1)


def show(what: str, detail: str, figure: str, target: str = "") -> None:
    print(f"{what:<46}{detail:<34}{figure:>10}   {target and 'target ' + target}", flush=True)
