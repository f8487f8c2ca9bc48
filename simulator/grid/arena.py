"""The fog grid as an arena: the true grid beside each player's discovered one."""

import math
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from pygame import Rect

from simulator.arena import Lane, Standing, Tone, Viewing
from simulator.drawing import cards, figures
from simulator.drawing.board import Board, Terrain
from simulator.drawing.board_keys import board_keys
from simulator.drawing.camera import Camera, Viewport
from simulator.drawing.discovered import describe_cell, draw_discovered, draw_proof, trail_width
from simulator.drawing.inputs import draw_inputs
from simulator.drawing.legend import Key, draw_legend, legend_height
from simulator.drawing.pen import Pen, Point
from simulator.drawing.theme import Theme
from simulator.grid.agent import Explanation
from simulator.grid.state import ERROR, OUTCOME_NAMES, RUNNING, SOLVED, UNREACHABLE, Sensor
from simulator.grid.trace import HEADINGS, NOT_GIVEN, Trace
from simulator.maps.gridmap import Cell, GridMap

OUTSIDE_TRAINING = "outside training"
TRUTH, INPUTS = -1, -2  # the cards that belong to no player

_TONES: dict[int, Tone] = {RUNNING: "muted", SOLVED: "good", UNREACHABLE: "warning"}


@dataclass
class Player:
    name: str
    trace: Trace
    teacher: str | None = None
    network: bool = False
    hybrid: bool = False
    valued: bool = False  # it has explained itself with a layer of values
    outside_training: bool = False
    explanations: dict[int, Explanation] = field(default_factory=dict)  # a few, by step

    def outcome(self, step: int) -> int:
        return self.trace.outcome if step >= self.trace.steps else RUNNING

    def place(self, time: float) -> Point:
        """(row, col) on the way from one step to the next. A bump is a lunge at the wall and back."""
        step, share = int(time), time % 1
        (row, col), (action, _) = self.trace.cell(step), self.trace.choice(step)
        if action == NOT_GIVEN:
            return row, col
        if self.trace.cell(step + 1) == (row, col):
            share = 0.35 * math.sin(math.pi * share)
        return row + HEADINGS[action][0] * share, col + HEADINGS[action][1] * share

    def explanation(self, step: int, slack: int = 0) -> tuple[int, Explanation]:
        """The explanation nearest to `step` and its own step, or an empty one if none is within `slack`."""
        nearest = min(self.explanations, key=lambda known: abs(known - step), default=None)
        if nearest is None or abs(nearest - step) > slack or self.outcome(step) != RUNNING:
            return step, Explanation()
        return nearest, self.explanations[nearest]


@dataclass
class GridViewing(Viewing):
    overlays: set[str] = field(default_factory=lambda: {"visits", "trail"})
    camera: Camera = field(default_factory=Camera)
    studied: int | None = None  # the network whose choice was last looked into
    truth: bool = True  # whether the true grid is shown
    hover: tuple[int, Cell] | None = None  # a card and a cell on it


class Card(NamedTuple):
    owner: int  # a player, TRUTH or INPUTS
    rect: Rect
    view: Viewport


