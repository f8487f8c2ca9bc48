"""What a file shows, and the rules that turn it into a map with two ends."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from simulator.errors import InputError
from simulator.maps.gridmap import Cell

Mask = NDArray[np.bool_]  # (rows, cols)


@dataclass(frozen=True)
class Drawing:
    """Walls, and the cells that a file marks as ends: none, one, or by mistake several."""

    walls: Mask
    starts: list[Cell] = field(default_factory=list)
    goals: list[Cell] = field(default_factory=list)

    def ends(self, start: Cell | None, goal: Cell | None) -> tuple[Cell, Cell]:
        """The ends asked for, else the marked ones, else the unmarked rule's."""
        if self.walls.all():
            raise InputError("every cell is a wall. If walls and floor are swapped, give --invert.")
        for end, marks, given in (("start", self.starts, start), ("goal", self.goals, goal)):
            if len(marks) > 1 and given is None:
                places = " and ".join(f"{row},{col}" for row, col in marks[:2])
                raise InputError(
                    f"more than one {end} is marked, at {places}. Keep one, or give --{end} ROW,COL."
                )
        first, last = self._unmarked_ends()
        if self.starts[:1] == [last] or self.goals[:1] == [first]:
            first, last = last, first
        if start is None:
            start = self.starts[0] if self.starts else first
        if goal is None:
            goal = self.goals[0] if self.goals else last
        return start, goal

    def _unmarked_ends(self) -> tuple[Cell, Cell]:
        gaps = border_gaps(self.walls)
        if gaps is not None and len(gaps) == 2:
            return gaps[0], gaps[1]
        free = marked(~self.walls)
        return free[0], free[-1]


def marked(mask: Mask) -> list[Cell]:
    """The first and the last cell of `mask`: enough to tell none, one and several apart."""
    rows = np.flatnonzero(mask.any(axis=1)).tolist()
    return sorted({(rows[end], int(np.flatnonzero(mask[rows[end]])[end])) for end in (0, -1) if rows})


def border_gaps(walls: Mask) -> list[Cell] | None:
    """The middle of each gap in a closed border, in reading order; None if the border is not closed.

    A closed border has at most two gaps, which take up at most a quarter of it.
    """
    if min(walls.shape) < 3:
        return None
    bottom, right = walls.shape[0] - 1, walls.shape[1] - 1
    across, down = np.arange(right), np.arange(bottom)
    rows = np.concatenate([0 * across, down, 0 * across + bottom, bottom - down])  # clockwise
    cols = np.concatenate([across, 0 * down + right, right - across, 0 * down])
    free = ~walls[rows, cols]
    if 4 * free.sum() > free.size:
        return None
    shift = int(free.argmin())  # begin on a wall, so that no gap wraps around
    bounds = np.flatnonzero(np.diff(np.roll(free, -shift), append=False)).reshape(-1, 2)
    middles = ((bounds.sum(axis=1) + 1) // 2 + shift) % free.size
    return sorted((int(rows[at]), int(cols[at])) for at in middles) if len(middles) <= 2 else None
