"""How knowledge becomes a network's inputs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from agents.networks.frame import orient
from simulator.grid.state import Knowledge, Slots, row_col

Inputs = dict[str, NDArray[np.float32]]


def to_goal(known: Knowledge, slots: Slots) -> NDArray[np.int64]:
    """(n, 2) rows and columns."""
    return row_col(known, known.goal[slots]) - row_col(known, known.position[slots])


class Encoding(ABC):
    shapes: dict[str, tuple[int, ...]]  # of one state's inputs
    outputs = 4
    transpose = False
    standard: NDArray[np.float32] | None = None  # a centre and a unit that a Q-network rescales inputs by

    @abstractmethod
    def write(self, known: Knowledge, slots: Slots, out: Sequence[NDArray[np.float32]]) -> None:
        """Fill row i of each (rows, size) array in `out`, in the order of `shapes`, from `slots[i]`."""

    def pictures(self, inputs: Inputs) -> Inputs:
        """One state's inputs as 2D layers for people to look at."""
        return {name: layer[..., 0] for name, layer in inputs.items()}

    @property
    def state_bytes(self) -> int:
        return 4 * sum(prod(shape) for shape in self.shapes.values())

    def empty(self, count: int) -> Inputs:
        return {name: np.empty((count, *shape), np.float32) for name, shape in self.shapes.items()}

    def fill(self, known: Knowledge, slots: Slots, inputs: Inputs, first: int = 0) -> Inputs:
        """Write these states into `inputs` from row `first` on, and return those rows."""
        rows = {name: array[first : first + len(slots)] for name, array in inputs.items()}
        self.write(known, slots, [array.reshape(len(slots), -1) for array in rows.values()])
        return rows

    def observe(self, known: Knowledge, slots: Slots) -> Inputs:
        return self.fill(known, slots, self.empty(len(slots)))

    def ways(self, known: Knowledge, slots: Slots) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """(n, ways) each: the action that each output stands for, and whether it is not known to be blocked."""
        moves, open_ = np.empty((len(slots), 4), np.int64), np.empty((len(slots), 4), np.bool_)
        orient(known, slots, self.transpose, moves, open_)
        return moves, open_
