"""The lower side panels that any arena has: training curves, and what to try. They only draw."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import pygame
from pygame import Rect

from fogwalk.window.panels import heading
from fogwalk.window.session import Session
from fogwalk.window.training import Curve, Training
from simulator.drawing.pen import Pen, Point

HINTS_HEIGHT, PLOT_HEIGHT, KEY_HEIGHT = 120, 76, 17  # points


class Panel(NamedTuple):
    draw: Callable[[Pen, Rect], object]
    height: int  # points; the last that is shown takes all that is left


def draw_details(pen: Pen, area: Rect, session: Session, panels: list[Panel]) -> None:
    """As many panels as there is room for, the most pressing first."""
    if training := session.training:
        height = 46 + sum(PLOT_HEIGHT + KEY_HEIGHT * len(curves) for curves in training.charts)
        pressing = training.running or not session.playback.step
        panels.insert(0 if pressing else -1, Panel(partial(_training, training), max(height, 90)))
    while len(panels) > 1 and sum(pen.px(height + 8) for _, height in panels) > area.height + pen.px(8):
        panels.pop()
    top = area.y
    for panel in panels:
        bottom = area.bottom if panel is panels[-1] else top + pen.px(panel.height)
        panel.draw(pen, Rect(area.x, top, area.width, bottom - top))
        top = bottom + pen.px(8)


def body(pen: Pen, panel: Rect) -> Rect:
    return Rect(
        panel.x + pen.px(12), panel.y + pen.px(34), panel.width - pen.px(24), panel.height - pen.px(42)
    )


def hints(title: str, *lines: str) -> Panel:
    def draw(pen: Pen, panel: Rect) -> None:
        heading(pen, panel, title)
        room = body(pen, panel)
        for hint in lines:
            height = pen.paragraph_size(hint, room.width, 12)[1]
            if height > room.height:
                return
            pen.paragraph(hint, room, pen.theme.muted, 12)
            room.y, room.height = room.y + height + pen.px(6), room.height - height - pen.px(6)

    return Panel(draw, HINTS_HEIGHT)


def draw_lines(
    pen: Pen, room: Rect, lines: dict[int, list[Point]], last: float, span: tuple[float, float], style: str
) -> None:
    """Each player's (x, y) points, with x from 0 to `last` and y within `span`, whose ends are so formatted."""
    height = min(room.height, pen.px(220)) - pen.px(16)
    plot, (low, high) = Rect(room.x + pen.px(34), room.y + pen.px(7), room.width - pen.px(40), height), span
    for value, y in ((high, plot.top), (low, plot.bottom)):
        pen.box(Rect(plot.x, y, plot.width, 1), pen.theme.line, 0)
        pen.text(format(value, style), (plot.x - pen.px(5), y), pen.theme.muted, 10.5, anchor="midright")
    for player, line in lines.items():
        points = [
            (plot.x + plot.width * x / last, plot.bottom - height * (y - low) / (high - low)) for x, y in line
        ]
        for here, there in pairwise(points):
            pygame.draw.aaline(pen.surface, pen.theme.player(player), here, there, pen.px(2))
        for point in points[-1:]:
            pen.marker(player, point, 3.5)


def _training(training: Training, pen: Pen, panel: Rect) -> None:
    room, clock = body(pen, panel), f"{training.seconds // 60}:{training.seconds % 60:02}"
    if not training.charts:
        heading(pen, panel, f"Training {training.agent}", clock)
        pen.paragraph("Loading TensorFlow and playing the first episodes…", room, pen.theme.muted, 12)
        return
    title = f"Training {training.agent}" if training.running else training.folder.name
    heading(pen, panel, title, f"{len(training.history)}/{training.rounds} · {clock}")
    keys = sum(pen.px(KEY_HEIGHT) * len(curves) for curves in training.charts)
    room.height = min((room.height - keys) // len(training.charts), pen.px(150))
    first = 0
    for curves in training.charts:
        _chart(pen, room, dict(enumerate(curves, first)), training.rounds)
        room.y, first = room.bottom + pen.px(KEY_HEIGHT) * len(curves), first + len(curves)


def _chart(pen: Pen, room: Rect, curves: dict[int, Curve], rounds: int) -> None:
    """With its key below `room`."""
    values = [value for curve in curves.values() for _, value in curve.points]
    if shares := all(curve.share for curve in curves.values()):
        span = min(max(math.floor(min(values) * 10) / 10, 0), 0.9), 1.0
    else:
        span = min(math.floor(min(values)), 0), max(math.ceil(max(values)), 1)
    lines = {index: curve.points for index, curve in curves.items()}
    draw_lines(pen, room, lines, max(rounds - 1, 1), span, ".0%" if shares else "g")
    for row, (index, curve) in enumerate(curves.items()):
        y = room.bottom + pen.px(KEY_HEIGHT * row + 7)
        pen.marker(index, (room.x + pen.px(5), y), 4)
        pen.text(curve.name, (room.x + pen.px(16), y), pen.theme.muted, 11.5)
        latest = format(curve.points[-1][1], ".1%" if shares else ".1f")
        pen.text(latest, (room.right, y), size=11.5, anchor="midright")
