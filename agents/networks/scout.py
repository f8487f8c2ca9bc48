"""The scouts' inputs: what is known and remembered round the agent, at two scales. None is a search result."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding, Inputs
from agents.networks.frame import Frame, cell_at, frame_of
from simulator.grid.inference import around
from simulator.grid.state import BLOCKED, FREE, UNKNOWN, Knowledge, Slots
from simulator.jit import helper, kernel, wide

NEAR, FAR, POOL = 11, 7, 5  # the far view is FAR x FAR blocks of POOL x POOL cells
NEAR_LAYERS = ("walls", "free", "visits", "recency")
FAR_LAYERS = ("far walls", "far visited")
WAYS = ((0, -1), (-1, 0), (0, 1), (1, 0))
WAY_FEATURES, GOAL_FEATURES = 8, 20

_LOG = (np.log1p(np.arange(4096)) / 2).astype(np.float32)


@helper
def _log(count: int) -> np.float32:
    return _LOG[min(count, len(_LOG) - 1)]


@helper
def _risk(known: Knowledge, slot: int, cell: int) -> float:
    """The share of blocks that adjoining counts leave among their hidden cells, on average; else 0."""
    total, counts = 0.0, 0
    for other in around(cell, known.cols + 2):
        if known.counts[slot, other] >= 0:
            missing, hidden = wide(known.counts[slot, other]), 0
            for near in around(other, known.cols + 2):
                missing -= known.cells[slot, near] == BLOCKED
                hidden += known.cells[slot, near] == UNKNOWN
            total, counts = total + missing / hidden, counts + 1
    return total / max(counts, 1)


@helper
def _write_near(known: Knowledge, slot: int, frame: Frame, counts: bool, out: NDArray) -> None:
    out.fill(0)
    for row in range(NEAR):
        for col in range(NEAR):
            down, right = row - NEAR // 2, col - NEAR // 2
            cell, at = cell_at(known, frame, down, right), (row * NEAR + col) * len(NEAR_LAYERS)
            state = known.cells[slot, cell]
            out[at], out[at + 1] = state & 1, state == FREE
            if known.visits[slot, cell]:
                out[at + 2] = _log(wide(known.visits[slot, cell]))
                out[at + 3] = 1 - _log(known.steps[slot] - known.last_visit[slot, cell]) / 4
            elif counts and state == UNKNOWN and max(abs(down), abs(right)) <= 2:
                out[at] = _risk(known, slot, wide(cell))


@helper
def _write_far(known: Knowledge, slot: int, frame: Frame, out: NDArray) -> None:
    width = known.cols + 2
    for block in range(FAR * FAR):
        down, right = (block // FAR - FAR // 2) * POOL, (block % FAR - FAR // 2) * POOL
        row = frame.row + down * frame.down[0] + right * frame.right[0] - POOL // 2
        col = frame.col + down * frame.down[1] + right * frame.right[1] - POOL // 2
        passable, visited = 0, 0
        for at_row in range(max(row, 1), min(row + POOL, known.rows + 1)):
            for at_col in range(max(col, 1), min(col + POOL, known.cols + 1)):
                cell = np.uint64(at_row * width + at_col)
                passable += known.cells[slot, cell] & 1 == 0
                visited += known.visits[slot, cell] > 0
        out[2 * block], out[2 * block + 1] = np.sqrt(1 - passable / POOL**2), visited / 12


@helper
def _write_ways(known: Knowledge, slot: int, frame: Frame, counts: bool, out: NDArray) -> None:
    """For each neighbour: is it open, new, often visited, the one left longest ago, the one found first?"""
    out.fill(0)
    stalest = earliest = fewest = 2**31
    for down, right in WAYS:
        cell = cell_at(known, frame, down, right)
        if known.visits[slot, cell]:
            stalest = min(stalest, known.last_visit[slot, cell])
            earliest = min(earliest, known.first_visit[slot, cell])
            fewest = min(fewest, known.visits[slot, cell])
    for way in range(4):
        cell, features = cell_at(known, frame, WAYS[way][0], WAYS[way][1]), out[way * WAY_FEATURES :]
        if known.visits[slot, cell]:
            features[0] = _log(wide(known.visits[slot, cell]))
            features[1] = _log(known.visits[slot, cell] - fewest)
            features[2] = _log(known.steps[slot] - known.last_visit[slot, cell])
            features[3] = known.last_visit[slot, cell] == stalest
            features[4] = known.first_visit[slot, cell] == earliest
            features[5] = known.first_visit[slot, cell] < known.first_visit[slot, known.position[slot]]
        elif known.cells[slot, cell] & 1 == 0:
            features[6] = 1
            if counts and known.cells[slot, cell] == UNKNOWN:
                features[7] = 2 * _risk(known, slot, wide(cell))


@helper
def _write_goal(known: Knowledge, slot: int, frame: Frame, out: NDArray) -> None:
    out.fill(0)
    out[min(frame.rise, 7)] = out[8 + min(frame.run, 7)] = 1
    out[16], out[17] = _log(min(frame.rise, 50)) / 2, _log(min(frame.run, 50)) / 2
    out[18] = 2 * (frame.rise - frame.run) / (frame.rise + frame.run + 2)
    out[19] = _log(known.steps[slot] - known.learned_at[slot, known.n_learned[slot] - 1])  # since any news


@kernel
def _write(known: Knowledge, slots: Slots, counts: bool, near: NDArray, far: NDArray, own: NDArray) -> None:
    for i in range(len(slots)):
        frame = frame_of(known, slots[i], True)
        _write_near(known, slots[i], frame, counts, near[i])
        _write_far(known, slots[i], frame, far[i])
        _write_ways(known, slots[i], frame, counts, own[i, : 4 * WAY_FEATURES])
        _write_goal(known, slots[i], frame, own[i, 4 * WAY_FEATURES :])


class Scout(Encoding):
    transpose = True

    def __init__(self, counts: bool) -> None:
        self.counts = counts
        self.shapes = {
            "near": (NEAR, NEAR, len(NEAR_LAYERS)),
            "far": (FAR, FAR, len(FAR_LAYERS)),
            "own": (4 * WAY_FEATURES + GOAL_FEATURES,),
        }

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _write(known, slots, self.counts, *out)

    def pictures(self, inputs: Inputs) -> Inputs:
        layers = (*np.moveaxis(inputs["near"], -1, 0), *np.moveaxis(inputs["far"], -1, 0))
        return dict(zip(NEAR_LAYERS + FAR_LAYERS, layers, strict=True))
