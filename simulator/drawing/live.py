"""A picture of an episode while it runs."""

import numpy as np
import pygame
from numpy.typing import NDArray

from simulator.drawing.board import Board, Terrain, with_heat
from simulator.drawing.camera import Camera
from simulator.drawing.figures import draw_ends, draw_players
from simulator.drawing.pen import Pen
from simulator.drawing.theme import THEMES
from simulator.grid.state import UNKNOWN, Knowledge, as_grid, row_col
from simulator.grid.trace import HIDDEN, SEEN_FREE, learned_kinds
from simulator.maps.gridmap import GridMap

MARGIN = 10


def blank_pen(width: int, height: int, theme: str) -> Pen:
    pen = Pen(pygame.Surface((width, height), depth=32), THEMES[theme])
    pen.surface.fill(pen.theme.panel)
    return pen


def pixels_of(pen: Pen) -> NDArray[np.uint8]:
    return np.ascontiguousarray(pygame.surfarray.array3d(pen.surface).swapaxes(0, 1))


def picture(
    grid: GridMap, known: Knowledge, slot: int, theme: str = "light", size: int = 400
) -> NDArray[np.uint8]:
    """(H, W, 3): the true grid beside the discovered one, each `size` pixels along its longer side."""
    height, width = (max(round(size * side / max(grid.shape)), 1) for side in grid.shape)
    pen = blank_pen(2 * width + 4 * MARGIN, height + 2 * MARGIN, theme)
    cells = as_grid(known, known.cells[slot])
    kinds = np.where(cells == UNKNOWN, np.uint8(HIDDEN), cells + np.uint8(SEEN_FREE))
    learned, how = learned_kinds(known, slot)
    kinds[tuple(learned.T)] = how
    row, col = row_col(known, known.position[slot]).tolist()
    for discovered in (False, True):
        area = pygame.Rect(MARGIN + discovered * (width + 2 * MARGIN), MARGIN, width, height)
        view = Camera().view(area, grid.shape)
        window = view.window()
        visits = as_grid(known, known.visits[slot])[window]
        board = Board(
            pen, view, with_heat(kinds[window], visits) if discovered else Terrain(grid).codes(window)
        )
        board.mark_inferences()
        board.show()
        draw_ends(pen, view, grid)
        draw_players(pen, view, {0: (row, col)})
    return pixels_of(pen)
