"""The teachers' search: the preferred shortest path to the goal, with unknown cells taken as free.

Each cell keeps a lower bound on its distance to the goal. A walk on which the bound falls by one at every
move is a shortest path, and the first such walk in the order of preference is the plan. Where a walk finds
no way down it raises that cell's bound and backs up. Walls only ever add distance, so the bounds stay valid
from one replan to the next. Once repairs have cost as much as one breadth-first search, one is run.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.grid.rules import step
from simulator.grid.state import DOWN, FREE, GIVE_UP, LEFT, RIGHT, RUNNING, UP, Knowledge, Slots, World
from simulator.jit import helper, kernel, wide
from simulator.maps.search import FAR, WALL, flood


class Plans(NamedTuple):
    diagonal: bool  # prefer the move that ends nearest the goal in a straight line
    careful: bool  # before that, prefer a move onto a cell known to be free
    bound: NDArray[np.int32]  # (B, N) at most the distance to the goal; WALL on known walls
    path: NDArray[np.int32]  # (B, N) path[d] is the plan's cell d moves from the goal
    intact: NDArray[np.int64]  # (B,) path[:intact] is still a preferred shortest path
    read: NDArray[np.int64]  # (B,) entries of the knowledge log already taken in
    repairs: NDArray[np.int64]  # (B,) bounds raised since the last breadth-first search
    searches: NDArray[np.int64]  # (B,) plans made
    queue: NDArray[np.int32]  # (N,) scratch


def new_plans(known: Knowledge, diagonal: bool, careful: bool = False) -> Plans:
    slots, size = known.cells.shape
    bound, path = np.zeros((2, slots, size), np.int32)
    intact, read, repairs, searches = np.zeros((4, slots), np.int64)
    return Plans(diagonal, careful, bound, path, intact, read, repairs, searches, np.zeros(size, np.int32))


@kernel
def forget(plans: Plans, known: Knowledge, slots: Slots) -> None:
    """Start again from Manhattan distances."""
    width = known.cols + 2
    for slot in slots:
        goal_row, goal_col = known.goal[slot] // width, np.int32(known.goal[slot] % width)
        for row in range(known.rows + 2):
            bound, cells = plans.bound[slot, row * width :], known.cells[slot, row * width :]
            rise = np.int32(abs(row - goal_row))
            for col in range(width):
                bound[col] = WALL if cells[col] & 1 else rise + abs(np.int32(np.int32(col) - goal_col))
        plans.path[slot, 0] = known.goal[slot]
        plans.intact[slot] = 1
        plans.read[slot] = known.n_learned[slot]
        plans.repairs[slot] = plans.searches[slot] = 0


@helper
def refresh(plans: Plans, known: Knowledge, slot: int) -> None:
    """Make every bound exact."""
    bound = plans.bound[slot]
    for cell in range(len(bound)):
        bound[cell] = max(bound[cell], FAR)
    flood(bound, plans.queue, known.cols + 2, known.goal[slot], wide(-1))
    plans.repairs[slot] = 0


@helper
def _way_down(bound: NDArray[np.int32], cell: int, width: int, goal: int, diagonal: bool) -> int:
    """The preferred neighbour whose bound is one less, or -1."""
    lower = bound[np.uint64(cell)] - 1
    if not diagonal:
        for other in (cell + width, cell + 1, cell - width, cell - 1):
            if bound[np.uint64(other)] == lower:
                return other
        return -1
    rise, run = goal // width - cell // width, goal % width - cell % width
    best, best_gain = -1, -FAR
    for other, gain in ((cell + width, rise), (cell + 1, run), (cell - width, -rise), (cell - 1, -run)):
        if bound[np.uint64(other)] == lower and gain > best_gain:  # the squared distance falls by 2 gain - 1
            best, best_gain = other, gain
    return best


@helper
def _search(plans: Plans, known: Knowledge, slot: int, here: int) -> None:
    """Walk down the bounds from `here` until the walk joins what is left of the last plan."""
    bound, path, width = plans.bound[slot], plans.path[slot], known.cols + 2
    goal, intact = known.goal[slot], plans.intact[slot]
    cell, repairs = here, plans.repairs[slot]
    while bound[here] < FAR:
        if repairs > len(bound) // 4 or bound[here] >= len(path):
            refresh(plans, known, slot)
            cell, repairs = here, 0
            continue
        distance = wide(bound[np.uint64(cell)])
        if distance < intact and path[distance] == cell:
            intact = wide(bound[here]) + 1
            break
        path[np.uint64(distance)] = cell
        intact = min(intact, distance)
        lower = _way_down(bound, cell, width, goal, plans.diagonal)
        if lower >= 0:
            cell = lower
        else:
            nearest = min(bound[cell + width], bound[cell + 1], bound[cell - width], bound[cell - 1])
            bound[cell] = min(nearest + 1, FAR)
            repairs += 1
            if cell != here:
                cell = wide(path[distance + 1])
    plans.intact[slot], plans.repairs[slot] = intact, repairs


@helper
def action_between(cell: int, neighbour: int) -> int:
    if neighbour > cell:
        return RIGHT if neighbour == cell + 1 else DOWN
    return LEFT if neighbour == cell - 1 else UP


@helper
def _prefer_proved(plans: Plans, known: Knowledge, slot: int) -> None:
    """Begin the plan on a cell known to be free, if that is no longer."""
    bound, here, width = plans.bound[slot], known.position[slot], known.cols + 2
    distance = bound[here]
    for start in (here + width, here + 1, here - width, here - 1, here):
        if start == here or (known.cells[slot, start] == FREE and bound[start] < distance):
            _search(plans, known, slot, start)
            if bound[start] < distance:
                plans.path[slot, distance] = here
                return


@kernel
def decide(plans: Plans, known: Knowledge, slot: int) -> int:
    """The next move. The agent may stand anywhere: it need not have followed the last answer."""
    bound, path = plans.bound[slot], plans.path[slot]
    for entry in range(plans.read[slot], known.n_learned[slot]):
        cell = known.learned[slot, entry]
        if known.cells[slot, cell] & 1:
            if bound[cell] < plans.intact[slot] and path[bound[cell]] == cell:
                plans.intact[slot] = bound[cell]
            bound[cell] = WALL
    plans.read[slot] = known.n_learned[slot]
    here = known.position[slot]
    if bound[here] >= plans.intact[slot] or path[bound[here]] != here:
        _search(plans, known, slot, here)
        plans.searches[slot] += 1
    if bound[here] >= FAR or bound[here] == 0:
        return GIVE_UP
    if plans.careful and known.cells[slot, path[bound[here] - 1]] != FREE:
        _prefer_proved(plans, known, slot)
    return action_between(here, wide(path[bound[here] - 1]))


@kernel
def decide_all(plans: Plans, known: Knowledge, slots: Slots, actions: NDArray[np.int64]) -> None:
    for i in range(len(slots)):
        actions[i] = decide(plans, known, slots[i])


@kernel
def run_all(plans: Plans, world: World, slots: Slots) -> None:
    """Whole episodes. The world goes to the engine's step unopened; decisions get knowledge alone."""
    for slot in slots:
        while world.outcome[slot] == RUNNING and world.known.steps[slot] < world.trail.shape[1]:
            step(world, slot, decide(plans, world.known, slot))
