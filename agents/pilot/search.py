"""Expected steps to a target over cells that are each blocked with some chance.

A walker takes the first free one of a cell's neighbours, in rising order of value. If all the lower ones are
blocked it loses a detour and tries again. A value thus depends on lower values alone, and one pass in
Dijkstra's order settles them all. Walking along a wall is cheap, because each cell of it may be a door.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from agents.pilot.frame import SPOTS, WIDTH
from simulator.jit import allocating_kernel

UNREACHED = np.float32(1e30)
_RANKS_PER_STEP = 1024  # the heap holds a value and a spot as one integer, which is faster than a pair


@allocating_kernel
def expected_steps(
    wall: NDArray[np.float32], price: NDArray[np.float64], detour: float, target: int, here: int
) -> NDArray[np.float32]:
    """Values outwards from `target` until `here` is settled. `price` is that of leaving each spot, 1 or more.

    Every spot reached, but the target, has a neighbour of lower value that is not known to be blocked.
    """
    value, closed = np.full(SPOTS, UNREACHED), wall >= 1
    all_blocked = np.ones(SPOTS, np.float32)  # the chance that every settled neighbour is a wall
    onward = np.zeros(SPOTS, np.float32)  # over those neighbours: the chance of taking it x its value
    value[target] = 0
    frontier = [target]
    while frontier and not closed[here]:
        spot = heapq.heappop(frontier) % SPOTS
        if closed[spot]:
            continue
        closed[spot] = True
        for other in (spot + WIDTH, spot + 1, spot - WIDTH, spot - 1):
            if closed[other]:
                continue
            onward[other] += all_blocked[other] * (1 - wall[spot]) * value[spot]
            all_blocked[other] *= wall[spot]
            steps = price[other] + (onward[other] + all_blocked[other] * detour) / (1 - all_blocked[other])
            steps = max(steps, value[spot] + 0.01)  # or spots would not be settled in rising order
            if steps < value[other]:
                value[other] = steps
                heapq.heappush(frontier, int(steps * _RANKS_PER_STEP) * SPOTS + other)
    return value
