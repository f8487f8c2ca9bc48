"""A game as an arena: a card for each table, all on the same deal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from simulator.archive import Arrays
from simulator.arena import Lane, Standing, Tone, Viewing
from simulator.drawing import cards, gauges
from simulator.drawing.ground import value_colours
from simulator.drawing.legend import Key, draw_legend, legend_height, swatches
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Theme
from simulator.games import load_game
from simulator.games.trace import Trace
from simulator.games.view import Field, Scene, View, load_view

GAUGE_WIDTH, SMALLEST_FIELD = 200, 190  # points; gauges give way before a field gets smaller
_FLOOR_KEY = Key(
    "value of standing there, low to high",
    swatches(lambda theme: [tuple(colour) for colour in value_colours(theme)[::21].tolist()]),
    4,
)


def overlays_of(view: View) -> dict[str, str]:
    """Its own, and those that explain any Q-network."""
    floor = {"floor": "The value of standing elsewhere"} if view.everywhere else {}
    return {**view.overlays, "values": "Networks' Q-values", "returns": "Distributions of returns", **floor}


class Bout:
    """The episode at one table. A network's frames also hold `values.SEAT`, and perhaps `chances.SEAT`."""

    def __init__(self, arena: str, names: Sequence[str]) -> None:
        self.names, self.trace, self._view = list(names), Trace(load_game(arena)), load_view(arena)
        self.marks = [np.zeros(0, np.int32) for _ in names]
        self.returns = [(0.0, 0.0) for _ in names]  # the range of each seat's atoms
        self.floors: dict[int, NDArray[np.float32]] = {}  # a few, by step
        self.fault = ""

    def extend(self, frames: Arrays, finished: bool) -> None:
        self.trace.extend(frames, finished)
        marked = (self._view.marked(self.trace, seat) for seat in range(len(self.names)))
        self.marks = [np.flatnonzero(frames).astype(np.int32) for frames in marked]

    def scores(self, step: int) -> list[int]:
        trace = self.trace
        return trace["scores"][min(step, trace.steps)].tolist() if trace.begun else [0] * len(self.names)

    def over(self, step: int) -> bool:
        return self.trace.finished and step >= self.trace.steps

    @property
    def winner(self) -> int | None:
        scores = self.scores(self.trace.steps)
        return scores.index(max(scores)) if scores.count(max(scores)) == 1 else None


class Card(NamedTuple):
    table: int
    rect: Rect
    field: Field
    gauges: list[Rect]  # one for each seat, or none


