"""`episodes.csv`: one row for each map and agent. It holds no timings, so equal seeds give equal bytes."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.spec import AgentSpec
from fogwalk.reports.statistics import outside_training
from simulator.files import atomic
from simulator.grid.chunks import Chunk
from simulator.grid.state import OUTCOME_NAMES

COLUMNS = (
    *(
        "agent",
        "map",
        "outcome",
        "moves",
        "bumps",
        "shortest",
        "start_row",
        "start_col",
        "goal_row",
        "goal_col",
    ),
    *("replans", "expanded", "known_shortest", "rescues", "hybrid", "outside_training", "map_name", "error"),
)


def as_text(text: str) -> str:
    """A leading quote stops a spreadsheet from taking users' text for a formula."""
    return (
        f"'{text}"
        if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
        else text
    )


def _measured(values: NDArray[np.int64]) -> Any:
    """-1, for not measured, becomes None."""
    if values.max() < 0:
        return repeat(None)
    return (
        values.tolist() if values.min() >= 0 else [None if value < 0 else value for value in values.tolist()]
    )


def rows(chunk: Chunk, specs: Sequence[AgentSpec], text: Any = str) -> Iterator[tuple]:
    """Map by map, in the order of COLUMNS. `text` is applied to whatever users wrote."""
    maps = chunk.maps
    ends = [column.tolist() for column in (*maps.starts.T, *maps.goals.T)]
    names = [text(name) for name in chunk.names] or repeat("")
    by_agent = (
        zip(
            repeat(text(spec.name)),
            range(chunk.first, chunk.first + maps.n),
            map(OUTCOME_NAMES.__getitem__, results.outcome.tolist()),
            (results.steps - results.bumps).tolist(),
            results.bumps.tolist(),
            _measured(maps.shortest),
            *ends,
            *map(_measured, (*results.effort.T, results.known_shortest, results.rescues)),
            repeat(int(spec.hybrid)),
            outside_training(spec, maps).astype(int).tolist(),
            names,
            [text(results.faults.get(i, "")) for i in range(maps.n)] if results.faults else repeat(""),
            strict=False,
        )
        for spec, results in zip(specs, chunk.results, strict=True)
    )
    return chain.from_iterable(zip(*by_agent, strict=True))


@contextmanager
def episodes_file(folder: Path, columns: Sequence[str]) -> Iterator[Callable[[Iterable[tuple]], None]]:
    """Yield a function that adds rows. The file appears only if the block ends well."""
    with (
        atomic(folder / "episodes.csv") as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        yield writer.writerows
