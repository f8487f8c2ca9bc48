"""The time from nothing to a mean score of 13 in the banana arena: our DQN beside Stable-Baselines3's.

    python -m venv peer && peer/bin/pip install stable-baselines3 numba platformdirs pydantic pyyaml scipy
    python benchmarks/dqn.py --peer peer/bin/python

Each run is a process of its own on two cores, timed from outside: from its launch until its history.csv shows
a mean of 13 over 100 fresh episodes at epsilon 0.03. So start-up, imports and examinations count on both sides,
and the peer is examined as often as we are. Ours has the 75,000 steps of `--preset quick`; the peer may go on
until `--cap`. An untimed round on each side first fills the caches. It exits with 1 if a target is missed.
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from measure import ROOT, hold_to_cores, show

GOAL, CORES = 13, 2
MOST_SECONDS, MOST_STEPS, MOST_SHARE = 120, 75_000, 0.5


class Reached(NamedTuple):
    seconds: float  # infinite if it never did
    training: float  # those seconds without start-up, by the trainer's own clock
    steps: float
    best: float  # the highest score seen


def time_to(score: float, words: list[object], cap: float) -> Reached:
    """Run a training until its history shows this score, it ends, or `cap` seconds pass."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        history, stamp, best = Path(folder, "history.csv"), None, -math.inf
        argv, began = [*map(str, words), "--out", folder], time.perf_counter()
        with subprocess.Popen(argv, stdout=log, stderr=log) as process:
            try:
                while True:
                    status, seconds = process.poll(), time.perf_counter() - began
                    if history.exists() and stamp != (stamp := history.stat().st_mtime_ns):
                        for row in csv.DictReader(history.read_text("utf-8").splitlines()):
                            if (best := max(best, float(row["score"]))) >= score:
                                return Reached(seconds, float(row["seconds"]), int(row["experience"]), best)
                    if status:
                        log.seek(0)
                        raise SystemExit(f"failed: {argv}\n{log.read()}")
                    if status == 0 or seconds > cap:
                        return Reached(math.inf, math.inf, math.inf, best)
                    time.sleep(0.02)
            finally:
                process.kill()


def ours(seed: int) -> list[object]:
    job = ["--headless", "--train", "banana-dqn", "--preset", "quick", "--workers", CORES, "--seed", seed]
    return [sys.executable, ROOT / "main.py", *job]


def report(what: str, run: Reached, cap: float) -> Reached:
    if math.isfinite(run.seconds):
        show(what, f"{run.best:.1f} after {run.steps:,} steps", f"{run.seconds:.1f} s")
    else:
        show(what, f"at best {run.best:.1f}; the cap is {cap:.0f} s", "never")
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--peer", metavar="PYTHON", help="a Python with Stable-Baselines3; else only ours runs"
    )
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument(
        "--cap", type=float, default=MOST_SECONDS, help="seconds after which a run is stopped"
    )
    args, for_peer = parser.parse_known_args()  # such as --settings and --threads
    hold_to_cores(CORES)
    every = time_to(-math.inf, ours(0), math.inf).steps
    peer = [args.peer, Path(__file__).with_name("dqn_peer.py"), "--every", every, *for_peer, "--seed"]
    if args.peer:
        time_to(-math.inf, [*peer, 0], math.inf)
    own, other = [], []
    for seed in range(args.seeds):  # they take turns, so that a change in the machine's load falls on both
        own.append(report(f"Fogwalk, seed {seed}", time_to(GOAL, ours(seed), args.cap), args.cap))
        if args.peer:
            run = time_to(GOAL, [*peer, seed], args.cap)
            other.append(report(f"Stable-Baselines3, seed {seed}", run, args.cap))
    seconds, steps = median(run.seconds for run in own), median(run.steps for run in own)
    show("Fogwalk, median", "time", f"{seconds:.1f} s", f"{MOST_SECONDS} s")
    show("Fogwalk, median", "steps", f"{steps:,.0f}", f"{MOST_STEPS:,}")
    missed = seconds > MOST_SECONDS or steps > MOST_STEPS
    if args.peer:
        theirs = median(run.seconds for run in other)
        over, under = ("over ", "under ") if math.isinf(theirs) else ("", "")
        theirs = median(min(run.seconds, args.cap) for run in other)
        show("Stable-Baselines3, median", "time", f"{over}{theirs:.1f} s")
        show("Our time as a share of the peer's", "", f"{under}{seconds / theirs:.2f}", f"{MOST_SHARE}")
        own_loop = median(run.training for run in own)
        their_loop = median(run.training for run in other)
        if math.isfinite(their_loop):
            detail = f"{own_loop:.1f} s against {their_loop:.1f} s"
            show("The same, without start-up", detail, f"{own_loop / their_loop:.2f}")
        missed |= seconds > MOST_SHARE * theirs
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
