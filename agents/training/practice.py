"""Episodes without end, for a network that learns from its own moves."""

import numpy as np
from numpy.typing import NDArray

from simulator.grid import rules
from simulator.grid.state import Sensor, Slots, new_world, with_room
from simulator.maps.batch import MapBatch


class Practice:
    """A batch of episodes in the real engine. Each begins on the next map of a shuffled pool."""

    def __init__(
        self, maps: MapBatch, size: int, sensor: Sensor, limit: int, rng: np.random.Generator
    ) -> None:
        self.maps, self.order, self.begun = maps, rng.permutation(maps.n), 0
        self.world, self.slots = new_world(size, maps.shape, sensor, limit), np.arange(size)
        self.known = self.world.known

    def begin(self, slots: Slots) -> None:
        rules.begin(
            self.world, slots, self.maps, self.order[(self.begun + np.arange(len(slots))) % self.maps.n]
        )
        self.begun += len(slots)

    def move(self, actions: NDArray[np.int64]) -> None:
        """One action in every slot."""
        self.world = with_room(self.world)
        rules.step_all(self.world, self.slots, actions)
