"""What to generate. Nothing here needs the compiler, so the window and the config can use it at once."""

from dataclasses import dataclass
from typing import NamedTuple

from simulator.maps.gridmap import Cell

FAMILIES = ("random", "maze", "rooms", "caves", "warehouse", "traps")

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
