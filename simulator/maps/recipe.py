"""What to generate. Nothing here needs the compiler, so the window and the config can use it at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.maps.gridmap import Cell, GridMap, check_size

FAMILIES = ("random", "maze", "rooms", "caves", "warehouse", "traps", "monotone")
BY_DENSITY = ("random", "monotone")  # the families that `density` shapes

# Independent streams of maps. Evaluation can ask only for the first.
EVALUATION, TRAINING, VALIDATION = range(3)


class Style(NamedTuple):
    """The families' parameters; `config.yaml` explains them and holds the defaults."""

    density: float
    corridor: int
    loops: float
    room: int
    doors: float
    rock: float


@dataclass(frozen=True)
class Recipe:
    family: str
    shape: tuple[int, int]
    style: Style
    random_ends: bool = False
    solvable: bool = True  # redraw maps that have no route
    start: Cell | None = None
    goal: Cell | None = None

    def corner_map(self) -> GridMap:
        """An empty map with the given ends, or the corners. Making it checks the size and the ends."""
        check_size(*self.shape)
        corner = (self.shape[0] - 1, self.shape[1] - 1)
        return GridMap(np.zeros(self.shape, bool), self.start or (0, 0), self.goal or corner)
