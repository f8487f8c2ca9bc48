"""What a user's agent is handed at each step."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class View:
    """An agent's knowledge. The arrays are copies, yours to change or keep."""

    cells: NDArray[np.uint8]  # (rows, cols) 0 known free, 1 known blocked, 2 unknown
    counts: NDArray[np.int8]  # (rows, cols) blocked neighbours out of eight, or -1 where not sensed
    visits: NDArray[np.int32]  # (rows, cols) arrivals
    position: tuple[int, int]
    goal: tuple[int, int]
    steps: int
    bumped: bool  # the last action ran into a wall

    def neighbours(self, cell: tuple[int, int] | None = None) -> dict[int, tuple[int, int]]:
        """The cell that each action leads to from `cell` or the agent, leaving out known walls and the edge."""
        row, col = cell or self.position
        rows, cols = self.cells.shape
        near = enumerate([(row, col - 1), (row - 1, col), (row, col + 1), (row + 1, col)])
        return {
            way: (r, c) for way, (r, c) in near if 0 <= r < rows and 0 <= c < cols and self.cells[r, c] != 1
        }
