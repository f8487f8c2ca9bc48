"""Map families. Each is one small kernel that fills a grid of walls from a random generator."""

import numpy as np
from numpy.typing import NDArray

from simulator.jit import allocating_kernel, helper, kernel, wide
from simulator.maps.recipe import Style
from simulator.maps.rng import Rng, below, chance, draw

Walls = NDArray[np.bool_]  # (rows, cols)


@helper
def _scatter(walls: Walls, rng: Rng, density: float) -> None:
    threshold = np.uint64(density * 2.0**32)
    for row in range(walls.shape[0]):
        line = walls[row]
        for col in range(0, len(line), 2):  # 32 random bits a cell
            bits = draw(rng)
            line[min(col + 1, len(line) - 1)] = bits >> np.uint64(32) < threshold
            line[col] = bits & np.uint64(0xFFFFFFFF) < threshold


@kernel
def random(walls: Walls, rng: Rng, style: Style) -> None:
    """Each cell is blocked by chance."""
    _scatter(walls, rng, style.density)


@allocating_kernel
def _doors(rows: int, cols: int, rng: Rng, extra: float) -> NDArray[np.bool_]:
    """(rows, cols, 2): is there a way down, and a way right? A depth-first spanning tree, plus extra ways."""
    doors, reached = np.zeros((rows, cols, 2), np.bool_), np.zeros((rows, cols), np.bool_)
    stack = [(below(rng, rows), below(rng, cols))]
    while stack:
        row, col = stack[-1]
        reached[row, col] = True
        options, onward = 0, (row, col)
        for near in ((row + 1, col), (row, col + 1), (row - 1, col), (row, col - 1)):
            if 0 <= near[0] < rows and 0 <= near[1] < cols and not reached[near]:
                options += 1
                if below(rng, options) == 0:
                    onward = near
        if options:
            doors[min(row, onward[0]), min(col, onward[1]), int(row == onward[0])] = True
            stack.append(onward)
        else:
            stack.pop()
    for row, col, side in np.ndindex(rows, cols, 2):
        doors[row, col, side] |= chance(rng) < extra
    return doors


@allocating_kernel
def _lattice(walls: Walls, rng: Rng, span: int, door: int, extra: float) -> None:
    """Square spaces between walls one cell thick, joined by doors. The last spaces take up what is left."""
    pitch = span + 1
    rows, cols = (walls.shape[0] + span) // pitch, (walls.shape[1] + span) // pitch
    doors = _doors(rows, cols, rng, extra)
    walls[:] = False
    walls[span : (rows - 1) * pitch : pitch, :] = True
    walls[:, span : (cols - 1) * pitch : pitch] = True
    for row, col in np.ndindex(rows, cols):
        top, left = row * pitch, col * pitch
        height = span if row < rows - 1 else walls.shape[0] - top
        width = span if col < cols - 1 else walls.shape[1] - left
        if row < rows - 1 and doors[row, col, 0]:
            at = left + below(rng, max(width - door, 0) + 1)
            walls[top + span, at : at + door] = False
        if col < cols - 1 and doors[row, col, 1]:
            at = top + below(rng, max(height - door, 0) + 1)
            walls[at : at + door, left + span] = False


@kernel
def maze(walls: Walls, rng: Rng, style: Style) -> None:
    """Winding corridors with one route between any two, unless loops are asked for."""
    _lattice(walls, rng, style.corridor, style.corridor, style.loops)


@kernel
def rooms(walls: Walls, rng: Rng, style: Style) -> None:
    """Square rooms with one-cell doors in most of their walls."""
    _lattice(walls, rng, style.room or 3 + below(rng, 8), wide(1), style.doors)


@allocating_kernel
def caves(walls: Walls, rng: Rng, style: Style) -> None:
    """Noise, smoothed by taking the majority of each 3x3 block."""
    rows, cols = walls.shape
    _scatter(walls, rng, style.rock)
    before = np.zeros((rows + 2, cols + 2), np.int8)
    for _ in range(4):
        for row, col in np.ndindex(rows, cols):
            before[row + 1, col + 1] = walls[row, col]
        for row, col in np.ndindex(rows, cols):
            rock = 0
            for down, right in np.ndindex(3, 3):
                rock += before[row + down, col + right]
            walls[row, col] = rock >= 5


@kernel
def warehouse(walls: Walls, rng: Rng, style: Style) -> None:
    """Rows of shelves between aisles, with a few fallen boxes."""
    rows, cols = walls.shape
    length, depth, aisle = 4 + below(rng, 9), 1 + below(rng, 2), 1 + below(rng, 2)
    _scatter(walls, rng, 0.02)
    for top in range(1 + below(rng, 2), rows - depth, depth + aisle):
        for left in range(2, cols - 2, length + aisle):
            walls[top : top + depth, left : min(left + length, cols - 2)] = True


@kernel
def traps(walls: Walls, rng: Rng, style: Style) -> None:
    """Open ground with cups: three-sided pockets that catch whoever heads straight for the goal."""
    rows, cols = walls.shape
    walls[:] = False
    for _ in range(1 + rows * cols // 160):
        height, width = 4 + below(rng, 9), 4 + below(rng, 9)
        if height + 2 <= rows and width + 2 <= cols:
            top, left = 1 + below(rng, rows - height - 1), 1 + below(rng, cols - width - 1)
            walls[top - 1 : top + height + 1, left - 1 : left + width + 1] = False
            cup = walls[top : top + height, left : left + width]
            cup[:] = True
            mouth = below(rng, 4)
            cup[int(mouth != 1) : height - (mouth != 3), int(mouth != 0) : width - (mouth != 2)] = False


@kernel
def monotone(walls: Walls, rng: Rng, style: Style, start: NDArray, goal: NDArray) -> None:
    """An exact count of blocks, none on an end. `generate` keeps the maps that right and down can solve."""
    rows, cols = walls.shape
    ends = start[0] * cols + start[1], goal[0] * cols + goal[1]
    blocks, places = round(style.density * walls.size), walls.size - 1 - (ends[0] != ends[1])
    for row, col in np.ndindex(rows, cols):
        walls[row, col] = False
        if row * cols + col not in ends:
            walls[row, col] = below(rng, places) < blocks
            blocks, places = blocks - wide(walls[row, col]), places - 1
