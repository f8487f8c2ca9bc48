"""A batch of one game's episodes. Evaluation, training, the environments and the window all step this."""

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays
from simulator.games.game import Game, Slots, Table
from simulator.jit import kernel
from simulator.maps.rng import seed_all

NO_ACTION = -1


@kernel
def _count_step(table: Table, slots: Slots, limit: int) -> None:
    for slot in slots:
        table.steps[slot] += 1
        table.truncated[slot] = table.steps[slot] >= limit and not table.terminated[slot]


class Batch:
    def __init__(self, game: Game, size: int) -> None:
        self.game, self.slots, seats = game, np.arange(size), (size, len(game.seats))
        self.world = game.new_world(size)
        self.table = Table(
            np.zeros((*seats, game.observation_size), np.float32),
            np.zeros(seats, np.float32),
            np.zeros(seats, np.int32),
            np.zeros(size, np.int32),
            np.zeros(size, np.bool_),
            np.zeros(size, np.bool_),
            np.zeros((size, 1), np.uint64),
        )
        self.previous = np.full(seats, NO_ACTION)  # each seat's latest action

    @property
    def ended(self) -> NDArray[np.bool_]:
        return self.table.terminated | self.table.truncated

    def begin(self, slots: Slots, seed: int, stream: int, first: int) -> None:
        """Episodes `first`, `first + 1`, ... of this seed and stream. Each depends on those three alone."""
        rngs = np.empty((len(slots), 1), np.uint64)
        seed_all(rngs, seed, stream, first)
        for array in self.table:
            array[slots] = 0
        self.table.rng[slots], self.previous[slots] = rngs, NO_ACTION
        self.game.deal(self.world, self.table, slots)
        self.game.observe(self.world, self.table, slots)

    def step(self, slots: Slots, actions: NDArray[np.int64]) -> None:
        """`actions` is (len(slots), seats), each one of the game's. None of the episodes may have ended."""
        self.game.move(self.world, self.table, slots, actions)
        _count_step(self.table, slots, self.game.max_steps)
        self.game.observe(self.world, self.table, slots)
        self.previous[slots] = actions

    def _state(self) -> Arrays:
        state = {**self.world._asdict(), **self.table._asdict(), "previous": self.previous}
        del state["observations"]
        return state

    def save(self, slots: Slots) -> Arrays:
        """A copy of these episodes as they stand, from which the same actions lead to the same end."""
        return {name: array[slots] for name, array in self._state().items()}

    def load(self, slots: Slots, saved: Arrays) -> None:
        """The kernels check no bounds, so a state that no episode reaches raises ValueError."""
        for name, array in self._state().items():
            array[slots] = saved[name]
        known = (self.previous >= NO_ACTION) & (self.previous < len(self.game.actions))
        if not (known.all() and self.game.plausible(self.world)):
            raise ValueError("the stored episodes are damaged")
        self.game.observe(self.world, self.table, slots)
