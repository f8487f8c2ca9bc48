"""The key under the boards: a sample and a few words for everything that they show."""

from collections.abc import Collection

from pygame import Rect

from simulator.drawing import board
from simulator.drawing.figures import draw_arrow, draw_ring
from simulator.drawing.pen import Pen
from simulator.grid import trace

ROW, SAMPLE, SIZE = 20, 12, 11.5  # points

# name: the words, and the palette codes of the samples that stand before them
KEYS: dict[str, tuple[str, tuple[int, ...]]] = {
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
    "input": ("input, low to high", tuple(range(board.SHADE, board.SHADE + board.SHADES + 1, 8))),
}


def _places(pen: Pen, names: Collection[str], width: int) -> dict[str, tuple[int, int]]:
    """The left edge and the row of each entry."""
    places, x, row = {}, 0, 0
    for name, (words, codes) in KEYS.items():
        if name in names:
            extent = len(codes) * pen.px(SAMPLE) + pen.px(5) + pen.measure(words, SIZE)
            if x and x + extent > width:
                x, row = 0, row + 1
            places[name] = x, row
            x += extent + pen.px(14)
    return places


def legend_height(pen: Pen, names: Collection[str], width: int) -> int:
    return (max(row for _, row in _places(pen, names, width).values()) + 1) * pen.px(ROW)


def draw_legend(pen: Pen, names: Collection[str], area: Rect) -> None:
    side, colours = pen.px(SAMPLE), board.palette(pen.theme)
    for name, (left, row) in _places(pen, names, area.width).items():
        words, codes = KEYS[name]
        strip = Rect(area.x + left, area.y + row * pen.px(ROW) + pen.px(4), side * len(codes), side)
        pen.box(strip.inflate(2, 2), pen.theme.line, 0)
        for index, code in enumerate(codes):
            sample = Rect(strip.x + index * side, strip.y, side, side)
            pen.box(sample, colours[code], 0)
            _decorate(pen, name, code, sample)
        pen.text(words, (strip.right + pen.px(5), strip.centery), pen.theme.muted, SIZE)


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
