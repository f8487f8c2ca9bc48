"""Where each part of the window lies."""

import math
from dataclasses import dataclass

from pygame import Rect

SMALLEST = 1024, 640  # points
CHIPS_A_ROW = 4
NARROW = 1200  # points; a top bar with less spares its words
ROOMY = 1520, 850  # beyond this many points, a larger window shows the same things larger


def scale_for(size: tuple[int, int], density: float = 1) -> float:
    """Pixels to a point, in eighths, for `size` pixels on a desktop that is scaled by `density`."""
    most = min(side / least for side, least in zip(size, SMALLEST, strict=True))
    roomy = min(side / room for side, room in zip(size, ROOMY, strict=True))
    return max(math.floor(min(max(roomy, density), most) * 8) / 8, 1)


@dataclass(frozen=True)
class Layout:
    narrow: bool
    top: Rect
    tools: Rect
    stage: Rect
    transport: Rect
    track: Rect  # the timeline, within the transport
    leaderboard: Rect
    rows: list[Rect]
    overlays: Rect
    details: Rect  # what is left of the side: a network's choice, and training


def lay_out(size: tuple[int, int], scale: float, racers: int, overlays: int, tools: bool) -> Layout:
    def box(x: float, y: float, width: float, height: float) -> Rect:
        left, top = round(x * scale), round(y * scale)
        return Rect(left, top, round((x + width) * scale) - left, round((y + height) * scale) - top)

    width, height = (max(side / scale, least) for side, least in zip(size, SMALLEST, strict=True))
    side = 256 if width < 1300 else 280
    side_x, floor = width - side - 8, height - 68
    row = 38 if height < 760 else 44
    board = 62 + racers * row
    chips, left = 38 + 30 * math.ceil(overlays / CHIPS_A_ROW), 60 if tools else 8
    return Layout(
        narrow=width < NARROW,
        top=box(8, 8, width - 16, 34),
        tools=box(8, 50, 44, floor - 58),
        stage=box(left, 50, side_x - left - 8, floor - 54),
        transport=box(8, floor, side_x - 16, 60),
        track=box(296, floor + 27, side_x - 296 - 150, 24),
        leaderboard=box(side_x, 50, side, board),
        rows=[box(side_x + 6, 106 + index * row, side - 12, row) for index in range(racers)],
        overlays=box(side_x, 58 + board, side, chips),
        details=box(side_x, 66 + board + chips, side, height - 74 - board - chips),
    )
