"""Many maps of one size, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.maps.gridmap import GridMap
from simulator.maps.search import shortest_lengths


class MapBatch(NamedTuple):
    """n maps over L layouts of walls: the rows of a scenario share one layout and differ in their ends."""

    walls: NDArray[np.bool_]  # (L, rows, cols)
    layout: NDArray[np.int64]  # (n,) index into walls
    starts: NDArray[np.int64]  # (n, 2)
    goals: NDArray[np.int64]  # (n, 2)
    shortest: NDArray[np.int64]  # (n,) fewest moves, or -1 without a route

    @property
    def shape(self) -> tuple[int, int]:
        return self.walls.shape[1], self.walls.shape[2]

    @property
    def n(self) -> int:
        return len(self.layout)

    def grid(self, index: int, name: str = "") -> GridMap:
        return GridMap(
            self.walls[self.layout[index]], tuple(self.starts[index]), tuple(self.goals[index]), name
        )


def scored(walls: NDArray, layout: NDArray, starts: NDArray, goals: NDArray) -> MapBatch:
    """A batch with its shortest routes measured."""
    layout, starts, goals = (np.ascontiguousarray(array, np.int64) for array in (layout, starts, goals))
    return MapBatch(walls, layout, starts, goals, shortest_lengths(walls, layout, starts, goals))


def batch_of(grids: Sequence[GridMap]) -> MapBatch:
    """Maps of one size as a batch. Those that hold the very same array share a layout."""
    layouts = {id(grid.walls): grid.walls for grid in grids}
    index = {key: i for i, key in enumerate(layouts)}
    return scored(
        np.stack(list(layouts.values())),
        np.array([index[id(grid.walls)] for grid in grids]),
        np.array([grid.start for grid in grids]),
        np.array([grid.goal for grid in grids]),
    )


def joined(batches: Sequence[MapBatch]) -> MapBatch:
    """Batches of one size as one."""
    firsts = np.cumsum([0, *(len(maps.walls) for maps in batches)])
    shifted = [
        maps._replace(layout=maps.layout + first) for maps, first in zip(batches, firsts, strict=False)
    ]
    return MapBatch(*(np.concatenate(arrays) for arrays in zip(*shifted, strict=True)))
