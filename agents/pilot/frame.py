"""The frame: the square of the map round the agent in which the pilot predicts and plans.

A frame is stored flat with a one-cell rim, as a grid is. A `spot` is a cell's index in it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.grid.state import RIM, Knowledge
from simulator.jit import helper, kernel

SIDE = 64
WIDTH = SIDE + 2
SPOTS = WIDTH * WIDTH
LEEWAY = 8  # how far the agent may stray from the middle
OUTSIDE = 0  # a corner of the rim, which stands for every cell beyond the frame


class Frames(NamedTuple):
    corner: NDArray[np.int64]  # (B, 2) the map's row and column at the frame's top left
    cells: NDArray[np.uint8]  # (B, SPOTS) FREE, BLOCKED, UNKNOWN, or RIM off the map
    counts: NDArray[np.int8]  # (B, SPOTS) as sensed; -1 where not, or where the frame hides a neighbour
    trodden: NDArray[np.bool_]  # (B, SPOTS) stood on before
    wall: NDArray[np.float32]  # (B, SPOTS) the chance that a spot cannot be entered


def new_frames(slots: int) -> Frames:
    size = (slots, SPOTS)
    return Frames(
        np.zeros((slots, 2), np.int64),
        np.full(size, RIM, np.uint8),
        np.full(size, -1, np.int8),
        np.zeros(size, np.bool_),
        np.ones(size, np.float32),
    )


def as_square(layer: NDArray) -> NDArray:
    """A (..., SIDE, SIDE) view of a (..., SPOTS) array, without the rim."""
    return layer.reshape(*layer.shape[:-1], WIDTH, WIDTH)[..., 1:-1, 1:-1]


@kernel
def spot_of(frames: Frames, known: Knowledge, slot: int, cell: int) -> int:
    row = cell // (known.cols + 2) - frames.corner[slot, 0]
    col = cell % (known.cols + 2) - frames.corner[slot, 1]
    return row * WIDTH + col if 1 <= row <= SIDE and 1 <= col <= SIDE else OUTSIDE


@helper
def cell_of(frames: Frames, known: Knowledge, slot: int, spot: int) -> int:
    row, col = spot // WIDTH + frames.corner[slot, 0], spot % WIDTH + frames.corner[slot, 1]
    return row * (known.cols + 2) + col


@helper
def squared_distance(spot: int, other: int) -> int:
    rise, run = spot // WIDTH - other // WIDTH, spot % WIDTH - other % WIDTH
    return rise * rise + run * run


@helper
def tread(frames: Frames, known: Knowledge, slot: int, spot: int) -> None:
    """Note a visit, and the count sensed there unless some of the cells counted lie beyond the frame."""
    row, col = spot // WIDTH, spot % WIDTH
    top, left = frames.corner[slot, 0], frames.corner[slot, 1]
    cut_rows = (row == 1 and top > 0) or (row == SIDE and top + SIDE < known.rows)
    cut_cols = (col == 1 and left > 0) or (col == SIDE and left + SIDE < known.cols)
    frames.trodden[slot, spot] = True
    if not (cut_rows or cut_cols):
        frames.counts[slot, spot] = known.counts[slot, cell_of(frames, known, slot, spot)]


@helper
def _centred(known: Knowledge, slot: int) -> tuple[int, int]:
    """The corner that centres a frame on the agent, as far as the map's edges allow."""
    row, col = known.position[slot] // (known.cols + 2), known.position[slot] % (known.cols + 2)
    return max(0, min(row - SIDE // 2, known.rows - SIDE)), max(0, min(col - SIDE // 2, known.cols - SIDE))


@helper
def off_centre(frames: Frames, known: Knowledge, slot: int, here: int) -> bool:
    """Whether the frame could follow the agent along an axis on which it has strayed from the middle.

    Until then every edge that cuts the map is far off, so the agent is never its own target.
    """
    top, left = _centred(known, slot)
    strayed_rows, strayed_cols = (
        abs(here // WIDTH - SIDE // 2) > LEEWAY,
        abs(here % WIDTH - SIDE // 2) > LEEWAY,
    )
    return (strayed_rows and top != frames.corner[slot, 0]) or (
        strayed_cols and left != frames.corner[slot, 1]
    )


@helper
def cut_out(frames: Frames, known: Knowledge, slot: int) -> None:
    """Move the frame to the agent, and copy in what is known there."""
    top, left = _centred(known, slot)
    frames.corner[slot, 0], frames.corner[slot, 1] = top, left
    frames.counts[slot].fill(-1)
    frames.trodden[slot].fill(False)
    for row in range(1, min(SIDE, known.rows) + 1):
        for col in range(1, min(SIDE, known.cols) + 1):
            cell = (top + row) * (known.cols + 2) + left + col
            frames.cells[slot, row * WIDTH + col] = known.cells[slot, cell]
            if known.visits[slot, cell]:
                tread(frames, known, slot, row * WIDTH + col)
