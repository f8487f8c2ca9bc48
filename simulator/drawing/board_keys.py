"""The grid's entries in the legend."""

from collections.abc import Collection
from functools import partial

from pygame import Rect

from simulator.drawing import board
from simulator.drawing.figures import draw_arrow, draw_ring
from simulator.drawing.legend import Key, swatches
from simulator.drawing.pen import Pen
from simulator.grid import trace

# name: the words, and the palette codes of the samples that stand before them
_KEYS: dict[str, tuple[str, tuple[int, ...]]] = {
    "unknown": ("unknown", (trace.HIDDEN,)),
    "undiscovered": ("undiscovered floor, wall", (trace.HIDDEN, board.HIDDEN_WALL)),
    "seen": ("seen floor, wall", (trace.SEEN_FREE, trace.SEEN_WALL)),
    "inferred": ("inferred floor, wall", (trace.INFERRED_FREE, trace.INFERRED_WALL)),
    "bumped": ("bumped", (trace.BUMPED_WALL,)),
    "visits": ("1 to 10+ visits", tuple(range(board.HEAT, board.SHADE))),
    "trail": ("trail", (trace.SEEN_FREE,)),
    "plan": ("plan", (trace.HIDDEN,)),
    "expanded": ("expanded by A*", (board.EXPANDED_FOG,)),
    "counts": ("walls among 8 neighbours", (trace.SEEN_FREE,)),
    "arrows": ("longer is likelier", (trace.SEEN_FREE,)),
    "advice": ("teacher's move", (trace.SEEN_FREE,)),
    "forecast": ("wall unlikely to likely", tuple(board.FORECAST + board.SHADES * n // 2 for n in range(3))),
    "value": ("value, low to high", tuple(board.VALUE + board.SHADES * n // 3 for n in range(4))),
    "input": ("input, low to high", tuple(range(board.SHADE, board.SHADE + board.SHADES + 1, 8))),
}


def board_keys(names: Collection[str]) -> list[Key]:
    return [
        Key(words, partial(_paint, name), len(codes))
        for name, (words, codes) in _KEYS.items()
        if name in names
    ]


def _paint(name: str, pen: Pen, strip: Rect) -> None:
    codes = _KEYS[name][1]
    swatches(lambda theme: [board.palette(theme)[code] for code in codes])(pen, strip)
    for index, code in enumerate(codes):
        _decorate(pen, name, code, Rect(strip.x + index * strip.height, strip.y, strip.height, strip.height))


def _decorate(pen: Pen, name: str, code: int, sample: Rect) -> None:
    theme, dot = pen.theme, sample.scale_by(0.3)
    if name == "inferred":
        pen.box(dot, theme.inferred_wall if code == trace.INFERRED_FREE else theme.inferred_floor, 0)
    elif name == "bumped":
        pen.sprite(board.cross(sample.width, theme), sample.center)
    elif name == "trail":
        pen.box(sample.scale_by(1, 0.25), theme.player(0), 0)
    elif name == "plan":
        for way in (-1, 1):
            pen.box(dot.move(way * sample.width // 4, 0), theme.player(0), 0)
    elif name == "counts":
        pen.sprite(board.numeral("3", sample.height - 1, theme.inferred_wall), sample.center)
    elif name == "arrows":
        draw_arrow(pen, sample.midleft, 2, sample.width, sample.width / 3, theme.ink)
    elif name == "advice":
        draw_ring(pen, sample.center, sample.width * 0.42)
