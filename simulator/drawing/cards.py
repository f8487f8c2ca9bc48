"""Cards, each a title over a board: sharing an area among them, and lettering them."""

import math
from functools import lru_cache

from pygame import Rect

from simulator.arena import Tone
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Colour, mix

HEADER, PADDING, GAP = 32, 9, 8  # points

Box = tuple[int, int, int, int]


def board_area(card: Rect, scale: float) -> Rect:
    header, padding = round(HEADER * scale), round(PADDING * scale)
    return Rect(card.x + padding, card.y + header, card.width - 2 * padding, card.height - header - padding)


def tiles(area: Rect, count: int, columns: int, gap: int) -> list[Rect]:
    """`count` equal rectangles in reading order."""
    rows = math.ceil(count / columns)
    xs = [area.x + round(i * (area.width + gap) / columns) for i in range(columns + 1)]
    ys = [area.y + round(i * (area.height + gap) / rows) for i in range(rows + 1)]
    places = (divmod(i, columns) for i in range(count))
    return [Rect(xs[c], ys[r], xs[c + 1] - xs[c] - gap, ys[r + 1] - ys[r] - gap) for r, c in places]


@lru_cache(32)
def arrange(box: Box, count: int, shape: tuple[int, int], scale: float) -> list[Rect]:
    """The cards that show a map of this shape largest. The first may be larger than the rest."""
    area, gap = Rect(box), round(GAP * scale)
    options = [tiles(area, count, columns, gap) for columns in range(1, count + 1)]
    for share in range(30, 71, 2) if count > 2 else ():
        width, height = area.width * share // 100, area.height * share // 100
        beside = Rect(area.x + width + gap, area.y, area.width - width - gap, area.height)
        below = Rect(area.x, area.y + height + gap, area.width, area.height - height - gap)
        for first, rest in (((width, area.height), beside), ((area.width, height), below)):
            options += [[Rect(area.topleft, first), *tiles(rest, count - 1, n, gap)] for n in range(1, count)]

    for cards in options:  # the last card takes up any place left empty beside it
        cards[-1].width = area.right - cards[-1].x

    def cell(card: Rect) -> float:
        room = board_area(card, scale)
        return max(min(room.width / shape[1], room.height / shape[0]), 0)

    def merit(cards: list[Rect]) -> tuple[bool, bool, float]:
        first, last = cell(cards[0]), min(map(cell, cards[1:] or cards))
        titled = min(card.width for card in cards) >= 150 * scale
        return titled, first >= last * 0.98, first * last**1.7

    return max(options, key=merit)


def draw_card(pen: Pen, card: Rect) -> None:
    for y in (card.top, card.bottom - pen.px(8)):  # behind the round corners
        pen.fill(Rect(card.x, y, card.width, pen.px(8)), pen.theme.page)
    pen.box(card, pen.theme.panel)


def draw_title(
    pen: Pen, head: Rect, name: str, notes: list[tuple[str, str]], player: int | None = None
) -> None:
    """The name on the left and, from the right, as many of the (words, tone) notes as there is room for."""
    y, left, right = head.y + pen.px(15), head.x, head.right
    if player is not None:
        pen.marker(player, (left + pen.px(6), y), 5.5)
        left += pen.px(18)
    left = pen.text(name, (left, y), bold=True, width=right - left).right + pen.px(8)
    for words, tone in notes:
        if pen.measure(words, 12) > right - left:
            words = words.split()[-1] if player is not None and words else ""
        if words and pen.measure(words, 12) <= right - left:
            right = pen.text(words, (right, y), pen.theme.tone(tone), 12, anchor="midright").left - pen.px(10)


def draw_tag(pen: Pen, within: Rect, words: str, tone: Tone) -> None:
    """In the lower left corner, where a route between a grid's usual ends seldom goes."""
    tag = Rect(0, 0, pen.measure(words, 10.5) + pen.px(12), pen.px(17))
    tag.bottomleft = within.x + pen.px(4), within.bottom - pen.px(4)
    pen.box(tag, pen.theme.panel, 6, pen.theme.tone(tone))
    pen.text(words, tag.center, pen.theme.tone(tone), 10.5, anchor="center")


def draw_verdict(pen: Pen, head: Rect, words: str, colour: Colour) -> None:
    """In place of the title, so that it hides nothing of how the game ended."""
    plate = Rect(head.x, head.y + pen.px(4), head.width, pen.px(24))
    pen.box(plate, mix(pen.theme.panel, colour, 0.22), 6, colour)
    pen.text(words, plate.center, bold=True, anchor="center", width=plate.width - pen.px(8))
