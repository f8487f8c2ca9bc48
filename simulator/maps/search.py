"""Breadth-first search on flat grids with a rim."""

import numpy as np
from numpy.typing import NDArray

from simulator.jit import allocating_kernel, helper, kernel, wide

FAR = 2**30  # a cell that the search has not reached
WALL = FAR + 1  # a cell that it may not enter


@kernel
def flood(distance: NDArray[np.int32], queue: NDArray[np.int32], width: int, source: int, target: int) -> int:
    """Write distances from `source` over the FAR cells, until `target` is reached. Return the cells reached.

    The loop has no branch that depends on the walls: on random maps the processor could not predict one.
    """
    distance[source], queue[0] = 0, source
    head, tail = 0, 1
    while head < tail and queue[head] != target:
        cell = wide(queue[head])
        head += 1
        onward = distance[np.uint64(cell)] + 1
        for other in (cell - 1, cell - width, cell + 1, cell + width):
            old = distance[np.uint64(other)]
            fresh = old == FAR
            distance[np.uint64(other)] = old + fresh * (onward - FAR)
            queue[np.uint64(tail)] = other
            tail += fresh
    return tail


@allocating_kernel
def shortest_lengths(walls: NDArray, layout: NDArray, starts: NDArray, goals: NDArray) -> NDArray[np.int64]:
    """The fewest moves from each start to its goal on `walls[layout[i]]`, or -1 where there is no route."""
    _, rows, cols = walls.shape
    width = cols + 2
    distance = np.full((rows + 2) * width, WALL, np.int32)
    queue = np.empty(len(distance), np.int32)
    lengths = np.empty(len(layout), np.int64)
    for i in range(len(layout)):
        _load(distance, walls[layout[i]])
        goal = (goals[i, 0] + 1) * width + goals[i, 1] + 1
        flood(distance, queue, width, (starts[i, 0] + 1) * width + starts[i, 1] + 1, goal)
        lengths[i] = distance[goal] if distance[goal] < FAR else -1
    return lengths


@helper
def _load(distance: NDArray[np.int32], walls: NDArray[np.bool_]) -> None:
    rows, cols = walls.shape
    for row in range(rows):
        source, target = walls[row], distance[(row + 1) * (cols + 2) + 1 :]
        for col in range(cols):
            target[col] = FAR + source[col]
