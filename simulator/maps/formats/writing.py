"""Saving a map, in the format that the file's suffix names."""

from io import BytesIO
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.files import write_bytes
from simulator.maps.formats.source import naming
from simulator.maps.formats.symbols import BOTH_ENDS, Codes
from simulator.maps.gridmap import GridMap

PALETTE = (255, 255, 255), (0, 0, 0), (20, 27, 223), (20, 222, 40)  # floor, wall, start, goal
PICTURE_SIDE, MAX_CELL_PIXELS = 1024, 16


def _paint(grid: GridMap, symbols: bytes) -> Codes:
    """`symbols` stand for floor, wall, start, goal, and a cell that is both ends."""
    floor, wall, start, goal, both = symbols
    codes = np.where(grid.walls, np.uint8(wall), np.uint8(floor))
    codes[grid.goal] = goal
    codes[grid.start] = both if grid.start == grid.goal else start
    return codes


def _lines(codes: Codes) -> bytes:
    return np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def _text(grid: GridMap) -> bytes:
    """Floor is a dot, since editors strip spaces."""
    return _lines(_paint(grid, f".#SG{BOTH_ENDS}".encode()))


def _moving_ai(grid: GridMap) -> bytes:
    rows, cols = grid.shape
    return f"type octile\nheight {rows}\nwidth {cols}\nmap\n".encode() + _lines(_paint(grid, b".@..."))


def _csv(grid: GridMap) -> bytes:
    table = np.full((grid.shape[0], 2 * grid.shape[1] - 1), ord(","), np.uint8)
    table[:, ::2] = _paint(grid, f"01SG{BOTH_ENDS}".encode())
    return _lines(table)


def _png(grid: GridMap) -> bytes:
    from PIL import Image, PngImagePlugin

    scale = min(MAX_CELL_PIXELS, max(1, PICTURE_SIDE // max(grid.shape)))
    image = Image.fromarray(_paint(grid, bytes([0, 1, 2, 3, 2])).repeat(scale, axis=0).repeat(scale, axis=1))
    image.putpalette([level for colour in PALETTE for level in colour])
    # The pixels cannot show the size of every map's cells, nor a goal under the start.
    note = PngImagePlugin.PngInfo()
    both = " goal=start" if grid.start == grid.goal else ""
    note.add_text("fogwalk", "cells={}x{} pixels={}x{}".format(*grid.shape, image.height, image.width) + both)
    data = BytesIO()
    image.save(data, "PNG", pnginfo=note)
    return data.getvalue()


ENCODERS = {".txt": _text, ".map": _moving_ai, ".png": _png, ".csv": _csv}
WRITE_SUFFIXES = tuple(ENCODERS)


def write_map(grid: GridMap, path: Path) -> None:
    """Save `grid`, whole or not at all. Every format but `.map` keeps the ends."""
    with naming(path):
        encode = ENCODERS.get(path.suffix.lower())
        if encode is None:
            raise InputError(f"a map cannot be saved under this name. End it in {', '.join(WRITE_SUFFIXES)}.")
        write_bytes(path, encode(grid))
