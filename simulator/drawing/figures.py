"""What stands on a board: the ends, the players and a network's arrows."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import pygame
from pygame import Rect, Surface, Vector2

from simulator.drawing.camera import Viewport
from simulator.drawing.pen import Pen, Point, marker
from simulator.drawing.theme import Colour, Theme
from simulator.grid.trace import HEADINGS
from simulator.maps.gridmap import GridMap


@lru_cache(64)
def end_badge(letter: str, side: int, theme: Theme) -> Surface:
    """S on a pale badge, G on a green one."""
    pen = Pen(Surface((side, side), pygame.SRCALPHA), theme)
    pen.box(pen.surface.get_rect(), theme.good if letter == "G" else theme.ink, side / 4)
    pen.text(letter, (side // 2, side // 2), theme.panel, side * 0.72, bold=True, anchor="center")
    return pen.surface


def draw_ends(pen: Pen, view: Viewport, grid: GridMap) -> None:
    side = min(max(round(view.scale * 0.9), pen.px(13)), pen.px(72))
    for letter, cell in (("S", grid.start), ("G", grid.goal)):
        if view.shows(*cell):
            pen.sprite(end_badge(letter, side, pen.theme), view.centre(*cell))


def marker_radius(pen: Pen, view: Viewport, players: int = 1) -> int:
    """Small enough for all the players to share a large cell, and large enough to be seen on a small one."""
    least = min(max(max(view.rect.size) / 64, pen.px(5.5)), pen.px(8))
    return min(round(max(view.scale * 0.36 / math.sqrt(players), least)), pen.px(22))


def spread(points: Sequence[Point], gap: float, bounds: Rect) -> list[Point]:
    """The points, each moved as little as will keep it `gap` from all the others."""
    # Each leans its own way, so that players on one cell always part in the same order.
    places = [Vector2(p) + Vector2(0.3, 0).rotate(360 * i / len(points) - 45) for i, p in enumerate(points)]
    for _ in range(200):
        crowded = [(a, b, b - a) for a, b in combinations(places, 2) if a.distance_to(b) < gap]
        if not crowded:
            break
        for a, b, apart in crowded:
            push = (apart.normalize() if apart else Vector2(0.8, 0.6)) * (gap * 1.04 - apart.length()) / 4
            a -= push
            b += push
    # One that has been pushed over the edge steps back in, and takes along those that it would cover.
    for place in places:
        inside = Vector2(
            min(max(place.x, bounds.left), bounds.right), min(max(place.y, bounds.top), bounds.bottom)
        )
        if shift := inside - place:
            for other in _company(place, places, gap + shift.length()):
                other += shift
    return [(place.x, place.y) for place in places]


def _company(member: Vector2, places: list[Vector2], reach: float) -> list[Vector2]:
    """The places that are linked to `member` by gaps shorter than `reach`."""
    company, others = [member], [place for place in places if place is not member]
    for place in company:
        company += [other for other in others if place.distance_to(other) < reach]
        others = [other for other in others if place.distance_to(other) >= reach]
    return company


def draw_players(pen: Pen, view: Viewport, places: dict[int, Point]) -> None:
    """`places` holds each player's (row, col). None hides another."""
    shown = {player: view.centre(*place) for player, place in places.items() if view.shows(*place)}
    radius = marker_radius(pen, view, len(places))
    overhang = min(pen.px(6) - radius, 0) if len(places) > 1 else 0  # keep off the title
    points = spread(list(shown.values()), 2.2 * radius + 1, view.rect.inflate(2 * overhang, 2 * overhang))
    for player, point in zip(shown, points, strict=True):
        pen.sprite(marker(player, radius, pen.theme), point)


def draw_arrow(pen: Pen, tail: Point, action: int, length: float, width: float, colour: Colour) -> None:
    along = Vector2(HEADINGS[action][::-1])
    side, base = along.rotate(90) * width / 2, Vector2(tail)
    neck = base + along * max(length - 1.5 * width, 0)
    outline = [base + side, neck + side, neck + side * 2.4, base + along * length]
    outline += [neck - side * 2.4, neck - side, base - side]
    pygame.draw.polygon(pen.surface, colour, outline)
    pygame.draw.aalines(pen.surface, pen.theme.panel, True, outline)


def draw_choices(pen: Pen, view: Viewport, place: Point, shares: Sequence[float], advice: int) -> None:
    """An arrow for each action, as long as it is likely, and a ring where the teacher would go instead."""
    centre, clear = Vector2(view.centre(*place)), marker_radius(pen, view) + 2
    longest = min(max(view.scale * 1.1, pen.px(22)), pen.px(70))
    for action, share in enumerate(shares):
        if share >= 0.01:
            size = longest * (0.25 + 0.75 * min(share, 1))
            tail = centre + Vector2(HEADINGS[action][::-1]) * clear
            draw_arrow(pen, (tail.x, tail.y), action, size, math.sqrt(size * longest) / 4.5, pen.theme.ink)
    if advice >= 0:
        at = centre + Vector2(HEADINGS[advice][::-1]) * max(view.scale, clear * 2)
        draw_ring(pen, (at.x, at.y), max(view.scale * 0.36, pen.px(5)))


def draw_ring(pen: Pen, at: Point, radius: float) -> None:
    pygame.draw.aacircle(pen.surface, pen.theme.good, at, radius, max(pen.px(2), round(radius / 4)))


def outline(pen: Pen, view: Viewport, cell: tuple[int, int], colour: Colour) -> None:
    if view.shows(*cell):
        pygame.draw.rect(pen.surface, colour, view.square(cell, 3).inflate(4, 4), pen.px(1.6), 2)