@dataclass
class GameArena:
    name: str
    bouts: list[Bout]
    viewing: Viewing
    _laid_out: tuple[object, list[Card]] = field(default_factory=lambda: (None, []))

    def __post_init__(self) -> None:
        self.game, self.view = load_game(self.name), load_view(self.name)
        self.seats, self.mark = len(self.game.seats), self.view.mark

    def dress(self, theme: Theme) -> Theme:
        return self.view.dress(theme)

    def lanes(self) -> list[Lane]:
        return [Lane(b.trace.steps, b.trace.finished, marks) for b in self.bouts for marks in b.marks]

    def standings(self, step: int) -> list[Standing]:
        players = range(len(self.bouts) * self.seats)
        return sorted((self._standing(p, step) for p in players), key=lambda s: -(s.figures["score"] or 0))

    def _standing(self, player: int, step: int) -> Standing:
        bout, seat = self.bouts[player // self.seats], player % self.seats
        trace = bout.trace
        figures = self.view.figures(trace, seat, min(step, trace.steps)) if trace.begun else {}
        tone: Tone
        if not bout.over(step):
            words, tone = "playing" if step else "ready" if trace.begun else "loading", "muted"
        elif bout.fault:
            words, tone = "error", "bad"
        elif self.seats == 1 or bout.winner is None:
            words, tone = "finished" if self.seats == 1 else "draw", "muted"
        else:
            words, tone = ("won", "good") if seat == bout.winner else ("lost", "muted")
        counted: dict[str, int | None] = {**figures, "score": bout.scores(step)[seat]}
        kind = self.game.seats[seat] * (self.seats > 1)
        return Standing(player, bout.names[seat], counted, words, tone, kind, bout.fault)

    def verdict(self, bout: Bout) -> str:
        """Who won a finished game, and how."""
        scores = sorted(bout.scores(bout.trace.steps), reverse=True)
        if bout.winner is None:
            return f"A draw at {scores[0]}"
        how = self.view.ending if bout.trace["terminated"][-1] else "on points"
        return f"{bout.names[bout.winner]} wins {how}, {' to '.join(map(str, scores))}"

    def natural_size(self) -> tuple[int, int]:
        count = len(self.shown_tables())
        columns = count if count <= 3 else math.ceil(math.sqrt(count))
        width = (560, 380, 300)[min(columns, 3) - 1]
        height = round(width * self.view.size[1] / self.view.size[0]) + cards.HEADER + cards.PADDING
        wide, rows = columns * (width + 2 * cards.PADDING + cards.GAP), math.ceil(count / columns)
        return wide - cards.GAP, rows * (height + cards.GAP) + 16

    def shown_tables(self) -> list[int]:
        focus = self.viewing.focus
        return list(range(len(self.bouts))) if focus is None else [focus // self.seats]

    def shows(self, column: str) -> bool:
        """Whether any player in view has these opinions."""
        traces = (self.bouts[table].trace for table in self.shown_tables())
        return any(f"{column}.{seat}" in trace for trace in traces for seat in range(self.seats))

    def _keys(self) -> list[Key]:
        overlays = self.viewing.overlays
        keys = [
            key
            for name, key in self.view.legend.items()
            if name in overlays or name not in self.view.overlays
        ]
        return keys + [_FLOOR_KEY] * ("floor" in overlays and self.shows("values"))

    def covers(self, pen: Pen, area: Rect) -> list[Rect]:
        return [card.rect for card in self.cards(pen, area)]

    def cards(self, pen: Pen, area: Rect) -> list[Card]:
        tables, overlays = self.shown_tables(), self.viewing.overlays
        charts = "returns" in overlays and self.shows("chances")
        gauged = "values" in overlays and self.shows("values")
        room = Rect(area.topleft, (area.width, area.height - legend_height(pen, self._keys(), area.width)))
        room.height -= pen.px(4)
        wanted = tuple(room), pen.scale, tables, gauged, charts
        if self._laid_out[0] != wanted:
            row = gauges.LEAST_ROW + 7 * charts
            best = self._largest(
                pen, room, tables, pen.px(gauges.CAPTION + row * len(self.game.actions)) * gauged
            )
            if best[0].field.rect.width < pen.px(SMALLEST_FIELD):
                best = self._largest(pen, room, tables, 0)
            self._laid_out = wanted, best
        return self._laid_out[1]

    def _largest(self, pen: Pen, room: Rect, tables: list[int], gauge_height: int) -> list[Card]:
        options = [
            [
                self._card(pen, table, rect, gauge_height, beside)
                for table, rect in zip(
                    tables, cards.tiles(room, len(tables), columns, pen.px(cards.GAP)), strict=True
                )
            ]
            for columns in range(1, len(tables) + 1)
            for beside in (False, True)
        ]
        return max(options, key=lambda laid: (bool(laid[0].gauges), laid[0].field.scale))

    def _card(self, pen: Pen, table: int, rect: Rect, gauge_height: int, beside: bool) -> Card:
        area, gap = cards.board_area(rect, pen.scale).inflate(-pen.px(4), -pen.px(4)), pen.px(12)
        width = pen.px(GAUGE_WIDTH)
        fits = area.height >= self.seats * gauge_height if beside else area.width >= self.seats * width * 0.8
        if not (gauge_height and fits):
            return Card(table, rect, self.view.fit(area), [])
        if beside:
            ground = self.view.fit(Rect(area.topleft, (area.width - width - gap, area.height)))
            rest = Rect(
                0, ground.rect.y, min(area.width - ground.rect.width - gap, 2 * width), ground.rect.height
            )
            ground.rect.x = area.centerx - (ground.rect.width + gap + rest.width) // 2
            rest.x, rest.height = ground.rect.right + gap, max(rest.height, self.seats * gauge_height)
            return Card(table, rect, ground, cards.tiles(rest.clamp(area), self.seats, 1, 0))
        ground = self.view.fit(Rect(area.topleft, (area.width, area.height - gauge_height - gap // 2)))
        height = min(area.height - ground.rect.height - gap // 2, 2 * gauge_height)
        ground.rect.y = area.y
        rest = Rect(
            0,
            ground.rect.bottom + gap // 2,
            max(ground.rect.width, min(self.seats * width, area.width)),
            height,
        )
        rest.centerx = area.centerx
        return Card(table, rect, ground, cards.tiles(rest, self.seats, self.seats, 2 * gap))

    def draw(self, pen: Pen, area: Rect, time: float) -> None:
        pen = Pen(pen.surface, self.dress(pen.theme), pen.scale)
        laid_out = self.cards(pen, area)
        for card in laid_out:
            cards.draw_card(pen, card.rect)
            self._draw_table(pen, card, min(time, self.bouts[card.table].trace.steps))
        top = max(card.rect.bottom for card in laid_out) + pen.px(4)
        draw_legend(pen, self._keys(), Rect(area.x + 1, top, area.width, area.bottom - top))

    def _draw_table(self, pen: Pen, card: Card, time: float) -> None:
        bout, first, step = self.bouts[card.table], card.table * self.seats, int(time)
        floor, ground = self._floor(bout, step), card.field.rect
        self.view.paint(pen, card.field, Scene(bout.trace, time, first, self.viewing.overlays), floor)
        self._draw_head(pen, card, step)
        for seat, place in enumerate(card.gauges):
            gauges.draw_gauge(pen, place, self.game.actions, self._gauge(bout, first, seat, step))
        if floor is not None:
            cards.draw_tag(pen, ground, f"value {floor.min():.2f} to {floor.max():.2f}", "muted")
        if bout.fault:
            pen.paragraph(bout.fault, ground.scale_by(0.8, 0.4), pen.theme.bad, centred=True)

    def _draw_head(self, pen: Pen, card: Card, step: int) -> None:
        bout, first = self.bouts[card.table], card.table * self.seats
        head = Rect(card.field.rect.x, card.field.rect.y - pen.px(cards.HEADER + 2), card.field.rect.width, 0)
        if head.width < pen.px(SMALLEST_FIELD) * self.seats:
            head.x, head.width = (
                card.rect.x + pen.px(cards.PADDING),
                card.rect.width - 2 * pen.px(cards.PADDING),
            )
        if self.seats > 1 and bout.over(step) and not bout.fault:
            colour = pen.theme.muted if bout.winner is None else pen.theme.player(first + bout.winner)
            cards.draw_verdict(pen, head, self.verdict(bout), colour)
            return
        for seat, place in enumerate(cards.tiles(head, self.seats, self.seats, pen.px(28))):
            score = f"score {bout.scores(step)[seat]}"
            if self.seats > 1:  # a score stays beside its own name
                needed = pen.measure(bout.names[seat], bold=True) + pen.measure(score, 12) + pen.px(32)
                spare = max(place.width - needed, 0)
                place.x, place.width = place.x + spare * seat // (self.seats - 1), place.width - spare
            cards.draw_title(pen, place, bout.names[seat], [(score, "ink")], first + seat)

    def _floor(self, bout: Bout, step: int) -> NDArray[np.float32] | None:
        nearest = min(bout.floors, key=lambda known: abs(known - step), default=None)
        if (
            nearest is None
            or abs(nearest - step) > self.viewing.slack
            or "floor" not in self.viewing.overlays
        ):
            return None
        return bout.floors[nearest]

    def _gauge(self, bout: Bout, first: int, seat: int, step: int) -> gauges.Gauge:
        trace, whose = bout.trace, f" of {self.game.seats[seat]}" * (self.seats > 1)
        chosen = int(trace["previous"][step + 1, seat]) if step < trace.steps else None
        if f"values.{seat}" not in trace:
            return gauges.Gauge(first + seat, f"Next action{whose}", chosen)
        charted = "returns" in self.viewing.overlays and f"chances.{seat}" in trace
        chances = trace[f"chances.{seat}"][step] if charted else None
        values = trace[f"values.{seat}"][step]
        return gauges.Gauge(first + seat, f"Q-values{whose}", chosen, values, chances, bout.returns[seat])
