"""One map: walls, a start and a goal."""

import operator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError

MAX_SIDE = 4096

Cell = tuple[int, int]  # (row, col)


def check_size(rows: int, cols: int) -> None:
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise InputError(f"A map of {rows}x{cols} is not possible: each side must be 1 to {MAX_SIDE} cells.")


@dataclass(frozen=True, eq=False)
class GridMap:
    """A rectangle of cells with a start and a goal, both on free cells. It need not have a route."""

    walls: NDArray[np.bool_]  # (rows, cols), True where blocked
    start: Cell
    goal: Cell
    name: str = ""

    def __post_init__(self) -> None:
        try:
            walls = np.ascontiguousarray(self.walls, dtype=np.bool_)
        except ValueError:
            raise InputError("Walls must be a table whose rows all have the same length.") from None
        if walls.ndim != 2:
            raise InputError(f"Walls must be a table of rows and columns, not of shape {walls.shape}.")
        check_size(*walls.shape)
        if walls.flags.writeable:  # a map never changes, so that its ends stay free and maps can share walls
            walls = walls.copy()
            walls.flags.writeable = False
        object.__setattr__(self, "walls", walls)
        for end in ("start", "goal"):
            object.__setattr__(self, end, self._free_cell(end, getattr(self, end)))

    def _free_cell(self, end: str, cell: Cell) -> Cell:
        try:
            row, col = map(operator.index, cell)
        except (TypeError, ValueError):
            raise InputError(f"The {end} cannot be {cell!r:.60}. Give (row, col).") from None
        rows, cols = self.shape
        where = f"{self.name + ': the' if self.name else 'The'} {end} {row},{col}"
        if not (0 <= row < rows and 0 <= col < cols):
            raise InputError(f"{where} is off the map. Give ROW,COL from 0,0 to {rows - 1},{cols - 1}.")
        if self.walls[row, col]:
            raise InputError(f"{where} is on a wall. Give the ROW,COL of a free cell.")
        return row, col

    @property
    def shape(self) -> tuple[int, int]:
        return self.walls.shape[0], self.walls.shape[1]

    def __eq__(self, other: object) -> bool:
        """Maps are equal when their walls and ends are; the name is only a label."""
        return (
            isinstance(other, GridMap)
            and (self.start, self.goal) == (other.start, other.goal)
            and np.array_equal(self.walls, other.walls)
        )
