"""The grid's side panels: a network's next move, and what to try. They only draw."""

import math
from functools import partial

from pygame import Rect

from fogwalk.window.details import Panel, body, hints
from fogwalk.window.grid.session import GridSession
from fogwalk.window.panels import heading
from simulator.drawing.figures import draw_ring
from simulator.drawing.pen import Pen
from simulator.drawing.theme import mix
from simulator.grid.state import ACTION_NAMES, RUNNING

CHOICE_HEIGHT = 138  # points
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


def panels(session: GridSession) -> list[Panel]:
    choice = [Panel(partial(_choice, session), CHOICE_HEIGHT)] * (session.arena.subject is not None)
    if session.race.person is not None:
        return [*choice, hints("Your move", *_PLAYING_HINTS)]
    all_shown = session.viewing.focus is None
    first = "Press Race, or the space bar." if all_shown else "Esc shows all the racers again."
    return [*choice, hints("Try this", first, *_HINTS)]


def _choice(session: GridSession, pen: Pen, panel: Rect) -> None:
    theme, index, room = pen.theme, session.arena.subject or 0, body(pen, panel)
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
