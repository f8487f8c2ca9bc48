"""The published inputs: a 50x50 grid with the goal at its bottom right, a position and 5x5 visit counts.

Any other map is reflected, padded with walls and, while the goal is out of reach, slid along with the agent.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding
from agents.networks.frame import Frame, cell_at, frame_of
from simulator.grid.state import Knowledge, Slots
from simulator.jit import helper, kernel, wide

SIDE = 50
GRID, SENSE = range(2)  # the two layers
UNITS = np.array([1 / 2, 1 / 8], np.float32)  # each one's input for a code of 1


@helper
def _place(frame: Frame) -> tuple[int, int]:
    """The agent in the 50x50 frame. A goal too far off keeps its direction."""
    scale = max(frame.rise, frame.run, SIDE - 1)
    return SIDE - 1 - frame.rise * (SIDE - 1) // scale, SIDE - 1 - frame.run * (SIDE - 1) // scale


@helper
def place_of(frame: Frame) -> int:
    row, col = _place(frame)
    return row * SIDE + col


@helper
def write_local(known: Knowledge, slot: int, frame: Frame, out: NDArray) -> None:
    largest = 0
    for index in range(25):
        cell = cell_at(known, frame, index // 5 - 2, index % 5 - 2)
        count = (
            known.visits[slot, cell] + 2 * known.bumps_from[slot, cell]
        )  # decisions made there, plus bumps
        out[index] = -1 if known.cells[slot, cell] & 1 else count
        largest = max(largest, count)
    for index in range(25):
        if out[index] < 0:
            out[index] = largest + 4


@helper
def write_layer(known: Knowledge, slot: int, frame: Frame, kind: int, unit: Any, out: NDArray) -> None:
    """The cells or the counts, times `unit`. Off the map, cells are blocked and counts are not sensed."""
    layer, off_map = (known.cells[slot].view(np.int8), 1) if kind == GRID else (known.counts[slot], -1)
    top, left = _place(frame)
    step = frame.right[1]
    before, after = (
        (frame.col - 1, known.cols - frame.col) if step > 0 else (known.cols - frame.col, frame.col - 1)
    )
    first, last = max(left - before, 0), min(left + after + 1, SIDE)
    out.fill(off_map * unit)
    for row in range(SIDE):
        start = wide(cell_at(known, frame, row - top, first - left))
        target = out[row * SIDE + first :]
        if start and step > 0:  # the common case, apart so that it compiles to vector instructions
            source = layer[start:]
            for col in range(last - first):
                target[col] = source[col] * unit
        elif start:
            for col in range(last - first):
                target[col] = layer[start - col] * unit


@kernel
def _write(
    known: Knowledge, slots: Slots, grid: NDArray, position: NDArray, local: NDArray, sense: NDArray
) -> None:
    for i in range(len(slots)):
        slot = slots[i]
        frame = frame_of(known, slot, False)
        for kind in range(2 if len(sense) else 1):
            write_layer(known, slot, frame, kind, UNITS[kind], grid[i] if kind == GRID else sense[i])
        position[i].fill(0)
        position[i, place_of(frame)] = 1
        write_local(known, slot, frame, local[i])


class Published(Encoding):
    def __init__(self, counts: bool) -> None:
        self.shapes = {"grid": (SIDE, SIDE, 1), "position": (SIDE, SIDE, 1), "local": (5, 5, 1)}
        if counts:
            self.shapes["sense"] = (SIDE, SIDE, 1)

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _write(known, slots, out[0], out[1], out[2], out[3] if len(out) > 3 else out[0][:0])


def _place_features() -> NDArray[np.float32]:
    rise, run = np.divmod(np.arange(SIDE * SIDE)[::-1], SIDE)
    near = [np.exp(-distance / reach) for distance in (rise, run, rise + run) for reach in (3, 10)]
    return np.stack([rise / 25, run / 25, 2 * (rise - run) / (rise + run + 2), *near], axis=1).astype(
        np.float32
    )


PLACES = _place_features()  # (2500, 9) smooth functions of the position


@kernel
def _write_near(known: Knowledge, slots: Slots, places: NDArray, place: NDArray, local: NDArray) -> None:
    for i in range(len(slots)):
        frame = frame_of(known, slots[i], False)
        for feature in range(places.shape[1]):
            place[i, feature] = places[place_of(frame), feature]
        write_local(known, slots[i], frame, local[i])


class NearSighted(Encoding):
    """The part of the published inputs that teaches most, in 34 numbers: training can begin on it alone."""

    def __init__(self) -> None:
        self.shapes = {"place": (PLACES.shape[1],), "local": (5, 5, 1)}

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _write_near(known, slots, PLACES, out[0], out[1])
