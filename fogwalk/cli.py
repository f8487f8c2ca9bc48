"""The command line. It imports little, so that `--help` and mistakes in flags answer at once."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

from fogwalk import __version__
from fogwalk.terminal import plain, write
from simulator.errors import InputError, file_trouble

MAX_EPISODES = 10**9

EXAMPLES = """examples:
  fogwalk                                     draw a maze and race on it
  fogwalk --headless --eval 3000              the benchmark
  fogwalk --headless --solve maze.txt         paths and pictures for one map
  fogwalk --headless --train p1-nn --preset quick
  fogwalk --headless --eval 500 --sweep density=0.1,0.2,0.3
  fogwalk --arena dots --agents human,dots-yellow
  fogwalk --headless --tune banana-dqn --preset quick"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        unknown = re.match(r"unrecognized arguments: (--[\w-]+)", message)
        near = get_close_matches(unknown[1], self._option_string_actions, n=1) if unknown else []
        raise InputError(f"{message}. " + (f"Did you mean {near[0]}?" if near else "See fogwalk --help."))


def _count(text: str) -> int:
    if (
        not re.fullmatch(r"\d[\d_,]{0,14}", text)
        or not 1 <= (count := int(re.sub("[_,]", "", text))) <= MAX_EPISODES
    ):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {MAX_EPISODES:,}")
    return count


def _cell(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"[\s(\[]*(-?\d{1,12})\s*[,; ]\s*(-?\d{1,12})[\s)\]]*", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a cell; write ROW,COL, as in 0,0")
    return int(match[1]), int(match[2])


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111  (Path's own raises on a name such as ~maze.txt)


def parser() -> argparse.ArgumentParser:
    main = _Parser(
        prog="fogwalk",
        usage="fogwalk [--headless JOB] [options]",
        description="Agents that cross a grid they cannot see. With no job, the window opens.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    main.add_argument("--version", action="version", version=f"fogwalk {__version__}")
    jobs = main.add_argument_group("jobs")
    jobs.add_argument("--headless", action="store_true", help="run a job with no window")
    job = jobs.add_mutually_exclusive_group()
    job.add_argument("--eval", type=_count, metavar="N", help="compare the agents on N maps or games")
    job.add_argument("--solve", type=_path, metavar="FILE", help="run the agents on one map")
    job.add_argument("--collect", type=_count, metavar="N", help="store teachers' decisions on N maps")
    job.add_argument("--train", type=str.lower, metavar="AGENT", help="train a network")
    job.add_argument("--tune", type=str.lower, metavar="AGENT", help="search a network's hyperparameters")
    job.add_argument("--replay", type=_path, metavar="RUN", help="open a finished episode in the window")
    jobs.add_argument("--sweep", metavar="KEY=A,B,C", help="with --eval or --train: one run for each value")
    jobs.add_argument("--repeats", metavar="N", help="with --sweep and --train: seeds for each value")
    jobs.add_argument("--data", type=_path, metavar="DIR", help="with --train: a dataset from --collect")
    jobs.add_argument(
        "--record", type=_path, metavar="FILE", help="with --solve, or a game's --eval: save a GIF"
    )
    jobs.add_argument("--episode", type=int, metavar="I", help="with --replay: the map's number")
    maps = main.add_argument_group("maps")
    maps.add_argument("--size", metavar="N|RxC", help="50, or 30x80 for rows and columns")
    maps.add_argument("--density", metavar="P", help="the chance that a cell is blocked")
    maps.add_argument(
        "--family", metavar="NAME", help="random, maze, rooms, caves, warehouse, traps or monotone"
    )
    maps.add_argument("--ends", metavar="WHERE", help="corners, random or random-start")
    maps.add_argument("--map", type=_path, metavar="PATH", help="a map file, or a folder of them")
    maps.add_argument("--scen", type=_path, metavar="FILE", help="a Moving AI scenario")
    maps.add_argument("--start", type=_cell, metavar="R,C")
    maps.add_argument("--goal", type=_cell, metavar="R,C")
    maps.add_argument("--invert", action="store_true", help="swap the walls and the floor of a file")
    run = main.add_argument_group("running")
    run.add_argument("--agents", metavar="A,B", help="roster names, model folders or file.py:Class")
    run.add_argument("--arena", metavar="NAME", help="grid, banana or dots")
    run.add_argument("--seed", metavar="S")
    run.add_argument("--max-steps", metavar="N", help="the step limit, for all but planners")
    run.add_argument("--workers", metavar="K", help="cores to use; all by default")
    run.add_argument("--scheduler", metavar="ADDRESS", help="run episodes or trials on a Dask cluster")
    run.add_argument("--out", type=_path, metavar="DIR", help="a new folder; by default one under runs/")
    run.add_argument("--resume", action="store_true", help="go on with an interrupted run")
    run.add_argument("--config", type=_path, metavar="FILE", help="settings in YAML, as in config.yaml")
    run.add_argument("--preset", type=str.lower, metavar="NAME", help="quick, imitation, published or course")
    run.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
    return main


def _fail(error: BaseException, message: str, status: int) -> int:
    with suppress(OSError):
        write(sys.stderr, plain(" ".join(["fogwalk:", message, *getattr(error, "__notes__", ())])) + "\n")
    return status


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --workers decides how many cores are used
    atexit.register(gc.freeze)  # a last collection over Numba's objects would take 0.15 s and free nothing
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe may not hold every letter of a name
    try:
        try:
            flags = parser().parse_args(words)
            if flags.headless:  # loading makes some 200,000 objects and no garbage, so collect less often
                gc.set_threshold(200_000, 2, 2)
            from fogwalk.commands import run

            run(flags, words)
        finally:
            write(sys.stdout, "")  # what argparse printed: flushing it at exit would fail with a traceback
    except InputError as error:
        return _fail(error, str(error), 2)
    except KeyboardInterrupt as interrupt:
        return _fail(interrupt, "Interrupted.", 130)
    except OSError as error:
        return _fail(error, file_trouble(error), 2)
    return 0
