"""A game's figures and rows, from counts of scores: memory does not grow with the episodes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.games.players import PlayerSpec
from fogwalk.reports.statistics import Mean, wilson
from simulator.games import load_game
from simulator.games.chunks import GameChunk

MOST_WORST = 6

_RESULTS = ("loss", "draw", "win")


class Worst(NamedTuple):
    standing: int  # its lead over its table, or its score if it plays alone
    episode: int
    agent: int
    score: int
    steps: int


def _lead(scores: NDArray[np.int32], seat: int) -> NDArray[np.int32]:
    """Over the best of the other seats."""
    return scores[:, seat] - np.delete(scores, seat, axis=1).max(axis=1)


def game_columns(specs: Sequence[PlayerSpec]) -> tuple[str, ...]:
    several = len(load_game(specs[0].arena).seats) > 1
    return ("agent", "episode", "score", "steps", *(("table", "seat", "result") if several else ()))


def game_rows(
    chunk: GameChunk, specs: Sequence[PlayerSpec], text: Callable[[str], str] = str
) -> Iterator[tuple]:
    """Deal by deal, in the order of `game_columns`. `text` is applied to whatever users wrote."""
    seats, by_agent = load_game(specs[0].arena).seats, []
    for index, spec in enumerate(specs):
        table, seat = divmod(index, len(seats))
        played, episodes = chunk.tables[table], range(chunk.first, chunk.first + chunk.count)
        columns = [repeat(text(spec.name)), episodes, played.scores[:, seat].tolist(), played.steps.tolist()]
        if len(seats) > 1:
            results = map(_RESULTS.__getitem__, (np.sign(_lead(played.scores, seat)) + 1).tolist())
            columns += [repeat(table), repeat(seats[seat]), results]
        by_agent.append(zip(*columns, strict=False))
    return chain.from_iterable(zip(*by_agent, strict=True))


class Spread(Mean):
    """A mean of whole numbers that also counts each of them."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = Counter[int]()

    def add(self, values: NDArray) -> None:
        super().add(values)
        self.counts.update(values.tolist())


class GameTally:
    """A lead is over the rest of the table; for those who play alone, over the baseline on the same deal."""

    def __init__(self, specs: Sequence[PlayerSpec]) -> None:
        self.specs, self.game = specs, load_game(specs[0].arena)
        self.seats = len(self.game.seats)
        self.baseline = next((index for index, spec in enumerate(specs) if spec.policy == "scripted"), 0)
        self.scores, self.leads = [Spread() for _ in specs], [Spread() for _ in specs]
        tables = len(specs) // self.seats
        self.steps, self.early, self.seconds = [Mean() for _ in range(tables)], [0] * tables, [0.0] * tables
        self._worst: list[list[Worst]] = [[] for _ in specs]

    def table_of(self, agent: int) -> range:
        return range(first := agent - agent % self.seats, first + self.seats)

    def rivals(self, agent: int) -> list[str]:
        """Those whom its lead is over."""
        others = self.table_of(agent) if self.seats > 1 else [self.baseline]
        return [self.specs[other].name for other in others if other != agent]

    def add(self, chunk: GameChunk) -> None:
        for table, played in enumerate(chunk.tables):
            self.steps[table].add(played.steps)
            self.early[table] += int(played.terminated.sum())
            self.seconds[table] += played.seconds
            for seat, scores in enumerate(played.scores.T):
                agent, standing = table * self.seats + seat, scores
                self.scores[agent].add(scores)
                if self.seats > 1:
                    self.leads[agent].add(standing := _lead(played.scores, seat))
                elif agent != self.baseline:
                    self.leads[agent].add(scores - chunk.tables[self.baseline].scores[:, 0])
                self._worst[agent] += [
                    Worst(int(standing[i]), chunk.first + i, agent, int(scores[i]), int(played.steps[i]))
                    for i in np.argsort(standing, kind="stable")[:MOST_WORST].tolist()
                ]
                self._worst[agent] = sorted(self._worst[agent])[:MOST_WORST]

    @property
    def worst(self) -> list[Worst]:
        """Each agent has its share of the places, so that one weak agent cannot hide the rest."""
        return [one for own in self._worst for one in own[: max(MOST_WORST // len(self.specs), 1)]]

    def _agent(self, agent: int) -> dict[str, Any]:
        (table, seat), n, leads = divmod(agent, self.seats), self.scores[agent].n, self.leads[agent]
        figures: dict[str, Any] = {}
        for name, mean in (("score", self.scores[agent]), ("lead", leads), ("steps", self.steps[table])):
            figures |= {name: mean.value, f"{name}_interval": mean.interval}
        hits = {"ended_early": self.early[table]}
        if self.seats > 1:
            for name, sign in (("wins", 1), ("draws", 0), ("losses", -1)):
                hits[name] = sum(count for lead, count in leads.counts.items() if np.sign(lead) == sign)
        for name, count in hits.items():
            figures |= {name: count / n, f"{name}_interval": wilson(count, n)}
        return figures | {
            "seat": self.game.seats[seat],
            "table": table,
            "against": self.rivals(agent),
            "seconds": self.seconds[table],
            "seconds_each": self.seconds[table] / n,
        }

    def summary(self) -> dict[str, Any]:
        return {
            "agents": {spec.name: self._agent(index) for index, spec in enumerate(self.specs)},
            "games": {"arena": self.game.name, "seats": list(self.game.seats), "count": self.scores[0].n},
        }
