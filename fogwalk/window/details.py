"""The lower side panels: training curves, a network's next move, and what to try. They only draw."""

import math
from itertools import pairwise

import pygame
from pygame import Rect

from fogwalk.window.panels import heading
from fogwalk.window.session import Session
from fogwalk.window.training import CURVES, Training
from simulator.drawing.figures import draw_ring
from simulator.drawing.pen import Pen
from simulator.drawing.theme import mix
from simulator.grid.state import ACTION_NAMES, RUNNING

CHOICE_HEIGHT, TRAINING_HEIGHT, HINTS_HEIGHT = 138, 176, 120  # points
_CURVE_NAMES = ("accuracy, training", "accuracy, validation", "grids solved")
_HINTS = (
    "Draw on the true grid; the right button erases.",
    "Drag S or G to move the ends.",
    "Click a racer to enlarge it; scroll to zoom.",
    "D jumps to a network's next move that is unlike its teacher's.",
    "Drop a maze file or picture here.",
)
_PLAYING_HINTS = (
    "Reach G with the arrow keys.",
    "The others step when you do; a bump costs a turn.",
    "The true grid is hidden until you arrive. Esc gives up.",
)


def draw_details(pen: Pen, area: Rect, session: Session) -> None:
    """As many panels as there is room for, the most pressing first."""
    panels = [(_hints, HINTS_HEIGHT)]
    if session.arena.subject is not None:
        panels.insert(0, (_choice, CHOICE_HEIGHT))
    if session.training:
        panels.insert(
            0 if session.training.running or not session.playback.step else -1, (_training, TRAINING_HEIGHT)
        )
    while len(panels) > 1 and sum(pen.px(height + 8) for _, height in panels) > area.height + pen.px(8):
        panels.pop()
    top = area.y
    for draw, height in panels:
        bottom = area.bottom if draw is panels[-1][0] else top + pen.px(height)
        draw(pen, Rect(area.x, top, area.width, bottom - top), session)
        top = bottom + pen.px(8)


def _body(pen: Pen, panel: Rect) -> Rect:
    return Rect(
        panel.x + pen.px(12), panel.y + pen.px(34), panel.width - pen.px(24), panel.height - pen.px(42)
    )


def _hints(pen: Pen, panel: Rect, session: Session) -> None:
    playing = session.race.person is not None
    heading(pen, panel, "Your move" if playing else "Try this")
    room = _body(pen, panel)
    first = (
        "Press Race, or the space bar."
        if session.viewing.focus is None
        else "Esc shows all the racers again."
    )
    for hint in _PLAYING_HINTS if playing else (first, *_HINTS):
        height = pen.paragraph_size(hint, room.width, 12)[1]
        if height > room.height:
            return
        pen.paragraph(hint, room, pen.theme.muted, 12)
        room.y, room.height = room.y + height + pen.px(6), room.height - height - pen.px(6)


def _choice(pen: Pen, panel: Rect, session: Session) -> None:
    theme, index, room = pen.theme, session.arena.subject or 0, _body(pen, panel)
    player = session.arena.players[index]
    heading(pen, panel, f"Next move of {player.name}")
    if player.outcome(session.playback.step) != RUNNING:
        pen.paragraph("Its episode is over. Step back to see how it chose.", room, theme.muted, 12)
        return
    step, why = player.explanation(session.playback.step, session.viewing.slack)
    chosen, advice = player.trace.choice(step)
    for action, name in enumerate(ACTION_NAMES):
        y = room.y + pen.px(9 + 19 * action)
        pen.text(name, (room.x, y), theme.ink if action == chosen else theme.muted, 12, bold=action == chosen)
        bar = Rect(room.x + pen.px(62), y - pen.px(4), room.width - pen.px(104), pen.px(8))
        pen.box(bar, theme.raised, 4)
        if action == advice:
            draw_ring(pen, (room.x + pen.px(49), y), pen.px(5))
        if why.probabilities is not None:
            share = min(max(float(why.probabilities[action]), 0), 1)
            bar.width = round(bar.width * share) if math.isfinite(share) else 0
            pen.box(bar, theme.player(index) if action == chosen else mix(theme.raised, theme.muted, 0.6), 4)
            pen.text(f"{share:.0%}", (room.right, y), theme.muted, 12, anchor="midright")
    y = room.y + pen.px(87)
    draw_ring(pen, (room.x + pen.px(5), y), pen.px(5))
    words = f"what {player.teacher} would do"
    pen.text(words, (room.x + pen.px(16), y), theme.muted, 11.5, width=room.width - pen.px(16))


def _training(pen: Pen, panel: Rect, session: Session) -> None:
    training, room = session.training, _body(pen, panel)
    if training is None:
        return
    clock = f"{training.seconds // 60}:{training.seconds % 60:02}"
    if not training.history:
        heading(pen, panel, f"Training {training.agent}", clock)
        pen.paragraph("Loading TensorFlow and playing the first grids…", room, pen.theme.muted, 12)
        return
    rounds = max((row["rounds"] for row in training.history if row["rounds"] >= 1), default=1)
    title = f"Training {training.agent}" if training.running else training.folder.name
    heading(pen, panel, title, f"{len(training.history)}/{rounds:.0f} · {clock}")
    room.height = min(room.height, pen.px(220))
    _curves(pen, room, training, max(rounds, len(training.history)))


def _curves(pen: Pen, room: Rect, training: Training, rounds: float) -> None:
    theme = pen.theme
    plot = Rect(room.x + pen.px(34), room.y + pen.px(6), room.width - pen.px(40), room.height - pen.px(66))
    values = [row[key] for row in training.history for key in CURVES if math.isfinite(row[key])]
    low = min(max(math.floor(min(values, default=0) * 10) / 10, 0), 0.9)
    for share, y in ((1, plot.top), (low, plot.bottom)):
        pen.box(Rect(plot.x, y, plot.width, 1), theme.line, 0)
        pen.text(f"{share:.0%}", (plot.x - pen.px(5), y), theme.muted, 10.5, anchor="midright")
    for index, (key, name) in enumerate(zip(CURVES, _CURVE_NAMES, strict=True)):
        known = [(at, row[key]) for at, row in enumerate(training.history) if math.isfinite(row[key])]
        points = [
            (
                plot.x + plot.width * at / max(rounds - 1, 1),
                plot.bottom - plot.height * (value - low) / (1 - low),
            )
            for at, value in known
        ]
        for here, there in pairwise(points):
            pygame.draw.aaline(pen.surface, theme.player(index), here, there, pen.px(2))
        for point in points:
            pen.marker(index, point, 3)
        y = plot.bottom + pen.px(19 + 17 * index)
        pen.marker(index, (room.x + pen.px(5), y), 4)
        pen.text(name, (room.x + pen.px(16), y), theme.muted, 11.5)
        if known:
            pen.text(f"{known[-1][1]:.1%}", (room.right, y), size=11.5, anchor="midright")
