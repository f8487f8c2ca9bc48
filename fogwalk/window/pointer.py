"""What the mouse does outside the buttons: drawing, panning, zooming, scrubbing and pointing."""

import math

import pygame

from fogwalk.window.layout import Layout
from fogwalk.window.session import Session
from simulator.arena import length
from simulator.drawing.pen import Pen, Point
from simulator.grid.arena import INPUTS, TRUTH, Card
from simulator.maps.gridmap import Cell

CLICK_SLOP = 4  # pixels that a click may wander
TINY_CELL, GRIP = 3, 6  # pixels: on cells this small, an end is caught from this far


class Pointer:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.at: Point | None = None  # None outside the window
        self.gesture = ""  # draw, pan or scrub
        self._button = 0
        self._card: Card | None = None
        self._pressed_at: Point = (0, 0)
        self._wandered = False

    def _card_at(self, point: Point, pen: Pen, layout: Layout) -> Card | None:
        cards = self.session.arena.cards(pen, layout.stage)
        return next((c for c in cards if c.rect.collidepoint(point) and c.owner != INPUTS), None)

    def press(self, point: Point, button: int, pen: Pen, layout: Layout) -> None:
        if self.gesture:
            return
        session, card = self.session, self._card_at(point, pen, layout)
        self.at = self._pressed_at = point
        self._button, self._card, self._wandered = button, card, False
        drawing = button != pygame.BUTTON_MIDDLE and session.editor.tool != "pan"
        if card and card.owner == TRUTH and drawing:
            cell = self._grip(card, point)
            if cell is not None:
                self.gesture = "draw"
                session.editor.press(cell, card.view.window(), erase=button == pygame.BUTTON_RIGHT)
        elif card:
            self.gesture = "pan"
        elif button == pygame.BUTTON_LEFT and layout.track.inflate(pen.px(16), pen.px(16)).collidepoint(
            point
        ):
            self.gesture = "scrub"
            self._scrub(point, layout)
        elif button == pygame.BUTTON_LEFT:
            for row, standing in zip(
                layout.rows, session.arena.standings(session.playback.step), strict=False
            ):
                if row.collidepoint(point):
                    self._toggle_focus(standing.player)

    def _grip(self, card: Card, point: Point) -> Cell | None:
        view, grid = card.view, self.session.editor.grid
        for end in (grid.start, grid.goal) if view.scale < TINY_CELL else ():
            if view.shows(*end) and math.dist(view.centre(*end), point) <= GRIP:
                return end
        return view.nearest_cell(point) if view.rect.collidepoint(point) else None

    def _toggle_focus(self, player: int) -> None:
        self.session.focus_on(None if self.session.viewing.focus == player else player)

    def _scrub(self, point: Point, layout: Layout) -> None:
        playback = self.session.playback
        playback.playing = False
        playback.seek(round((point[0] - layout.track.x) / layout.track.width * length(playback.arena)))

    def move(self, point: Point, buttons: tuple[int, ...], layout: Layout) -> None:
        if self.gesture and not buttons[self._button - 1]:  # it was let go where the window could not hear
            self.let_go()
        before, self.at = self.at or point, point
        self._wandered |= math.dist(point, self._pressed_at) > CLICK_SLOP
        if self.gesture == "scrub":
            self._scrub(point, layout)
        elif self.gesture and self._card:
            camera = self.session.viewing.camera
            view = camera.view(self._card.view.area, self._card.view.shape)
            if self.gesture == "draw":
                self.session.editor.drag(view.cell_at(point))
            else:
                camera.pan(view, point[0] - before[0], point[1] - before[1])

    def release(self, point: Point, button: int, layout: Layout) -> None:
        if not self.gesture or button != self._button:
            return
        if point != self.at:
            self.move(point, (1, 1, 1), layout)
        if (
            self.gesture == "pan"
            and button == pygame.BUTTON_LEFT
            and self._card
            and self._card.owner != TRUTH
        ):
            if not self._wandered:
                self._toggle_focus(self._card.owner)
            elif self.session.viewing.camera.zoom == 1 and self.session.viewing.truth:
                self.session.say("This board shows what a racer knows. Draw on the true grid.")
        self.let_go()

    def let_go(self) -> None:
        self.gesture = ""
        self.session.editor.release()

    def scroll(self, notches: float, pen: Pen, layout: Layout) -> None:
        if self.at is None or self.gesture:
            return
        playback = self.session.playback
        if card := self._card_at(self.at, pen, layout):
            self.session.viewing.camera.zoom_at(card.view, self.at, 1.25 ** min(max(notches, -8), 8))
        elif layout.transport.collidepoint(self.at) and notches:
            playback.glide_to(playback.step + (1 if notches < 0 else -1))

    def hovered(self, pen: Pen, layout: Layout) -> tuple[int, Cell] | None:
        """The card and the cell under the pointer."""
        if self.at is None or self.gesture in ("pan", "scrub") or self.session.dialog:
            return None
        card = self._card_at(self.at, pen, layout)
        return (
            (card.owner, card.view.nearest_cell(self.at))
            if card and card.view.rect.collidepoint(self.at)
            else None
        )
