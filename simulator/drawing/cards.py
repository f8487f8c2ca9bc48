"""Sharing an area among cards, each a title over a board."""

import math
from functools import lru_cache

from pygame import Rect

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
