"""What a report needs of the episodes besides their means, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from agents.spec import AgentSpec
from fogwalk import console
from fogwalk.launch import Recording
from fogwalk.reports.statistics import teacher_indices
from simulator.grid.chunks import Chunk
from simulator.grid.state import SOLVED
from simulator.maps.gridmap import GridMap

MOST_WORST = 4
MOST_SAMPLED = 2000  # maps
_POINTS = 8000  # over all the scatter plots
_FAILED = 2**40  # outweighs any number of wasted steps


def replay_command(folder: Path, episode: int, names: Sequence[str]) -> str:
    words = ["--replay", str(folder), "--episode", str(episode)]
    if any("," in name or name.startswith("-") or name != name.strip() for name in names):
        return console.command(*words)  # --agents cannot spell such a name, so everybody is shown
    return console.command(*words, "--agents", ",".join(names))


class Histogram:
    """Counts of whole numbers: exact below EXACT, and to about one part in a thousand above."""

    EXACT, PER_DOUBLING = 4096, 512

    def __init__(self) -> None:
        self._counts = np.zeros(0, np.int64)

    def add(self, values: NDArray[np.int64]) -> None:
        if (large := values >= self.EXACT).any():
            values = values.copy()
            values[large] = self.EXACT + np.rint(np.log2(values[large] / self.EXACT) * self.PER_DOUBLING)
        counts = np.bincount(values, minlength=len(self._counts))
        counts[: len(self._counts)] += self._counts
        self._counts = counts

    def items(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The values that occurred, in rising order, and how often."""
        bins = np.flatnonzero(self._counts)
        rounded = np.rint(self.EXACT * 2 ** ((bins - self.EXACT) / self.PER_DOUBLING))
        return np.where(bins < self.EXACT, bins, rounded), self._counts[bins]


@dataclass(frozen=True)
class WorstEpisode:
    badness: int
    episode: int
    agent: int
    grid: GridMap
    shortest: int
    recording: Recording


class Evidence:
    """Maps with no route are left out of all of it. Nothing depends on how the maps were cut into chunks."""

    def __init__(self, specs: Sequence[AgentSpec], max_steps: int | None) -> None:
        self.specs, self.max_steps = specs, max_steps
        self.teachers = teacher_indices(specs)
        self.routable = 0
        self.shortest = Histogram()
        self.moves = [Histogram() for _ in specs]  # of solved episodes
        self.duels = np.zeros(
            (len(specs), 3), np.int64
        )  # maps with fewer steps than the teacher, as many, more
        self.stride = 1  # the sample holds every map whose place among the routable is a multiple of this
        self.steps = np.zeros((len(specs), 0), np.int64)  # (agents, sampled maps), failures charged the limit
        self.solved = np.zeros((len(specs), 0), np.bool_)
        self.worst: list[WorstEpisode] = []  # the worst first

    def add(self, chunk: Chunk) -> None:
        routable = np.flatnonzero(chunk.maps.shortest >= 0)
        shortest = chunk.maps.shortest[routable]
        steps = np.stack([r.charged_steps(chunk.maps, self.max_steps)[routable] for r in chunk.results])
        solved = np.stack([results.outcome[routable] == SOLVED for results in chunk.results])
        self.shortest.add(shortest)
        for agent, results in enumerate(chunk.results):
            self.moves[agent].add((steps[agent] - results.bumps[routable])[solved[agent]])
            badness = results.steps[routable] - shortest + _FAILED * ~solved[agent]
            self._keep_worst(chunk, agent, routable, badness)
        # A failure loses to any arrival, even a planner's that took more steps than the limit.
        standing = np.where(solved, steps, _FAILED)
        for agent, teacher in self.teachers.items():
            self.duels[agent] += np.bincount(np.sign(standing[agent] - standing[teacher]) + 1, minlength=3)
        self._sample(steps, solved)
        self.routable += len(routable)

    def _sample(self, steps: NDArray[np.int64], solved: NDArray[np.bool_]) -> None:
        """An even stride, since the rows of a scenario are sorted and its first ones would mislead."""
        taken = slice(-self.routable % self.stride, None, self.stride)
        self.steps = np.hstack([self.steps, steps[:, taken]])
        self.solved = np.hstack([self.solved, solved[:, taken]])
        while self.steps.shape[1] > min(MOST_SAMPLED, _POINTS // max(len(self.teachers), 1)):
            self.steps, self.solved, self.stride = self.steps[:, ::2], self.solved[:, ::2], 2 * self.stride

    def _keep_worst(
        self, chunk: Chunk, agent: int, indices: NDArray[np.int64], badness: NDArray[np.int64]
    ) -> None:
        """No agent takes more than its share of the places, so that one weak agent cannot hide the rest."""
        share = -(-MOST_WORST // len(self.specs))
        own = [kept for kept in self.worst if kept.agent == agent]
        floor = own[-1].badness if len(own) == share else 0
        if len(self.worst) == MOST_WORST:
            floor = max(floor, self.worst[-1].badness - 1)
        rivals = np.flatnonzero(badness > floor)
        for rival in rivals[np.argsort(-badness[rivals], kind="stable")[:share]]:
            self.worst.append(self._episode(chunk, agent, int(indices[rival]), int(badness[rival])))
        ranked = sorted(self.worst, key=lambda kept: (-kept.badness, kept.episode, kept.agent))
        self.worst, places = [], Counter[int]()
        for kept in ranked:
            places[kept.agent] += 1
            if places[kept.agent] <= share and len(self.worst) < MOST_WORST:
                self.worst.append(kept)

    def _episode(self, chunk: Chunk, agent: int, index: int, badness: int) -> WorstEpisode:
        """Its arrays are copies: a view would keep the whole chunk alive."""
        spec, results = self.specs[agent], chunk.results[agent]
        grid = chunk.maps.grid(index, chunk.names[index] if chunk.names else "")
        return WorstEpisode(
            badness,
            chunk.first + index,
            agent,
            GridMap(grid.walls.copy(), grid.start, grid.goal, grid.name),
            int(chunk.maps.shortest[index]),
            Recording(
                spec.name,
                spec.sensor,
                results.actions(index).copy(),
                int(results.outcome[index]),
                fault=results.faults.get(index, ""),
            ),
        )

    def command(self, folder: Path, worst: WorstEpisode) -> str:
        """The command that opens an episode in the window, beside the teacher's on the same map."""
        shown = [self.teachers[worst.agent]] if worst.agent in self.teachers else []
        return replay_command(folder, worst.episode, [self.specs[i].name for i in (worst.agent, *shown)])

    def worst_command(self, folder: Path) -> str | None:
        """None if no episode failed or wasted a step."""
        return self.command(folder, self.worst[0]) if self.worst else None
