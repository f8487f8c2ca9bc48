"""Open ground, and the paths that players leave on it."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from simulator.drawing.pen import Pen, Point
from simulator.drawing.theme import Colour, Theme, mix

_LEVELS = 64


@cache
def value_colours(theme: Theme) -> NDArray[np.uint8]:
    """(levels, 3) from the lowest value to the highest."""
    return np.array([mix(theme.floor, theme.value, n / (_LEVELS - 1)) for n in range(_LEVELS)], np.uint8)


def draw_ground(pen: Pen, rect: Rect, values: NDArray[np.float32] | None = None) -> None:
    """Walled, and tinted from the lowest of (rows, cols) values to the highest."""
    pen.fill_around(rect.inflate(2 * pen.px(2), 2 * pen.px(2)), pen.theme.wall, [rect])
    if values is None:
        pen.fill(rect, pen.theme.floor)
        return
    levels = np.nan_to_num((values - values.min()) / (np.ptp(values) or 1) * (_LEVELS - 1)).astype(np.intp)
    small = pygame.Surface(values.shape[::-1], depth=32)
    pygame.surfarray.blit_array(small, value_colours(pen.theme)[levels.T])
    pen.surface.blit(pygame.transform.smoothscale(small, rect.size), rect)


def draw_wake(pen: Pen, points: Sequence[Point], colour: Colour) -> None:
    """A path that fades towards its first point."""
    for index, (here, there) in enumerate(pairwise(points), 1):
        if here != there:
            shade = mix(pen.theme.floor, colour, 0.15 + 0.7 * index / len(points))
            pygame.draw.aaline(pen.surface, shade, here, there, pen.px(2))
