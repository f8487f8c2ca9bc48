"""The panels around the stage. They only draw."""

import math
import time
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from fogwalk import resources
from fogwalk.window.icons import icon
from fogwalk.window.layout import Layout
from fogwalk.window.playback import Playback
from fogwalk.window.session import Session
from simulator.arena import Standing, Tone, finished, length
from simulator.drawing.pen import Pen, Point
from simulator.drawing.theme import mix

_COLUMNS = (0.5, 0.73, 0.96)  # where the leaderboard's figures end, as shares of its width


@lru_cache(4)
def logo(side: int) -> Surface:
    return pygame.transform.smoothscale(pygame.image.load(resources.ASSETS / "icon.png"), (side, side))


def heading(pen: Pen, panel: Rect, title: str, note: str = "", drop: float = 18) -> None:
    pen.box(panel, pen.theme.panel)
    y, right = panel.y + pen.px(drop), panel.right - pen.px(12)
    if note:
        right = pen.text(note, (right, y), pen.theme.muted, 12, anchor="midright").left - pen.px(8)
    pen.text(title, (panel.x + pen.px(12), y), bold=True, width=right - panel.x - pen.px(12))


def draw_top_bar(pen: Pen, layout: Layout, words: str, tone: Tone, symbol: str) -> None:
    bar = layout.top
    mark = pen.sprite(logo(pen.px(24)), (bar.x + pen.px(2), bar.centery), "midleft")
    if not layout.narrow:
        pen.text("Fogwalk", (mark.right + pen.px(6), bar.centery), size=15, bold=True)
    colour = pen.theme.tone(tone)
    badge = Rect(0, 0, pen.measure(words, 12.5) + pen.px(40), pen.px(26))
    badge.midright = bar.right - 2 * bar.height - pen.px(12), bar.centery
    pen.box(badge, mix(pen.theme.panel, colour, 0.12), 13)
    pen.sprite(icon(symbol, pen.px(14), colour), (badge.x + pen.px(10), badge.centery), "midleft")
    pen.text(words, (badge.x + pen.px(29), badge.centery), colour, 12.5)


def draw_leaderboard(
    pen: Pen, layout: Layout, standings: list[Standing], focus: int | None, at: Point | None
) -> None:
    theme, board = pen.theme, layout.leaderboard
    heading(pen, board, "Standings", drop=21)
    edges = [board.x + round(board.width * share) for share in _COLUMNS]
    names = max((list(standing.figures) for standing in standings), key=len)
    for name, x in zip(names[::-1], edges[::-1], strict=False):
        pen.text(name, (x, board.y + pen.px(47)), theme.muted, 11, anchor="midright")
    for row, standing in zip(layout.rows, standings, strict=True):
        if standing.player == focus or (at and row.collidepoint(at)):
            pen.box(
                row, mix(theme.panel, theme.accent, 0.14) if standing.player == focus else theme.raised, 6
            )
        else:
            pen.box(Rect(row.x + pen.px(6), row.y, row.width - pen.px(12), 1), theme.raised, 0)
        upper, lower = row.centery - pen.px(8), row.centery + pen.px(9)
        colour, left = theme.tone(standing.tone), row.x + pen.px(26)
        right = pen.text(standing.outcome, (edges[-1], upper), colour, 12, anchor="midright").left - pen.px(8)
        pen.marker(standing.player, (row.x + pen.px(13), upper))
        pen.text(standing.name, (left, upper), bold=True, width=right - left)
        if standing.kind:
            pen.text(standing.kind, (left, lower), theme.muted, 10.5)
        if standing.caveat:
            pen.sprite(icon("warning", pen.px(13), theme.warning), (row.x + pen.px(13), lower))
        for value, x in zip(reversed(standing.figures.values()), edges[::-1], strict=False):
            words = "\u2013" if value is None else f"{value:,}"
            pen.text(words, (x, lower), theme.ink if value else theme.muted, 12, anchor="midright")


