"""Every job through each interface, at its usual size and at ten times that, as a Markdown table.

    pip install -e ".[bench,tune]"
    python benchmarks/jobs.py [--only NAME ...]

Each figure comes from a process of its own, held to two cores. A command is timed whole, from launch to exit.
Code is timed after its imports and one small call. Memory is the peak of the process and its children.
The cases are in job_cases.py.
"""

import argparse
import tempfile
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from job_cases import CASES, SEED, Case, Code
from job_inputs import WRITERS
from measure import Measured, command, hold_to_cores, process

from simulator.jit import cache_folder

COLUMNS = (
    "job",
    "usual size",
    "through",
    "time",
    "at ten times",
    "ratio",
    "peak MB",
    "alternative, at both sizes",
)


def filled(text: str, case: Case, size: int, folder: Path) -> str:
    """With its input made, if this is the first to need it."""
    file = folder / f"{size}-{case.file}"
    if case.file and not file.exists():
        WRITERS[case.file](size, file)
    return text.format(n=size, file=file.name, out=Path(tempfile.mkdtemp(dir=folder)).name + "/out")


def measured(way: str | Code, case: Case, size: int, folder: Path) -> Measured:
    if isinstance(way, str):
        return command("--headless", "--seed", SEED, *filled(way, case, size, folder).split(), folder=folder)
    code = [
        filled(text, case, n, folder) for n in (case.size.least, size) for text in (way.setup, way.statement)
    ]
    run = process(Path(__file__).resolve().with_name("timed.py"), *code, folder=folder)
    return replace(run, seconds=float(run.printed.split()[-1]))


def kernels_cached() -> int:
    return len(list(cache_folder().glob("*/*")))


def at_both_sizes(way: str | Code, case: Case, folder: Path) -> list[Measured]:
    """A run that had to compile a kernel is made again."""
    runs = []
    for size in (case.size.usual, case.size.tenfold):
        before, run = kernels_cached(), measured(way, case, size, folder)
        runs.append(run if kernels_cached() == before else measured(way, case, size, folder))
    return runs


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 0.1 else (seconds * 1e3, "ms")
    return f"{value:.{0 if value >= 9.95 else 1 if value >= 0.995 else 2}f} {unit}"


def row(way: str | Code, case: Case, folder: Path) -> list[str]:
    usual, tenfold = at_both_sizes(way, case, folder)
    other = ""
    if case.alternative and way is case.ways[-1]:
        times = (duration(run.seconds) for run in at_both_sizes(case.alternative, case, folder))
        other = f"{case.alternative.label}: {'; '.join(times)}"
    named = case.title, case.size.label.format(n=case.size.usual)
    return [
        *(named if way is case.ways[0] else ("", "")),
        "command" if isinstance(way, str) else way.label,
        duration(usual.seconds),
        duration(tenfold.seconds),
        f"{tenfold.seconds / usual.seconds:.1f}",
        f"{usual.megabytes:,.0f}; {tenfold.megabytes:,.0f}",
        other,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    jobs = ", ".join(dict.fromkeys(case.job for case in CASES))
    about = f"a job ({jobs}),\nor any other part of the first column, such as banana"
    parser.add_argument("--only", nargs="+", metavar="NAME", default=[""], help=about)
    names = [name.lower() for name in parser.parse_args().only]
    for name in names:
        if not any(name in case.title.lower() for case in CASES):
            parser.error(f"no case is called '{name}'; the jobs are {jobs}")
    chosen = [case for case in CASES if any(name in case.title.lower() for name in names)]
    hold_to_cores(2)
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for _, (first, *rest) in groupby(chosen, lambda case: case.job):
            measured(
                first.ways[0], first, first.size.least, Path(folder)
            )  # brings the job's libraries off the disk
            for case in (first, *rest):
                for way in case.ways:
                    print(f"| {' | '.join(row(way, case, Path(folder)))} |", flush=True)


if __name__ == "__main__":
    main()
