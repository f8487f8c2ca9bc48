"""The window classifier's input: a square of cells round the agent."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding, Inputs
from agents.networks.frame import cell_at, frame_of
from simulator.grid.state import Knowledge, Slots
from simulator.jit import kernel, wide

_OPEN, _BLOCK, _AGENT, _TARGET, _VISITED = range(5)
STOP = 4  # the fifth class: legal only on the goal, where the episode has already ended


@kernel
def _write(known: Knowledge, slots: Slots, side: int, channels: int, out: NDArray) -> None:
    for i in range(len(slots)):
        slot, index = slots[i], 0
        frame = frame_of(known, slot, False)
        for down in range(-(side // 2), side // 2 + 1):
            for right in range(-(side // 2), side // 2 + 1):
                cell = wide(cell_at(known, frame, down, right))
                if cell == known.goal[slot]:
                    out[i, index] = _TARGET
                elif cell == known.position[slot]:
                    out[i, index] = _AGENT
                elif known.visits[slot, cell]:
                    out[i, index] = _VISITED
                else:
                    out[i, index] = _BLOCK if known.cells[slot, cell] & 1 else _OPEN
                if channels == 2:
                    out[i, index + 1] = (
                        2 * np.log(known.visits[slot, cell]) if known.visits[slot, cell] > 1 else 0
                    )
                index += channels


class Window(Encoding):
    outputs = 5

    def __init__(self, side: int, visits: bool) -> None:
        self.shapes = {"window": (side, side, 1 + visits)}

    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        _, side, channels = self.shapes["window"]
        _write(known, slots, side, channels, out[0])

    def pictures(self, inputs: Inputs) -> Inputs:
        return dict(zip(("window", "visits"), np.moveaxis(inputs["window"], -1, 0), strict=False))
