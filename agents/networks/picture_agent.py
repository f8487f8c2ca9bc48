"""Picture to path: a Q-network that moves right or down, unmasked, until it arrives or makes a fatal move."""

from math import ceil, sqrt

import numpy as np
from numpy.typing import NDArray

from agents.networks.picture import PRIZE, has_failed
from agents.networks.policy import Greedy
from simulator.grid.agent import Agent, Explanation
from simulator.grid.state import FREE, GIVE_UP, Knowledge, Slots, as_grid, row_col

OVERLAY_BYTES = 48 * 2**20  # of inputs that one map's values may take


class PictureAgent(Agent):
    """The engine counts a move into a block as a bump. Giving up after it makes the episode `stuck`."""

    def __init__(self, network: Greedy) -> None:
        self.network, self.sensor, self.max_batch = network, network.sensor, network.max_batch
        self._valued: tuple[bytes, int] | None = None  # the cells and the goal of `_values`
        self._values = np.zeros((0, 0), np.float32)

    def reset(self, known: Knowledge, slots: Slots) -> None:
        """Nothing to forget: a decision depends on knowledge alone."""

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        return np.where(has_failed(known, slots), GIVE_UP, self.network.act(known, slots))

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        if (key := (known.cells[slot].tobytes(), int(known.goal[slot]))) != self._valued:
            self._valued, self._values = key, self._value_of_each_cell(known, slot)
        explanation = (
            Explanation() if has_failed(known, np.array([slot]))[0] else self.network.explain(known, slot)
        )
        explanation.layers = {"value": self._values}
        return explanation

    def _value_of_each_cell(self, known: Knowledge, slot: int) -> NDArray[np.float32]:
        """The better Q-value, from 0 for a fatal move to 1 for the goal. On a huge map, one for each square."""
        free = as_grid(known, known.cells[slot]) == FREE
        rows, cols = row_col(known, known.goal[slot]) + 1  # from anywhere else, the goal lies up or left
        side = ceil(sqrt(rows * cols * self.network.encoding.state_bytes / OVERLAY_BYTES))
        places = np.add.outer((np.arange(0, rows, side) + 1) * (known.cols + 2), np.arange(0, cols, side) + 1)
        everywhere = known._replace(
            cells=np.broadcast_to(known.cells[slot], (places.size, known.cells.shape[1])),
            position=places.ravel(),
            goal=np.full(places.size, known.goal[slot]),
        )
        best = self.network.score(everywhere, np.arange(places.size)).max(axis=1).reshape(places.shape)
        values = np.zeros(free.shape, np.float32)
        values[:rows, :cols] = (
            (best / PRIZE / 2 + 0.5).clip(0, 1).repeat(side, 0).repeat(side, 1)[:rows, :cols]
        )
        values[rows - 1, cols - 1] = 1
        return values * free
