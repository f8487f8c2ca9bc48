"""Figures for each agent, with 95% intervals, from running sums: memory does not grow with the episodes."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.spec import AgentSpec
from simulator.grid.chunks import Chunk
from simulator.grid.state import OUTCOME_NAMES, SOLVED
from simulator.maps.batch import MapBatch

Z = 1.959963984540054

MEANS = ("steps", "moves", "bumps", "spl", "solved_steps", "solved_moves", "steps_vs_teacher")
OPTIONAL_MEANS = ("replans", "expanded", "rescues", "moves_over_known", "known_over_shortest")


def wilson(hits: int, n: int) -> list[float] | None:
    if not n:
        return None
    centre, half = hits + Z**2 / 2, Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4)
    return [
        max((centre - half) / (n + Z**2), 0) if hits else 0.0,
        min((centre + half) / (n + Z**2), 1) if hits < n else 1.0,
    ]


class Mean:
    def __init__(self) -> None:
        self.n, self.total, self.squares = 0, 0.0, 0.0

    def add(self, values: NDArray) -> None:
        values = values.astype(np.float64)
        self.n += len(values)
        self.total += float(values.sum())
        self.squares += float(np.square(values).sum())

    @property
    def value(self) -> float | None:
        return self.total / self.n if self.n else None

    @property
    def interval(self) -> list[float] | None:
        """Student's t interval."""
        if self.n < 2:
            return None
        from scipy.special import stdtrit

        mean = self.total / self.n
        variance = max(self.squares - self.total * mean, 0) / (self.n - 1)
        half = float(stdtrit(self.n - 1, 0.975)) * math.sqrt(variance / self.n)
        return [mean - half, mean + half]


def teacher_indices(specs: Sequence[AgentSpec]) -> dict[int, int]:
    """For each agent whose teacher runs too, where that teacher stands."""
    sources = [spec.source for spec in specs]
    taught = (index for index, spec in enumerate(specs) if spec.teacher and spec.teacher != spec.source)
    return {index: sources.index(specs[index].teacher) for index in taught if specs[index].teacher in sources}


def outside_training(spec: AgentSpec, maps: MapBatch) -> NDArray[np.bool_]:
    if not spec.model:
        return np.zeros(maps.n, np.bool_)
    ends = zip(maps.starts.tolist(), maps.goals.tolist(), strict=True)
    return np.array([spec.outside_training(maps.shape, tuple(start), tuple(goal)) for start, goal in ends])


class Tally:
    """Maps with no route are counted, and stay out of every rate and mean."""

    def __init__(self, specs: Sequence[AgentSpec], max_steps: int | None) -> None:
        self.specs, self.max_steps = specs, max_steps
        self.teachers = teacher_indices(specs)
        self.maps = self.routable = self.drawn = 0
        self.shortest = Mean()
        self.means: list[dict[str, Mean]] = [defaultdict(Mean) for _ in specs]
        self.outcomes: list[Counter[int]] = [Counter() for _ in specs]
        self.causes: list[str] = [""] * len(specs)
        self.faults = [0] * len(specs)
        self.seconds, self.outside = np.zeros(len(specs)), np.zeros(len(specs), np.int64)

    def add(self, chunk: Chunk) -> None:
        maps, routable = chunk.maps, chunk.maps.shortest >= 0
        self.maps += maps.n
        self.drawn += chunk.drawn
        self.routable += int(routable.sum())
        self.shortest.add(maps.shortest[routable])
        charged = [results.charged_steps(maps, self.max_steps) for results in chunk.results]
        for index, results in enumerate(chunk.results):
            means, steps, solved = self.means[index], charged[index], results.outcome == SOLVED
            moves, known = steps - results.bumps, results.known_shortest
            self.outcomes[index].update(dict(enumerate(np.bincount(results.outcome).tolist())))
            self.causes[index] = self.causes[index] or next(iter(results.faults.values()), "")
            self.faults[index] += len(results.faults)
            self.seconds[index] += results.seconds
            self.outside[index] += outside_training(self.specs[index], maps).sum()
            means["seconds_each"].add(np.array([results.seconds / maps.n]))
            spl = solved * np.maximum(maps.shortest, 1) / np.maximum(moves, 1)
            for name, values, counted in (
                ("steps", steps, routable),
                ("moves", moves, routable),
                ("bumps", results.bumps, routable),
                ("spl", spl, routable),
                ("solved_steps", steps, solved),
                ("solved_moves", moves, solved),
                ("replans", results.effort[:, 0], routable & (results.effort[:, 0] >= 0)),
                ("expanded", results.effort[:, 1], routable & (results.effort[:, 1] >= 0)),
                ("rescues", results.rescues, routable & (results.rescues >= 0)),
                ("moves_over_known", moves / np.maximum(known, 1), solved & (known > 0)),
                ("known_over_shortest", known / np.maximum(maps.shortest, 1), solved & (known > 0)),
            ):
                means[name].add(values[counted])
            if (teacher := self.teachers.get(index)) is not None:
                gap = (
                    steps - charged[teacher]
                )  # a failure is no gain, even where the teacher passed the limit
                means["steps_vs_teacher"].add(np.where(solved, gap, np.maximum(gap, 0))[routable])

    def _agent(self, index: int) -> dict[str, Any]:
        spec, means, solved = self.specs[index], self.means[index], self.outcomes[index][SOLVED]
        figures: dict[str, Any] = {
            "solved": solved / self.routable if self.routable else None,
            "solved_interval": wilson(solved, self.routable),
        }
        for name in MEANS + tuple(name for name in OPTIONAL_MEANS if means[name].n):
            figures |= {name: means[name].value, f"{name}_interval": means[name].interval}
        each, between_chunks = self.seconds[index] / self.maps, means["seconds_each"].interval
        half = between_chunks and (between_chunks[1] - between_chunks[0]) / 2
        teacher = self.teachers.get(index)
        return figures | {
            "seconds": float(self.seconds[index]),
            "seconds_each": float(each),
            "seconds_each_interval": between_chunks and [float(max(each - half, 0)), float(each + half)],
            "teacher": None if teacher is None else self.specs[teacher].name,
            "hybrid": spec.hybrid,
            "outside_training": int(self.outside[index]),
            "outcomes": {name: self.outcomes[index][code] for code, name in enumerate(OUTCOME_NAMES) if code},
            "errors": self.faults[index],
            "first_error": self.causes[index] or None,
        }

    def summary(self) -> dict[str, Any]:
        return {
            "agents": {spec.name: self._agent(index) for index, spec in enumerate(self.specs)},
            "maps": {
                "count": self.maps,
                "with_route": self.routable,
                "drawn": self.drawn,
                "solvable": self.routable / self.drawn,
                "solvable_interval": wilson(self.routable, self.drawn),
                "shortest": self.shortest.value,
            },
        }
