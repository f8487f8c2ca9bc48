"""An endless run of maps for each slot of a batch. They come from the training stream, never evaluation's."""

import numpy as np
from numpy.typing import NDArray

from fogwalk.environments.task import NAME, Task
from simulator.errors import InputError
from simulator.grid.state import Slots
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.generate import draw_pairs, generate
from simulator.maps.recipe import TRAINING

POOL_BYTES = 32 * 2**20
LARGEST_HAND = 64
MOST_PAIRS = 2000  # tried in a row on a fixed map before giving up


class Dealer:
    """Maps are made a hand at a time, which spreads the cost of the call.

    A slot's maps depend on its seed alone: neither on the other slots nor on the size of a hand.
    """

    def __init__(self, task: Task, slots: int) -> None:
        self._task, (rows, cols) = task, task.recipe.shape
        self._hand = min(max(POOL_BYTES // (slots * rows * cols), 1), LARGEST_HAND)
        size = slots * self._hand
        starts, goals = np.zeros((2, size, 2), np.int64)
        walls = task.grid.walls[None].copy() if task.grid else np.zeros((size, rows, cols), np.bool_)
        layout = np.zeros(size, np.int64) if task.grid else np.arange(size)
        self.pool = MapBatch(walls, layout, starts, goals, np.zeros(size, np.int64))
        self._seeds, self._drawn, self._next, self._end = np.zeros((4, slots), np.int64)
        self._only = batch_of([task.grid]) if task.grid and not task.recipe.random_ends else None
        if self._only:
            starts[0], goals[0], self.pool.shortest[0] = (array[0] for array in self._only[2:])

    def seed(self, slot: int, random: np.random.Generator) -> None:
        self._seeds[slot] = random.integers(2**63)
        self._drawn[slot] = self._next[slot] = self._end[slot] = 0

    def deal(self, slots: Slots) -> NDArray[np.int64]:
        """The index in `pool` of each slot's next map. It stays there until the slot is dealt another."""
        if self._only:
            return np.zeros(len(slots), np.int64)
        for slot in slots[self._next[slots] == self._end[slots]].tolist():
            self._refill(slot)
        indices = self._next[slots]
        self._next[slots] = indices + 1
        return indices

    def _refill(self, slot: int) -> None:
        recipe, grid, seed = self._task.recipe, self._task.grid, int(self._seeds[slot])
        last = self._drawn[slot] + MOST_PAIRS
        while (drawn := int(self._drawn[slot])) < last:
            # Hands start small, for whoever seeds every episode and so never plays a second map.
            count = min(7 * drawn + 1, self._hand)
            if grid:
                maps = draw_pairs(grid, seed, drawn, count, recipe.start, recipe.goal, TRAINING)
            else:
                maps, _ = generate(recipe, seed, drawn, count, TRAINING)
            self._drawn[slot] += count
            if len(kept := np.flatnonzero((maps.shortest >= 0) | (not recipe.solvable))):
                self._store(slot, maps, kept)
                return
        raise InputError(
            f"{NAME}: no pair of ends with a route turned up in {MOST_PAIRS:,} tries on this map."
            " Choose other ends, or keep pairs with no route by solvable=False."
        )

    def _store(self, slot: int, maps: MapBatch, kept: NDArray[np.int64]) -> None:
        self._next[slot], self._end[slot] = slot * self._hand, slot * self._hand + len(kept)
        hand = slice(self._next[slot], self._end[slot])
        for name in ("starts", "goals", "shortest", *(() if self._task.grid else ("walls",))):
            getattr(self.pool, name)[hand] = getattr(maps, name)[kept]
