"""Textbook A* on an agent's knowledge, for those who want to see, count or vary the search."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.grid.state import Knowledge
from simulator.jit import allocating_kernel, helper

HEURISTICS = ("manhattan", "euclidean", "chebyshev")
TIES = {"settled": -1, "deep": -1, "shallow": 1}  # the sign that the cost so far takes in a tie


class Search(NamedTuple):
    """Settings and scratch arrays, reused from one search to the next."""

    heuristic: int
    weight: float
    tie_sign: int
    cost_so_far: NDArray[np.int32]  # (N,) -1 where not reached; restored after each search
    came_from: NDArray[np.int32]  # (N,)
    closed: NDArray[np.bool_]  # (N,) likewise restored
    expanded: NDArray[np.int32]  # (N,) the last search's cells, in order


def new_search(known: Knowledge, heuristic: str, weight: float, ties: str) -> Search:
    size = known.cells.shape[1]
    came_from, expanded = np.zeros((2, size), np.int32)
    scratch = np.full(size, -1, np.int32), came_from, np.zeros(size, np.bool_), expanded
    return Search(HEURISTICS.index(heuristic), float(weight), TIES[ties], *scratch)


@helper
def _estimate(search: Search, cell: int, goal: int, width: int) -> float:
    rise, run = abs(cell // width - goal // width), abs(cell % width - goal % width)
    if search.heuristic == 0:
        return search.weight * (rise + run)
    if search.heuristic == 1:
        return search.weight * np.sqrt(rise * rise + run * run)
    return search.weight * max(rise, run)


@allocating_kernel
def a_star(search: Search, known: Knowledge, slot: int) -> tuple[bool, int]:
    """Search from the agent. Return whether the goal was found, and how many cells were expanded."""
    start, goal, width = known.position[slot], known.goal[slot], known.cols + 2
    cells, cost_so_far, closed = known.cells[slot], search.cost_so_far, search.closed
    cost_so_far[start] = 0
    frontier = [(_estimate(search, start, goal, width), 0, 0, start)]
    pushed, n_expanded, found = 0, 0, False
    while frontier and not found:
        cell = heapq.heappop(frontier)[3]
        if closed[cell]:
            continue
        closed[cell] = True
        search.expanded[n_expanded] = cell
        n_expanded += 1
        found = cell == goal
        cost = cost_so_far[cell] + 1
        for other in (cell + width, cell + 1, cell - width, cell - 1):
            if not (found or cells[other] & 1 or closed[other] or 0 <= cost_so_far[other] <= cost):
                cost_so_far[other], search.came_from[other] = cost, cell
                pushed += 1
                priority = cost + _estimate(search, other, goal, width)
                heapq.heappush(frontier, (priority, search.tie_sign * cost, pushed, other))
    for entry in frontier:
        cost_so_far[entry[3]] = -1
    for cell in search.expanded[:n_expanded]:
        cost_so_far[cell], closed[cell] = -1, False
    return found, n_expanded
