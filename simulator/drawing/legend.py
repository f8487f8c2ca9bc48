"""The key under the cards: a sample and a few words for everything that they show."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import Rect

from simulator.drawing.cards import tiles
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Colour, Theme

ROW, SAMPLE, SIZE = 20, 12, 11.5  # points

Sample = Callable[[Pen, Rect], None]
Colours = Callable[[Theme], Sequence[Colour]]


class Key(NamedTuple):
    words: str
    paint: Sample
    squares: int = 1  # the width of its sample


def swatches(colours: Colours) -> Sample:
    def paint(pen: Pen, strip: Rect) -> None:
        pen.fill(strip.inflate(2, 2), pen.theme.line)
        shades = colours(pen.theme)
        for square, shade in zip(tiles(strip, len(shades), len(shades), 0), shades, strict=True):
            pen.fill(square, shade)

    return paint


def line_sample(colours: Colours) -> Sample:
    def paint(pen: Pen, strip: Rect) -> None:
        shades = colours(pen.theme)
        for square, shade in zip(tiles(strip, len(shades), len(shades), pen.px(2)), shades, strict=True):
            pen.fill(square.scale_by(1, 0.25), shade)

    return paint


def _places(pen: Pen, keys: Sequence[Key], width: int) -> list[tuple[int, int]]:
    """The left edge and the row of each entry."""
    places, x, row = [], 0, 0
    for key in keys:
        extent = key.squares * pen.px(SAMPLE) + pen.px(5) + pen.measure(key.words, SIZE)
        if x and x + extent > width:
            x, row = 0, row + 1
        places.append((x, row))
        x += extent + pen.px(14)
    return places


def legend_height(pen: Pen, keys: Sequence[Key], width: int) -> int:
    return max((row + 1 for _, row in _places(pen, keys, width)), default=0) * pen.px(ROW)


def draw_legend(pen: Pen, keys: Sequence[Key], area: Rect) -> None:
    side = pen.px(SAMPLE)
    for key, (left, row) in zip(keys, _places(pen, keys, area.width), strict=True):
        strip = Rect(area.x + left, area.y + row * pen.px(ROW) + pen.px(4), side * key.squares, side)
        key.paint(pen, strip)
        pen.text(key.words, (strip.right + pen.px(5), strip.centery), pen.theme.muted, SIZE)
