"""A game's side panels: the scores so far, and how to play. They only draw."""

from functools import partial

import numpy as np
from pygame import Rect

from fogwalk.window.details import Panel, body, draw_lines, hints
from fogwalk.window.games.session import GameSession
from fogwalk.window.panels import heading
from simulator.drawing.pen import Pen, Point

SCORES_HEIGHT = 150  # points


def panels(session: GameSession) -> list[Panel]:
    arena, scores = session.arena, Panel(partial(_scores, session), SCORES_HEIGHT)
    people = [
        (table.bout.names[seat], hands) for table in session.race.live for seat, hands in table.people.items()
    ]
    if not people:
        return [
            scores,
            hints(
                "Try this",
                "Press Race, or the space bar.",
                arena.view.hints[0],
                "To play yourself, choose human under Racers.",
                f"M jumps to the next time that a player {arena.mark}.",
                "N deals the next episode.",
            ),
        ]
    keys = [f"{name} steers with {' or '.join(hands.key_sets)}." for name, hands in people]
    clock = "Space pauses." if session.playback.playing else "Any of those keys sets the game going."
    return [hints("Your move", *keys, clock, *arena.view.hints)._replace(height=230), scores]


def _scores(session: GameSession, pen: Pen, panel: Rect) -> None:
    heading(pen, panel, "Score", "by step")
    arena, lines = session.arena, {}
    for table, bout in enumerate(arena.bouts):
        for seat in range(arena.seats if bout.trace.begun else 0):
            scores = bout.trace["scores"][: session.playback.step + 1, seat]
            changes = np.flatnonzero(np.diff(scores))
            steps = np.unique([0, *changes, *changes + 1, len(scores) - 1])
            points: list[Point] = list(zip(steps.tolist(), scores[steps].tolist(), strict=True))
            lines[table * arena.seats + seat] = points
    reached = [score for points in lines.values() for _, score in points]
    span = min(min(reached, default=0), 0), -(-max(max(reached, default=0), 1) // 10) * 10
    draw_lines(pen, body(pen, panel), lines, arena.game.max_steps, span, "g")
