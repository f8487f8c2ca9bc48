"""One grid as pixels. The cost follows the pixels shown, whatever the size of the map or of the episode."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from simulator.drawing.camera import Viewport
from simulator.drawing.pen import Pen, lettering, smooth, stroke
from simulator.drawing.theme import Colour, Theme, mix, packed
from simulator.grid.trace import BUMPED_WALL, HIDDEN, INFERRED_FREE, INFERRED_WALL, SEEN_FREE, Window
from simulator.maps.gridmap import GridMap

Codes = NDArray[np.uint8]  # an index into the palette for each cell: a kind of cell, or one of these
HIDDEN_WALL, EXPANDED_FOG, EXPANDED_FLOOR, HEAT = range(BUMPED_WALL + 1, BUMPED_WALL + 5)
SHADE, SHADES = HEAT + 6, 16  # from floor to wall, for a block of cells within one pixel

FORECAST = SHADE + SHADES + 1  # as many shades again, from fog to a wall that is foretold
VALUE = FORECAST + SHADES + 1  # and from floor to the highest value

_HEAT_CODES = HEAT + np.array([0, 0, 1, 2, 3, 3, 4, 4, 4, 4, 5], np.uint8)  # by visits, up to 10
LINED, MARKED = 7, 4  # the pixels that a cell needs for grid lines, and for a mark


@cache
def palette(theme: Theme) -> list[Colour]:
    return [
        theme.fog,
        theme.floor,
        theme.wall,
        theme.inferred_floor,
        theme.inferred_wall,
        theme.bumped,
        mix(theme.fog, theme.wall, 0.25),
        mix(theme.fog, theme.expanded, 0.45),
        mix(theme.floor, theme.expanded, 0.55),
        *theme.heat,
        *(mix(theme.floor, theme.wall, level / SHADES) for level in range(SHADES + 1)),
        *(mix(theme.fog, theme.forecast, level / SHADES) for level in range(SHADES + 1)),
        *(mix(theme.floor, theme.value, level / SHADES) for level in range(SHADES + 1)),
    ]


@cache
def _packed_palettes(theme: Theme) -> NDArray[np.uint32]:
    """The colours of cells, and of their grid lines."""
    colours = palette(theme)
    lines = [mix(colour, theme.fog, 0.3) for colour in colours]
    lines[HIDDEN] = lines[FORECAST] = mix(theme.fog, theme.wall, 0.07)
    return np.array([list(map(packed, colours)), list(map(packed, lines))], np.uint32)


def ink_on(colour: Colour) -> Colour:
    """Black or white, whichever reads better."""
    return (16, 20, 28) if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 128 else (255, 255, 255)


def with_heat(codes: Codes, visits: NDArray[np.int32]) -> Codes:
    visited = visits > 0
    codes[visited] = _HEAT_CODES[np.minimum(visits[visited], len(_HEAT_CODES) - 1)]
    return codes


class Terrain:
    """The true walls at any distance. Blocks of cells are averaged, so that no thin wall drops out."""

    def __init__(self, grid: GridMap) -> None:
        self._walls = grid.walls.view(np.uint8)
        self._shrunk: dict[int, Codes] = {}

    def codes(self, window: Window) -> Codes:
        block = window[0].step
        if block == 1:
            return self._walls[window] + np.uint8(SEEN_FREE)
        if block not in self._shrunk:
            walls = _block_sums(_block_sums(self._walls, block).T, block).T
            cells = np.outer(*(_block_sums(np.ones(side, np.uint8), block) for side in self._walls.shape))
            self._shrunk[block] = (SHADE + np.ceil(walls / cells * SHADES)).astype(np.uint8)
        rows, cols = (slice(side.start // block, math.ceil(side.stop / block)) for side in window)
        return self._shrunk[block][rows, cols].copy()


def _block_sums(values: NDArray, block: int) -> NDArray[np.uint32]:
    sums = values[::block].astype(np.uint32)
    for offset in range(1, min(block, len(values))):
        part = values[offset::block]
        sums[: len(part)] += part
    return sums


class Board:
    """The visible part of a grid while it is being painted: cells first, then lines over them."""

    def __init__(self, pen: Pen, view: Viewport, codes: Codes) -> None:
        self.pen, self.view, self.codes, self.window = pen, view, codes, view.window()
        rect = view.rect
        across = self._cells_under(rect.x - view.left, rect.width, 1)
        down = self._cells_under(rect.y - view.top, rect.height, 0)
        fills, lines = _packed_palettes(pen.theme)
        colours = fills.take(codes)
        if view.scale >= LINED:  # the first pixel of a cell is taken from a second, darker copy
            plain, colours = colours, np.tile(lines.take(codes), (2, 2))
            colours[: len(plain), : plain.shape[1]] = plain
            across[1:] += (np.diff(across) > 0) * codes.shape[1]
            down[1:] += (np.diff(down) > 0) * codes.shape[0]
        self._pixels = colours.take(across, axis=1, mode="clip").take(down, axis=0, mode="clip")

    def _cells_under(self, first: float, pixels: int, axis: int) -> NDArray[np.intp]:
        cells = np.floor((first + 0.5 + np.arange(pixels)) / self.view.scale).astype(np.intp)
        side = self.window[axis]
        return np.minimum((cells - side.start) // side.step, self.codes.shape[axis] - 1)

    def stamp(
        self, cells: NDArray, colour: Colour, side: int, reach: tuple[int, int] = (0, 0), shift: int = 0
    ) -> None:
        """A square on each of (2, n) cells, drawn out by `reach` cells down and to the right."""
        if not cells.size:
            return
        view, (rows, cols) = self.view, self._pixels.shape
        inset, span = (view.scale - side) / 2 + shift + 0.5, math.ceil(view.scale) if view.scale > 1 else 0
        origin = [[view.top - view.rect.y + inset], [view.left - view.rect.x + inset]]
        y, x = np.floor(cells * view.scale + origin).astype(np.intp)
        height, width = side + span * reach[0], side + span * reach[1]
        if min(y.min(), x.min()) >= 0 and y.max() + height <= rows and x.max() + width <= cols:
            shape = (rows - height + 1, cols - width + 1, height, width)  # every patch of that size, in place
            np.ndarray(shape, np.uint32, self._pixels, strides=self._pixels.strides * 2)[y, x] = packed(
                colour
            )
            return
        if view.rect.size != view.extent:
            shown = (y > -height) & (y < rows) & (x > -width) & (x < cols)
            y, x = y[shown], x[shown]
        ys = np.minimum(np.maximum(y + np.arange(height)[:, None], 0), rows - 1) * cols
        xs = np.minimum(np.maximum(x + np.arange(width)[:, None], 0), cols - 1)
        self._pixels.put(ys[:, None] + xs, packed(colour))

    def trail(self, edges: list[NDArray[np.int32]], colour: Colour, width: int, shift: int = 0) -> None:
        for cells, reach in zip(edges, ((0, 1), (1, 0)), strict=True):
            self.stamp(cells, colour, width, reach, shift)

    def cells_where(self, mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        """(2, n) cells of the map, from a mask over the visible ones."""
        cells = np.array(np.divmod(np.flatnonzero(mask), mask.shape[1]))
        return cells + np.array([[side.start] for side in self.window])

    def mark_inferences(self) -> None:
        if self.view.scale >= MARKED:
            theme, side = self.pen.theme, max(1, round(self.view.scale / 4.5))
            self.stamp(self.cells_where(self.codes == INFERRED_FREE), theme.inferred_wall, side)
            self.stamp(self.cells_where(self.codes == INFERRED_WALL), theme.inferred_floor, side)

    def show(self) -> None:
        """Put the pixels on the pen's surface. Sprites go on after this."""
        self.pen.paste(self._pixels, self.view.rect)
        pygame.draw.rect(self.pen.surface, self.pen.theme.line, self.view.rect.inflate(2, 2), 1)
        if self.view.scale >= MARKED:
            self.scatter(cross(round(self.view.scale), self.pen.theme), self.codes == BUMPED_WALL)

    def scatter(self, image: Surface, mask: NDArray[np.bool_], offset: float = 0) -> None:
        """One sprite on each visible cell of a mask, `offset` cells down and right of its middle."""
        if not mask.any():
            return
        rows, cols = self.cells_where(mask) + 0.5 + offset
        view = self.view
        xs = np.rint(view.left + cols * view.scale - image.get_width() / 2).tolist()
        ys = np.rint(view.top + rows * view.scale - image.get_height() / 2).tolist()
        self.pen.surface.set_clip(view.rect)
        self.pen.surface.fblits([(image, place) for place in zip(xs, ys, strict=True)])
        self.pen.surface.set_clip(None)

    def numbers(
        self, values: NDArray, mask: NDArray[np.bool_], share: float, offset: float, boxed: bool
    ) -> None:
        """Write the masked values, each `share` of a cell high. `boxed` sets sensed counts apart."""
        theme, colours = self.pen.theme, palette(self.pen.theme)
        keys = np.minimum(values, 100).astype(np.int32) * len(colours) + self.codes
        for key in np.unique(keys[mask]).tolist():
            value, code = divmod(key, len(colours))
            size = round(self.view.scale * share * (1, 0.85, 0.6)[len(str(value)) - 1])
            ground = theme.inferred_wall if boxed else colours[code]
            self.scatter(
                numeral("99+" if value > 99 else str(value), size, ground), mask & (keys == key), offset
            )


@lru_cache(512)
def numeral(text: str, size: int, ground: Colour) -> Surface:
    """Figures on a patch of their ground, which keeps a trail from running through them."""
    letters = lettering(text, max(size, 1), ink_on(ground), True)
    patch = Surface((letters.get_width() + 2 * (size // 6), round(size * 1.05)))
    patch.fill(ground)
    patch.blit(letters, letters.get_rect(center=patch.get_rect().center))
    return patch


@lru_cache(64)
def cross(side: int, theme: Theme) -> Surface:
    def paint(surface: Surface, size: float) -> None:
        low, high = size * 0.3, size * 0.72
        for points in ([(low, low), (high, high)], [(low, high), (high, low)]):
            stroke(surface, theme.panel, points, max(size / 8, 4))

    return smooth(side, theme.panel, paint)
