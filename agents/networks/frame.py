"""A network's point of view: the map reflected so that the goal lies down and to the right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.grid.rules import offset
from simulator.grid.state import DOWN, LEFT, RIGHT, UP, Knowledge, Slots
from simulator.jit import helper, kernel


class Frame(NamedTuple):
    row: int  # the agent, counting the rim
    col: int
    down: tuple[int, int]  # one cell down in the frame, as rows and columns on the map
    right: tuple[int, int]
    rise: int  # cells down to the goal, never negative
    run: int


@helper
def _towards(here: int, goal: int, side: int) -> int:
    """Level with the goal, face the nearer edge, so that a goal in a corner keeps one frame throughout."""
    return 1 if goal > here or (goal == here and 2 * goal > side) else -1


@helper
def frame_of(known: Knowledge, slot: int, transpose: bool) -> Frame:
    """With `transpose`, the goal is also at least as far down as it is to the right."""
    row, col = divmod(known.position[slot], known.cols + 2)
    goal_row, goal_col = divmod(known.goal[slot], known.cols + 2)
    down, right = (_towards(row, goal_row, known.rows), 0), (0, _towards(col, goal_col, known.cols))
    rise, run = abs(goal_row - row), abs(goal_col - col)
    if transpose and run > rise:
        return Frame(row, col, right, down, run, rise)
    return Frame(row, col, down, right, rise, run)


@helper
def cell_at(known: Knowledge, frame: Frame, down: int, right: int) -> np.uint64:
    """The cell at this offset from the agent. Off the map it is cell 0, which is part of the rim."""
    row = frame.row + down * frame.down[0] + right * frame.right[0]
    col = frame.col + down * frame.down[1] + right * frame.right[1]
    inside = (np.uint64(row - 1) < np.uint64(known.rows)) & (np.uint64(col - 1) < np.uint64(known.cols))
    return np.uint64((row * (known.cols + 2) + col) * inside)


@helper
def _action(direction: tuple[int, int]) -> int:
    if direction[0]:
        return DOWN if direction[0] > 0 else UP
    return RIGHT if direction[1] > 0 else LEFT


@kernel
def orient(known: Knowledge, slots: Slots, transpose: bool, moves: NDArray, open_: NDArray) -> None:
    """For left, up, right and down in the frame: the action on the map, and whether no wall is known there."""
    for i in range(len(slots)):
        frame = frame_of(known, slots[i], transpose)
        right, down = _action(frame.right), _action(frame.down)
        moves[i, LEFT], moves[i, UP], moves[i, RIGHT], moves[i, DOWN] = right ^ 2, down ^ 2, right, down
        for way in range(4):
            target = known.position[slots[i]] + offset(moves[i, way], known.cols + 2)
            open_[i, way] = known.cells[slots[i], target] & 1 == 0
