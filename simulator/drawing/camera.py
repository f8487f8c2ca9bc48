"""From cells to pixels and back."""

import math
from dataclasses import dataclass

from pygame import Rect

from simulator.drawing.pen import Point
from simulator.grid.trace import Window
from simulator.maps.gridmap import Cell

FEWEST_CELLS = 4  # across a view that is zoomed all the way in


@dataclass(frozen=True)
class Viewport:
    """Where a grid lies on a surface."""

    shape: tuple[int, int]
    area: Rect  # the room that it has
    rect: Rect  # the part of that room which it covers
    scale: float  # pixels to a cell
    extent: tuple[int, int]  # the width and height of the whole map
    left: float  # the corner of cell 0,0
    top: float

    def cell_at(self, point: Point) -> Cell:
        """May lie off the map."""
        x, y = point[0] + 0.5 - self.left, point[1] + 0.5 - self.top
        return math.floor(y / self.scale), math.floor(x / self.scale)

    def nearest_cell(self, point: Point) -> Cell:
        """The visible cell that is nearest to a point."""
        x = min(max(point[0], self.rect.left), self.rect.right - 1)
        row, col = self.cell_at((x, min(max(point[1], self.rect.top), self.rect.bottom - 1)))
        return min(max(row, 0), self.shape[0] - 1), min(max(col, 0), self.shape[1] - 1)

    def centre(self, row: float, col: float) -> Point:
        return self.left + (col + 0.5) * self.scale, self.top + (row + 0.5) * self.scale

    def square(self, cell: Cell, least: int = 1) -> Rect:
        side = max(round(self.scale), least)
        x, y = self.centre(*cell)
        return Rect(round(x - side / 2), round(y - side / 2), side, side)

    def shows(self, row: float, col: float) -> bool:
        return self.rect.inflate(2, 2).collidepoint(self.centre(row, col))

    def window(self) -> Window:
        """The visible cells. Where a cell is smaller than a pixel, one cell stands for each block of them."""
        block = math.ceil(1 / self.scale)
        first, last = self.nearest_cell(self.rect.topleft), self.nearest_cell(self.rect.bottomright)
        rows, cols = (
            slice(low - low % block, high + 1, block) for low, high in zip(first, last, strict=True)
        )
        return rows, cols


@dataclass
class Camera:
    """Zoom and pan, shared by boards of any size."""

    zoom: float = 1.0  # 1 shows the whole map
    x: float = 0.5  # the point in the middle, as shares of the map's width and height
    y: float = 0.5

    def view(self, area: Rect, shape: tuple[int, int]) -> Viewport:
        rows, cols = shape
        area = Rect(area.topleft, (max(area.width, 1), max(area.height, 1)))
        scale = min(area.width / cols, area.height / rows) * self.zoom
        if self.zoom == 1 and scale >= 20:
            scale = math.floor(scale)  # cells of one size, where that wastes little room
        width, height = max(round(cols * scale), 1), max(round(rows * scale), 1)
        left = area.x + _offset(area.width, width, self.x)
        top = area.y + _offset(area.height, height, self.y)
        return Viewport(
            shape, area, Rect(left, top, width, height).clip(area), scale, (width, height), left, top
        )

    def pan(self, view: Viewport, dx: float, dy: float) -> None:
        self._place(view, view.left + dx, view.top + dy, view.scale)

    def zoom_by(self, factor: float, shape: tuple[int, int]) -> None:
        self.zoom = min(max(self.zoom * factor, 1), max(max(shape) / FEWEST_CELLS, 1))

    def zoom_at(self, view: Viewport, point: Point, factor: float) -> None:
        """Keep the cell under `point` where it is."""
        self.zoom_by(factor, view.shape)
        scale = self.view(view.area, view.shape).scale
        x, y = point
        grown = scale / view.scale
        self._place(view, x - (x - view.left) * grown, y - (y - view.top) * grown, scale)

    def follow(self, view: Viewport, row: float, col: float) -> None:
        """Pan just enough to keep a place in the middle half of the view."""
        x, y = view.centre(row, col)
        middle = view.area.scale_by(0.5)
        self.pan(view, min(max(x, middle.left), middle.right) - x, min(max(y, middle.top), middle.bottom) - y)

    def _place(self, view: Viewport, left: float, top: float, scale: float) -> None:
        self.x = min(max((view.area.centerx - left) / (view.shape[1] * scale), 0), 1)
        self.y = min(max((view.area.centery - top) / (view.shape[0] * scale), 0), 1)


def _offset(room: int, extent: int, share: float) -> int:
    if extent <= room:
        return (room - extent) // 2
    return min(max(round(room / 2 - share * extent), room - extent), 0)
