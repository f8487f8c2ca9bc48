"""The map being drawn, and its history. Every change makes a new GridMap, so a race keeps the one it has."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogwalk.window.grid import strokes
from fogwalk.window.grid.autosave import new_drawing
from simulator.grid.trace import Window
from simulator.maps.gridmap import Cell, GridMap, check_size

TOOLS = ("brush", "line", "rectangle", "fill", "eraser", "pan")
WIDTHS = (1, 3, 5, 9)
MOST_UNDOS, MOST_UNDO_BYTES = 500, 64 * 2**20


class _Snapshot(NamedTuple):
    bits: NDArray[np.uint8]
    cols: int
    start: Cell
    goal: Cell
    name: str
    drawing: str | None


@dataclass
class _Stroke:
    tool: str  # one of TOOLS, or the end that is being dragged
    wall: bool
    before: GridMap
    first: Cell
    last: Cell
    window: Window  # only what can be seen is painted


def blank(shape: tuple[int, int]) -> GridMap:
    return GridMap(np.zeros(shape, np.bool_), (0, 0), (shape[0] - 1, shape[1] - 1), "drawing")


class Editor:
    """`keep(drawing, grid)` hears of each change by hand. A map that opens never takes a drawing's file."""

    def __init__(self, grid: GridMap, keep: Callable[[str, GridMap], object]) -> None:
        self.grid, self._keep = grid, keep
        self.tool, self.width = "brush", 1
        self._drawing: str | None = None  # what this map is kept as, once it has been drawn on
        self._stroke: _Stroke | None = None
        self._past: list[_Snapshot] = []
        self._future: list[_Snapshot] = []

    @property
    def busy(self) -> bool:
        return self._stroke is not None

    def can_travel(self, way: int) -> bool:
        return bool(self._past if way < 0 else self._future)

    def press(self, cell: Cell, window: Window, erase: bool = False) -> None:
        self.release()
        ends = {self.grid.goal: "goal", self.grid.start: "start"}
        tool = ends[cell] if cell in ends and not erase else self.tool
        wall = not (erase or tool == "eraser" or (tool == "fill" and self.grid.walls[cell]))
        self._stroke = _Stroke(tool, wall, self.grid, cell, cell, window)
        if tool == "fill":
            self._set_walls(strokes.filled(self.grid.walls, cell, wall))
        else:
            self._apply(self._stroke, cell)

    def drag(self, cell: Cell) -> None:
        """The cell may lie off the map."""
        if self._stroke and self._stroke.last != cell:
            self._apply(self._stroke, cell)

    def _apply(self, stroke: _Stroke, cell: Cell) -> None:
        low, high = np.array([(side.start, side.stop) for side in stroke.window]).T
        row, col = np.clip(cell, low, high - 1).tolist()
        if stroke.tool == "start" and not self.grid.walls[row, col] and (row, col) != self.grid.start:
            self.grid = replace(self.grid, start=(row, col))
        elif stroke.tool == "goal" and not self.grid.walls[row, col] and (row, col) != self.grid.goal:
            self.grid = replace(self.grid, goal=(row, col))
        elif stroke.tool in ("brush", "eraser", "line", "rectangle"):
            if stroke.tool in ("brush", "eraser"):
                walls, cells = self.grid.walls.copy(), strokes.line(stroke.last, cell)
            else:
                shape = strokes.line if stroke.tool == "line" else strokes.rectangle
                walls, cells = stroke.before.walls.copy(), shape(stroke.first, (row, col))
            cells = strokes.thickened(cells, self.width)
            walls[tuple(cells[((cells >= low) & (cells < high)).all(axis=1)].T)] = stroke.wall
            self._set_walls(walls)
        stroke.last = cell

    def _set_walls(self, walls: NDArray[np.bool_]) -> None:
        walls[self.grid.start] = walls[self.grid.goal] = False
        if not np.array_equal(walls, self.grid.walls):
            self.grid = replace(self.grid, walls=walls)

    def release(self) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and stroke.before != self.grid:
            self._drawing = self._drawing or new_drawing()
            self._remember(stroke.before)
            self._keep(self._drawing, self.grid)

    def abandon(self) -> None:
        """Take back the stroke that is being drawn."""
        if self._stroke:
            self.grid, self._stroke = self._stroke.before, None

    def open(self, grid: GridMap, keep: bool = False) -> None:
        self.release()
        self._remember(self.grid)
        self.grid, self._drawing = grid, new_drawing() if keep else None
        if self._drawing:
            self._keep(self._drawing, grid)

    def clear(self) -> None:
        self.open(replace(self.grid, walls=np.zeros_like(self.grid.walls), name="drawing"))

    def resize(self, shape: tuple[int, int]) -> None:
        """Crop or extend at the bottom and right. An end in the last row or column stays in it."""
        check_size(*shape)
        walls, old = np.zeros(shape, np.bool_), self.grid
        common = slice(min(shape[0], old.shape[0])), slice(min(shape[1], old.shape[1]))
        walls[common] = old.walls[common]

        def moved(end: Cell) -> Cell:
            sides = zip(end, old.shape, shape, strict=True)
            row, col = (new - 1 if 0 < at == was - 1 else min(at, new - 1) for at, was, new in sides)
            walls[row, col] = False
            return row, col

        self.open(GridMap(walls, moved(old.start), moved(old.goal), old.name), keep=True)

    def travel(self, way: int) -> None:
        """Undo (-1) or redo (1)."""
        self.release()
        source, target = (self._past, self._future) if way < 0 else (self._future, self._past)
        if source:
            target.append(self._snapshot(self.grid))
            bits, cols, start, goal, name, self._drawing = source.pop()
            self.grid = GridMap(np.unpackbits(bits, axis=1, count=cols).view(np.bool_), start, goal, name)
            if self._drawing:
                self._keep(self._drawing, self.grid)

    def _snapshot(self, grid: GridMap) -> _Snapshot:
        bits = np.packbits(grid.walls, axis=1)
        return _Snapshot(bits, grid.shape[1], grid.start, grid.goal, grid.name, self._drawing)

    def _remember(self, grid: GridMap) -> None:
        self._future.clear()
        self._past.append(self._snapshot(grid))
        while len(self._past) > MOST_UNDOS or sum(past.bits.nbytes for past in self._past) > MOST_UNDO_BYTES:
            del self._past[0]
