"""Icons, as strokes and filled shapes on a square of 24 units."""

import math
from functools import lru_cache

import pygame
from pygame import Surface

from simulator.drawing.pen import Point, smooth, stroke
from simulator.drawing.theme import Colour


def _arc(x: float, y: float, radius: float, first: float = 0, last: float = 360) -> str:
    angles = (math.radians(first + (last - first) * i / 20) for i in range(21))
    return " ".join(f"{x + radius * math.cos(a):.2f},{y + radius * math.sin(a):.2f}" for a in angles)


def _dot(x: float, y: float) -> str:
    return f"*{_arc(x, y, 0.6)}"


_LENS = f"{_arc(10.5, 10.5, 6.5)}; 15.5,15.5 20.5,20.5; 7.5,10.5 13.5,10.5"

# Paths are parted by semicolons; a star fills one.
_ICONS = {
    "brush": "4,20 5,15 16,4 20,8 9,19 4,20; 13.5,6.5 17.5,10.5",
    "line": f"5,19 19,5; *{_arc(5, 19, 1.4)}; *{_arc(19, 5, 1.4)}",
    "rectangle": "4,6 20,6 20,18 4,18 4,6",
    "fill": f"8,3 17,12 10,19 3,12 10,5; *4,13 16,13 10,19; *{_arc(20, 18, 1.2)}",
    "eraser": "9,20 3.5,14.5 14,4 21,11 12,20 9,20 20,20; 8,10 15,17",
    "pan": "12,3 12,21; 3,12 21,12; 9.5,5.5 12,3 14.5,5.5; 9.5,18.5 12,21 14.5,18.5;"
    "5.5,9.5 3,12 5.5,14.5; 18.5,9.5 21,12 18.5,14.5",
    "undo": f"8,5 4,9 8,13; 4,9 {_arc(14.5, 14, 5, -90, 90)} 9,19",
    "redo": f"16,5 20,9 16,13; 20,9 {_arc(9.5, 14, 5, -90, -270)} 15,19",
    "clear": "4,7 20,7; 9,7 9,4 15,4 15,7; 6,7 7,20 17,20 18,7; 10,11 10,16; 14,11 14,16",
    "zoom_in": f"{_LENS}; 10.5,7.5 10.5,13.5",
    "zoom_out": _LENS,
    "fit": "4,9 4,4 9,4; 15,4 20,4 20,9; 20,15 20,20 15,20; 9,20 4,20 4,15",
    "new": f"4,4 20,4 20,20 4,20 4,4; {_dot(8.5, 8.5)}; {_dot(12, 12)}; {_dot(15.5, 15.5)}",
    "generate": f"4,7 20,7; 4,17 20,17; *{_arc(9, 7, 2)}; *{_arc(15, 17, 2)}",
    "gallery": "4,4 10,4 10,10 4,10 4,4; 14,4 20,4 20,10 14,10 14,4; 4,14 10,14 10,20 4,20 4,14;"
    "14,14 20,14 20,20 14,20 14,14",
    "open": "3,19 3,5 9,5 11,8 21,8 21,19 3,19",
    "file": "6,3 14,3 19,8 19,21 6,21 6,3; 14,3 14,8 19,8",
    "up": "12,20 12,5; 6,11 12,5 18,11",
    "save": "12,4 12,15; 7.5,10.5 12,15 16.5,10.5; 4,16 4,20 20,20 20,16",
    "picture": f"3,5 21,5 21,19 3,19 3,5; 3,17 9,11 14,16 17,13 21,17; {_dot(16, 9)}",
    "gif": "3,5 21,5 21,19 3,19 3,5; *10.5,9.5 14.5,12 10.5,14.5",
    "play": "*7,5 19,12 7,19",
    "pause": "*7,5 9,5 9,19 7,19; *15,5 17,5 17,19 15,19",
    "stop": "*7,7 17,7 17,17 7,17",
    "restart": "6,6 6,18; *18,6 10,12 18,18",
    "back": "15,6 9,12 15,18",
    "previous": "20,12 5,12; 11,6 5,12 11,18",
    "forward": "9,6 15,12 9,18",
    "mark": "12,21 12,13 5,6; 12,13 19,6; 5,10.5 5,6 9.5,6; 19,10.5 19,6 14.5,6",
    "slower": "6,12 18,12",
    "faster": "6,12 18,12; 12,6 12,18",
    "train": "4,4 4,20 20,20; 8,16 11,10 15,9 20,6",
    "theme": f"{_arc(12, 12, 8)}; *{_arc(12, 12, 8, -90, 90)}",
    "help": f"{_arc(12, 8.5, 4.2, 180, 410)} 12,13.5 12,15; {_dot(12, 19.5)}",
    "close": "6,6 18,18; 18,6 6,18",
    "check": "5,12.5 10,17.5 19,7",
    "warning": f"12,4 21,20 3,20 12,4; 12,10 12,13.5; {_dot(12, 17)}",
}


@lru_cache(512)
def icon(name: str, side: int, colour: Colour) -> Surface:
    def paint(surface: Surface, size: float) -> None:
        for path in _ICONS[name].split(";"):
            pairs = (pair.split(",") for pair in path.strip(" *").split())
            points: list[Point] = [(float(x) * size / 24, float(y) * size / 24) for x, y in pairs]
            if "*" in path:
                pygame.draw.polygon(surface, colour, points)
                points.append(points[0])
            stroke(surface, colour, points, size / 12)

    return smooth(side, colour, paint)