class GridArena:
    mark = "unlike its teacher"

    def __init__(self, grid: GridMap, players: list[Player], viewing: GridViewing | None = None) -> None:
        self.grid, self.players, self.viewing = grid, players, viewing or GridViewing()
        self._terrain = Terrain(grid)
        self._fresh: set[int] = set()  # the cards that the last frame painted

    def dress(self, theme: Theme) -> Theme:
        return theme

    def lanes(self) -> list[Lane]:
        return [Lane(p.trace.steps, p.trace.finished, p.trace.disagreements) for p in self.players]

    def standings(self, step: int) -> list[Standing]:
        """Those who have arrived, the soonest first; then those on their way; then the rest."""

        def rank(index: int) -> tuple[int, int]:
            player = self.players[index]
            return (
                (0, player.trace.steps) if player.outcome(step) == SOLVED else (1, player.outcome(step) > 0)
            )

        return [self._standing(index, step) for index in sorted(range(len(self.players)), key=rank)]

    def _standing(self, index: int, step: int) -> Standing:
        player = self.players[index]
        trace, outcome = player.trace, player.outcome(step)
        bumps, replans = trace.bumps(step), trace.replans(step)
        counted = {
            "moves": min(step, trace.steps) - bumps,
            "bumps": bumps,
            "replans": None if replans < 0 else replans,
        }
        words = OUTCOME_NAMES[outcome].replace("_", " ")
        if outcome == RUNNING and not step:
            words = "ready" if trace.begun else "loading"
        caveat = trace.fault if outcome == ERROR else OUTSIDE_TRAINING * player.outside_training
        return Standing(
            index, player.name, counted, words, _TONES.get(outcome, "bad"), "hybrid" * player.hybrid, caveat
        )

    def natural_size(self) -> tuple[int, int]:
        count = len(self._owners())
        columns = count if count <= 3 else math.ceil(math.sqrt(count))
        side = 400 if columns <= 2 else 300
        height, width = (max(round(side * n / max(self.grid.shape)), side // 2) for n in self.grid.shape)
        card = (
            max(width, 280) + 2 * cards.PADDING + cards.GAP,
            height + cards.HEADER + cards.PADDING + cards.GAP,
        )
        return columns * card[0] - cards.GAP, math.ceil(count / columns) * card[1] + 20

    @property
    def subject(self) -> int | None:
        """The network whose input and choice are spelled out: the one last studied, or else the first."""
        networks = [index for index in self.shown_players() if self.players[index].network]
        return self.viewing.studied if self.viewing.studied in networks else next(iter(networks), None)

    def shown_players(self) -> list[int]:
        return list(range(len(self.players))) if self.viewing.focus is None else [self.viewing.focus]

    def _owners(self) -> list[int]:
        inputs = "input" in self.viewing.overlays and self.subject is not None
        return [TRUTH] * self.viewing.truth + self.shown_players() + [INPUTS] * inputs

    def _keys(self) -> list[Key]:
        """What the legend must explain."""
        shown = [self.players[index] for index in self.shown_players()]
        sensors, keys = {player.trace.sensor for player in shown}, {"seen", *self.viewing.overlays}
        keys |= set() if "undiscovered" in keys else {"unknown"}
        keys |= {"bumped"} if sensors - {Sensor.SIGHT, Sensor.FULL} else set()
        keys |= {"bumped"} if any(player.trace.bumps(player.trace.steps) for player in shown) else set()
        keys = keys | {"inferred"} if any(sensor.counts for sensor in sensors) else keys - {"counts"}
        keys |= {"value"} if "forecast" in keys and any(player.valued for player in shown) else set()
        keys -= set() if any(player.hybrid for player in shown) else {"forecast"}
        keys -= {"arrows", "input"} if self.subject is None else set()
        return board_keys(keys | {"advice"} if "arrows" in keys else keys)

    def covers(self, pen: Pen, area: Rect) -> list[Rect]:
        return [card.rect for card in self.cards(pen, area)]

    def cards(self, pen: Pen, area: Rect) -> list[Card]:
        owners = self._owners()
        height = area.height - legend_height(pen, self._keys(), area.width) - pen.px(4)
        rects = cards.arrange((area.x, area.y, area.width, height), len(owners), self.grid.shape, pen.scale)
        return [
            Card(owner, rect, self.viewing.camera.view(cards.board_area(rect, pen.scale), self.grid.shape))
            for owner, rect in zip(owners, rects, strict=True)
        ]

    def describe(self, owner: int, cell: Cell, step: int) -> str:
        if owner != TRUTH:
            return describe_cell(self.players[owner].trace, step, cell)
        ends = {self.grid.goal: "the goal. Drag to move it", self.grid.start: "the start. Drag to move it"}
        return f"{cell[0]},{cell[1]}: {ends.get(cell, 'wall' if self.grid.walls[cell] else 'floor')}"

    def draw(self, pen: Pen, area: Rect, time: float) -> None:
        laid_out = self.cards(pen, area)
        fresh, self._fresh = self._fresh, set()
        for card in sorted(laid_out, key=lambda card: (card.owner >= 0, card.owner in fresh)):
            if card.owner >= 0 and card.owner in fresh and perf_counter() > self.viewing.deadline:
                continue
            self._fresh.add(card.owner)
            cards.draw_card(pen, card.rect)
            if card.owner == TRUTH:
                self._draw_truth(pen, card, time)
            elif card.owner == INPUTS:
                self._draw_inputs(pen, card, int(time))
            else:
                self._draw_player(pen, card, time)
            if self.viewing.hover and card.owner != INPUTS:
                figures.outline(pen, card.view, self.viewing.hover[1], pen.theme.accent)
        top = max(card.rect.bottom for card in laid_out) + pen.px(4)
        draw_legend(pen, self._keys(), Rect(area.x + 1, top, area.width, area.bottom - top))

    def _draw_truth(self, pen: Pen, card: Card, time: float) -> None:
        view, (rows, cols) = card.view, self.grid.shape
        _title(pen, card, "True grid", [(f"{rows}\u00d7{cols}", "muted"), (self.grid.name, "muted")])
        board = Board(pen, view, self._terrain.codes(view.window()))
        if "trail" in self.viewing.overlays:
            count = len(self.players)
            width = trail_width(pen, view, 0.7 / max(count, 3))
            for index, player in enumerate(self.players):  # side by side, where a cell has the room
                shift = round((index - (count - 1) / 2) * min(width, view.scale * 0.8 / count))
                board.trail(player.trace.edges(int(time)), pen.theme.player(index), width, shift)
        board.show()
        figures.draw_ends(pen, view, self.grid)
        figures.draw_players(
            pen, view, {index: player.place(time) for index, player in enumerate(self.players)}
        )

    def _draw_player(self, pen: Pen, card: Card, time: float) -> None:
        index, view, viewing, step = card.owner, card.view, self.viewing, int(time)
        player, standing = self.players[index], self._standing(index, step)
        trace, steps = player.trace, min(step, player.trace.steps)
        explained, why = player.explanation(step, viewing.slack)
        draw_discovered(pen, view, trace, step, pen.theme.player(index), viewing.overlays, why)
        figures.draw_ends(pen, view, self.grid)
        if "arrows" in viewing.overlays and why.probabilities is not None and view.shows(*trace.cell(step)):
            action, advice = trace.choice(explained)
            pen.surface.set_clip(card.rect.clip(card.rect.move(0, pen.px(23))))  # below the title
            shares = why.probabilities.tolist()
            figures.draw_choices(
                pen, view, player.place(time), shares, advice if advice != action else NOT_GIVEN
            )
            pen.surface.set_clip(None)
        figures.draw_players(pen, view, {index: player.place(time)})
        if viewing.hover and viewing.hover[0] == index:
            draw_proof(pen, view, trace, step, viewing.hover[1])
        progress = f"step {steps:,}" if steps else ""
        if player.outcome(step) != RUNNING:
            progress = f"{standing.outcome} {'in' if player.outcome(step) == SOLVED else 'at'} {steps:,}"
        _title(pen, card, player.name, [(progress, standing.tone)])
        if tags := [*["hybrid"] * player.hybrid, *[OUTSIDE_TRAINING] * player.outside_training]:
            cards.draw_tag(pen, card.rect, ", ".join(tags), "warning" if player.outside_training else "muted")

    def _draw_inputs(self, pen: Pen, card: Card, step: int) -> None:
        player = self.players[self.subject or 0]
        _title(pen, card, f"Input of {player.name}", [])
        if inputs := player.explanation(step, self.viewing.slack)[1].inputs:
            draw_inputs(pen, card.view.area, inputs)
        elif player.outcome(step) != RUNNING:
            words = "Its episode is over. Step back to see its input."
            pen.paragraph(words, card.view.area, pen.theme.muted, 12)


def _title(pen: Pen, card: Card, name: str, notes: list[tuple[str, str]]) -> None:
    head = Rect(card.view.area.x, card.rect.y, card.view.area.width, 0)
    cards.draw_title(pen, head, name, notes, card.owner if card.owner >= 0 else None)
