"""What the benchmarks share: running the real command, and printing a figure beside its target."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Measured:
    seconds: float
    megabytes: float  # peak resident memory
    summary: dict


def command(*words: object, out: bool = True) -> Measured:
    """Run `python main.py` in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        argv = [sys.executable, str(ROOT / "main.py"), *map(str, words), *(["--out", folder] if out else [])]
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.005)
        if process.wait():
            raise SystemExit(f"failed: {argv}")
        seconds, summary = time.perf_counter() - began, Path(folder, "summary.json")
        return Measured(seconds, peak / 1e6, json.loads(summary.read_text()) if summary.exists() else {})


def hold_to_cores(count: int) -> None:
    """Hold this process and its children to so many cores, where the system allows it."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-count:])


def one_core() -> None:
    hold_to_cores(1)


def show(what: str, detail: str, figure: str, target: str = "") -> None:
    print(f"{what:<46}{detail:<34}{figure:>10}   {target and 'target ' + target}", flush=True)
