"""Inputs for a network that sees the whole map and moves only right or down. None is a search result."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding, Inputs, to_goal
from agents.networks.frame import Frame, cell_at
from simulator.grid.state import DOWN, RIGHT, Knowledge, Slots
from simulator.jit import helper, kernel, wide

PRIZE = 100  # the reward at the goal, and the penalty for a fatal move
SIDE = 25  # of the published picture
AHEAD = 12
REACHES = (4, 12, 36)  # cells over which the inputs for the goal's offsets fade

_WHITE, _BLACK, _AGENT, _GOAL = range(4)
_COLOURS = np.array([(255, 255, 255), (0, 0, 0), (20, 27, 223), (20, 222, 40)], np.float32) / 255


def has_failed(known: Knowledge, slots: Slots) -> NDArray[np.bool_]:
    """Whether it has moved into a block or the edge, or the goal lies up or to the left."""
    return (known.bumps[slots] > 0) | (to_goal(known, slots) < 0).any(axis=1)


@helper
def _frame(known: Knowledge, slot: int, transpose: bool) -> Frame:
    """As `frame_of`, but never reflected: a goal that lies behind has a negative offset."""
    row, col = divmod(known.position[slot], known.cols + 2)
    goal_row, goal_col = divmod(known.goal[slot], known.cols + 2)
    rise, run = goal_row - row, goal_col - col
    if transpose and run > rise:
        return Frame(row, col, (0, 1), (1, 0), run, rise)
    return Frame(row, col, (1, 0), (0, 1), rise, run)


@kernel
def _write_picture(known: Knowledge, slots: Slots, out: NDArray) -> None:
    for i in range(len(slots)):
        slot, frame = slots[i], _frame(known, slots[i], False)
        top, left = min(frame.rise + 1 - SIDE, 0), min(frame.run + 1 - SIDE, 0)
        for pixel in range(SIDE * SIDE):
            cell = wide(cell_at(known, frame, top + pixel // SIDE, left + pixel % SIDE))
            colour = _BLACK if known.cells[slot, cell] & 1 else _WHITE
            colour = _AGENT if cell == known.position[slot] else _GOAL if cell == known.goal[slot] else colour
            for channel in range(3):
                out[i, 3 * pixel + channel] = _COLOURS[colour, channel]


@kernel
def _write_ahead(known: Knowledge, slots: Slots, view: NDArray, goal: NDArray) -> None:
    for i in range(len(slots)):
        slot, frame = slots[i], _frame(known, slots[i], True)
        rise, run = max(frame.rise, 0), max(frame.run, 0)
        view[i].fill(1)
        for down in range(min(rise + 1, AHEAD)):
            for right in range(min(run + 1, AHEAD)):
                view[i, down * AHEAD + right] = known.cells[slot, cell_at(known, frame, down, right)] & 1
        goal[i, 0] = (rise - run) / (rise + run + 1)
        for index, reach in enumerate(REACHES):
            goal[i, 1 + 2 * index], goal[i, 2 + 2 * index] = np.exp(-rise / reach), np.exp(-run / reach)


class RightOrDown(Encoding):
    outputs = 2

    def ways(self, known: Knowledge, slots: Slots) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Both are always open: nothing keeps this network from a fatal move."""
        rise, run = to_goal(known, slots).T
        moves = np.where((self.transpose & (run > rise))[:, None], [DOWN, RIGHT], [RIGHT, DOWN])
        return moves, np.ones(moves.shape, np.bool_)


class Picture(RightOrDown):
    """The published picture, with the goal at its bottom right.

    A smaller map is padded with black. On a larger one the picture slides with the agent until the goal fits.
    """

    standard = np.ones(2, np.float32)  # white becomes zero

    def __init__(self) -> None:
        self.shapes = {"picture": (SIDE, SIDE, 3)}

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _write_picture(known, slots, out[0])

    def pictures(self, inputs: Inputs) -> Inputs:
        return dict(zip(("red", "green", "blue"), np.moveaxis(inputs["picture"], -1, 0), strict=True))


class Ahead(RightOrDown):
    """The square of cells down and right of the agent, where all past the goal's row or column is blocked."""

    transpose = True

    def __init__(self) -> None:
        self.shapes = {"ahead": (AHEAD, AHEAD, 1), "goal": (1 + 2 * len(REACHES),)}

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _write_ahead(known, slots, *out)

    def pictures(self, inputs: Inputs) -> Inputs:
        return {"ahead": inputs["ahead"][..., 0]}
