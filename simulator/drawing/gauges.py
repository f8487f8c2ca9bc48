"""What a player makes of each of its actions: Q-values, and distributions of returns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from simulator.drawing.pen import Pen
from simulator.drawing.theme import Colour, mix

CAPTION, LEAST_ROW, MOST_ROW, MOST_CHART_ROW = 22, 17, 26, 48  # points
_SCALE = "worst to best"


class Gauge(NamedTuple):
    player: int
    title: str
    chosen: int | None
    values: NDArray[np.float32] | None = None  # (actions,)
    chances: NDArray[np.float32] | None = None  # (actions, atoms)
    returns: tuple[float, float] = (0, 0)  # the lowest atom and the highest


def draw_gauge(pen: Pen, area: Rect, actions: Sequence[str], gauge: Gauge) -> None:
    """A row for each action. Bars run from the worst value to the best, since values lie close together."""
    theme, values, chances = pen.theme, gauge.values, gauge.chances
    left = area.x + max(pen.measure(name, 12, bold=True) for name in actions) + pen.px(8)
    right, y = area.right - pen.px(44), area.y + pen.px(CAPTION) // 2
    if chances is None:
        title = pen.text(gauge.title, (area.x, y), theme.muted, 11.5, width=area.width)
        if values is not None and title.right + pen.measure(_SCALE, 10.5) + pen.px(12) < area.right:
            pen.text(_SCALE, (area.right, y), theme.muted, 10.5, anchor="midright")
    else:
        pen.text("Returns", (area.x, y), theme.muted, 11.5)
        pen.text(f"{gauge.returns[0]:g}", (left, y), theme.muted, 10.5)
        pen.text(f"{gauge.returns[1]:g}", (right, y), theme.muted, 10.5, anchor="midright")
        pen.text("mean", (area.right, y), theme.muted, 11.5, anchor="midright")
    top = area.y + pen.px(CAPTION)
    pitch = min((area.bottom - top) // len(actions), pen.px(MOST_ROW if chances is None else MOST_CHART_ROW))
    for action, name in enumerate(actions):
        row, chosen = Rect(left, top + pitch * action, right - left, pitch), action == gauge.chosen
        ink = theme.ink if chosen else theme.muted
        colour = theme.player(gauge.player) if chosen else mix(theme.raised, theme.muted, 0.6)
        pen.text(name, (area.x, row.centery), ink, 12, bold=chosen)
        if values is not None:
            pen.text(f"{values[action]:.3f}"[:6], (area.right, row.centery), ink, 12, anchor="midright")
        if chances is not None:
            _histogram(pen, row.inflate(0, -pen.px(3)), chances[action] / (chances.max() or 1), colour)
        elif values is not None:
            _bar(pen, row, 0.08 + 0.92 * (values[action] - values.min()) / (np.ptp(values) or 1), colour)
        else:
            _bar(pen, row, float(chosen), colour)


def _bar(pen: Pen, row: Rect, share: float, colour: Colour) -> None:
    bar = Rect(row.x, row.centery - pen.px(4), row.width, pen.px(8))
    pen.box(bar, pen.theme.raised, 4)
    bar.width = round(bar.width * share)
    pen.box(bar, colour, 4)


def _histogram(pen: Pen, row: Rect, shares: NDArray[np.float32], colour: Colour) -> None:
    pen.fill(Rect(row.x, row.bottom, row.width, 1), pen.theme.line)
    edges = np.linspace(row.left, row.right, len(shares) + 1).round().astype(int).tolist()
    gap = int(row.width >= 4 * len(shares))
    for atom, height in enumerate((shares * row.height).round().astype(int).tolist()):
        if height > 0:
            width = edges[atom + 1] - edges[atom] - gap
            pen.fill(Rect(edges[atom], row.bottom - height, width, height), colour)
