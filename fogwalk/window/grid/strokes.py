"""The cells that a drawing tool covers."""

import numpy as np
import pygame
from numpy.typing import NDArray

from simulator.maps.gridmap import Cell

Cells = NDArray[np.int64]  # (n, 2)


def line(first: Cell, last: Cell) -> Cells:
    """Each cell shares a side with the next, so the wall has no gap, not even at a corner."""
    rise, run = last[0] - first[0], last[1] - first[1]
    taken = np.arange(abs(rise) + abs(run) + 1)
    down = (2 * taken * abs(rise) + taken[-1]) // max(2 * taken[-1], 1)
    return np.stack([first[0] + np.sign(rise) * down, first[1] + np.sign(run) * (taken - down)], axis=1)


def rectangle(first: Cell, last: Cell) -> Cells:
    corners = (first[0], last[1]), (last[0], first[1])
    return np.concatenate([line(end, corner) for end in (first, last) for corner in corners])


def thickened(cells: Cells, width: int) -> Cells:
    offsets = np.indices((width, width)).reshape(2, -1).T - width // 2
    return (cells[:, None] + offsets).reshape(-1, 2)


def filled(walls: NDArray[np.bool_], cell: Cell, wall: bool) -> NDArray[np.bool_]:
    """The walls, after all that is joined to `cell` and like it has been turned to wall, or to floor."""
    pixels = walls.astype(np.uint8)
    if walls[cell] != wall:
        pygame.draw.flood_fill(
            pygame.image.frombuffer(pixels.data, walls.shape[::-1], "P"), int(wall), cell[::-1]
        )
    return pixels.view(np.bool_)