def draw_transport(pen: Pen, layout: Layout, playback: Playback) -> None:
    """The timeline has a lane for each player, as long as its episode, with a notch at each of its marks."""
    theme, track, arena = pen.theme, layout.track, playback.arena
    pen.box(layout.transport, theme.panel)
    lanes, total, y = arena.lanes(), max(length(arena), 1), track.y - pen.px(11)
    step = pen.text(f"Step {playback.step:,}", (track.x, y), size=12, bold=True)
    of = pen.text(f" of {length(arena):,}{'' if finished(arena) else '+'}", step.midright, theme.muted, 12)
    key = arena.mark
    if any(len(lane.marks) for lane in lanes) and of.right + pen.measure(key, 11) + pen.px(18) < track.right:
        words = pen.text(key, (track.right, y), theme.muted, 11, anchor="midright")
        pen.box(Rect(words.x - pen.px(7), y - pen.px(4), pen.px(1.5), pen.px(8)), theme.ink, 0)
    pitch = min(track.height // len(lanes), pen.px(8))
    head = track.x + round(track.width * playback.time / total)
    columns, height = np.ceil(np.arange(track.width + 1) * total / track.width), pitch - max(pitch // 4, 1)
    notch = pygame.Surface((pen.px(1), max(height * 2 // 3, 2)), 0, pen.surface)
    notch.fill(theme.ink)
    for index, lane in enumerate(lanes):
        top = track.centery - pitch * len(lanes) // 2 + index * pitch
        bar = Rect(track.x, top, track.width, height)
        pen.box(bar, theme.raised, 0)
        bar.width = round(track.width * lane.steps / total)
        pen.box(bar, mix(theme.panel, theme.player(index), 0.45), 0)
        pen.box(Rect(bar.topleft, (min(bar.width, head - bar.x), bar.height)), theme.player(index), 0)
        if not len(lane.marks):
            continue
        firsts = np.searchsorted(lane.marks, columns.astype(lane.marks.dtype))
        pen.surface.fblits([(notch, (track.x + x, bar.y)) for x in np.flatnonzero(np.diff(firsts)).tolist()])
    pen.box(Rect(head - pen.px(2), track.y - pen.px(1), pen.px(4), track.height + pen.px(2)), theme.ink, 2)
    speed, middle = playback.speed, layout.transport.right - pen.px(69)
    if math.isinf(speed):
        pen.text("instant", (middle, layout.transport.centery), size=12, bold=True, anchor="center")
    else:
        centre = layout.transport.centery
        pen.text(
            f"{speed:,.0f}",
            (middle, centre - pen.px(8)),
            size=12,
            bold=True,
            anchor="center",
            width=pen.px(60),
        )
        pen.text("steps/s", (middle, centre + pen.px(9)), theme.muted, 11, anchor="center")


def draw_notices(pen: Pen, stage: Rect, session: Session, waiting_for: str) -> None:
    """Stacked above the foot of the stage."""
    bottom = stage.bottom - pen.px(54)
    notes: list[tuple[str, Tone | None]] = [(waiting_for + "…", None)] * bool(waiting_for)
    if session.desk.notice:
        notes.append((session.desk.notice.text, session.desk.notice.tone))
    for text, tone in notes:
        lead = pen.px(14 if tone == "muted" else 38)
        width, height = pen.paragraph_size(text, min(stage.width - pen.px(120), pen.px(620)))
        words = Rect(0, 0, width, min(height, pen.px(96)))
        box = Rect(0, 0, lead + width + pen.px(14), words.height + pen.px(18))
        box.midbottom = stage.centerx, bottom
        words.midleft, bottom = (box.x + lead, box.centery), box.top - pen.px(6)
        colour, symbol = pen.theme.tone(tone or "muted"), (box.x + pen.px(20), box.centery)
        pen.box(box, pen.theme.raised, 8, colour)
        pen.paragraph(text, words)
        if tone is None:
            _spinner(pen, symbol)
        elif tone != "muted":
            pen.sprite(icon("check" if tone == "good" else "warning", pen.px(16), colour), symbol)


def _spinner(pen: Pen, centre: Point) -> None:
    for dot in range(8):
        colour = mix(pen.theme.accent, pen.theme.raised, (int(time.monotonic() * 10) - dot) % 8 / 9)
        at = pygame.Vector2(centre) + pygame.Vector2(pen.px(6.5), 0).rotate(45 * dot)
        pygame.draw.aacircle(pen.surface, colour, at, 1.6 * pen.scale)


def draw_tip(pen: Pen, text: str, beside: Rect) -> None:
    """Below what it is about, or above that where there is no room."""
    window = pen.surface.get_rect().inflate(-pen.px(8), -pen.px(8))
    width, height = pen.paragraph_size(text, pen.px(380), 12)
    words = Rect(0, 0, width, min(height, pen.px(160)))
    box = words.inflate(pen.px(18), pen.px(10))
    box.midtop = beside.centerx, beside.bottom + pen.px(6)
    if box.bottom > window.bottom:
        box.bottom = beside.top - pen.px(6)
    box.clamp_ip(window)
    words.center = box.center
    pen.box(box, pen.theme.ink, 6)
    pen.paragraph(text, words, pen.theme.page, 12)
