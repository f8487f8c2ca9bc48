"""One episode of a game, frame by frame. A process that plays it sends frames; a viewer joins them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays
from simulator.games.batch import Batch
from simulator.games.game import Game


def frame_of(batch: Batch, slot: int = 0) -> Arrays:
    """What `Batch.save` gives for one episode, and its observations. Each array is (1, ...)."""
    slots = np.array([slot])
    return batch.save(slots) | {"observations": batch.table.observations[slots]}


def joined(frames: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([frame[name] for frame in frames]) for name in frames[0]}


class Trace:
    """`trace[name]` is (frames so far, ...). Frame 0 is the deal."""

    def __init__(self, game: Game) -> None:
        self._room, self._count = game.max_steps + 1, 0
        self._store: Arrays = {}
        self.finished = False

    @property
    def begun(self) -> bool:
        return self._count > 0

    @property
    def steps(self) -> int:
        return max(self._count - 1, 0)

    @property
    def actions(self) -> NDArray[np.uint8]:
        """(steps, seats)"""
        return self["previous"][1:].astype(np.uint8)

    def __contains__(self, name: str) -> bool:
        return name in self._store

    def __getitem__(self, name: str) -> NDArray:
        return self._store[name][: self._count]

    def extend(self, frames: Arrays, finished: bool) -> None:
        end = self._count + len(frames["steps"])
        for name, array in frames.items():
            if name not in self._store:
                self._store[name] = np.zeros((self._room, *array.shape[1:]), array.dtype)
            self._store[name][self._count : end] = array
        self._count, self.finished = end, finished

    def frame(self, step: int) -> Arrays:
        return {name: array[step : step + 1] for name, array in self._store.items()}

    def between(self, name: str, time: float) -> NDArray[np.float64]:
        """On the way from one step to the next."""
        before, after = (self[name][min(int(time) + n, self.steps)].astype(np.float64) for n in (0, 1))
        return before + (after - before) * (time % 1)


def replayed(game: Game, start: Arrays, actions: NDArray[np.uint8]) -> Arrays:
    """The frames that (steps, seats) actions lead to."""
    batch = Batch(game, 1)
    batch.load(batch.slots, start)
    frames = [frame_of(batch)]
    for action in actions.astype(np.int64):
        batch.step(batch.slots, action[None])
        frames.append(frame_of(batch))
    return joined(frames)
