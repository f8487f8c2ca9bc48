"""What the mouse does on the grid: drawing, panning, zooming and pointing."""

import math

import pygame
from pygame import Rect

from fogwalk.window.grid.session import GridSession
from fogwalk.window.layout import Layout
from fogwalk.window.pointer import Pointer
from simulator.drawing.pen import Pen, Point
from simulator.grid.arena import INPUTS, TRUTH, Card
from simulator.maps.gridmap import Cell

CLICK_SLOP = 4  # pixels that a click may wander
TINY_CELL, GRIP = 3, 6  # pixels: on cells this small, an end is caught from this far


class GridPointer(Pointer):
    """Its own gestures are draw and pan."""

    session: GridSession

    def __init__(self, session: GridSession) -> None:
        super().__init__(session)
        self._card: Card | None = None
        self._pressed_at: Point = (0, 0)
        self._wandered, self._followed = False, -1.0

    def _card_at(self, point: Point, pen: Pen, layout: Layout) -> Card | None:
        cards = self.session.arena.cards(pen, layout.stage)
        return next((c for c in cards if c.rect.collidepoint(point) and c.owner != INPUTS), None)

    def _press_stage(self, point: Point, pen: Pen, layout: Layout) -> None:
        session, button, card = self.session, self._button, self._card_at(point, pen, layout)
        self._pressed_at, self._card, self._wandered = point, card, False
        drawing = button != pygame.BUTTON_MIDDLE and session.editor.tool != "pan"
        if card and card.owner == TRUTH and drawing:
            cell = self._grip(card, point)
            if cell is not None:
                self.gesture = "draw"
                session.editor.press(cell, card.view.window(), erase=button == pygame.BUTTON_RIGHT)
        elif card:
            self.gesture = "pan"

    def _grip(self, card: Card, point: Point) -> Cell | None:
        view, grid = card.view, self.session.editor.grid
        for end in (grid.start, grid.goal) if view.scale < TINY_CELL else ():
            if view.shows(*end) and math.dist(view.centre(*end), point) <= GRIP:
                return end
        return view.nearest_cell(point) if view.rect.collidepoint(point) else None

    def move(self, point: Point, buttons: tuple[int, ...], layout: Layout) -> None:
        before = self.at or point
        super().move(point, buttons, layout)
        self._wandered |= math.dist(point, self._pressed_at) > CLICK_SLOP
        if self.gesture in ("draw", "pan") and self._card:
            camera = self.session.viewing.camera
            view = camera.view(self._card.view.area, self._card.view.shape)
            if self.gesture == "draw":
                self.session.editor.drag(view.cell_at(point))
            else:
                camera.pan(view, point[0] - before[0], point[1] - before[1])

    def _finish(self) -> None:
        clicked = self.gesture == "pan" and self._button == pygame.BUTTON_LEFT
        if clicked and self._card and self._card.owner != TRUTH:
            if not self._wandered:
                self._toggle_focus(self._card.owner)
            elif self.session.viewing.camera.zoom == 1 and self.session.viewing.truth:
                self.session.say("This board shows what a racer knows. Draw on the true grid.")
        self.let_go()

    def let_go(self) -> None:
        super().let_go()
        self.session.editor.release()

    def scroll(self, notches: float, pen: Pen, layout: Layout) -> None:
        super().scroll(notches, pen, layout)
        if self.at and not self.gesture and (card := self._card_at(self.at, pen, layout)):
            self.session.viewing.camera.zoom_at(card.view, self.at, 1.25 ** min(max(notches, -8), 8))

    def _card_of(self, owner: int, pen: Pen, layout: Layout) -> Card:
        return next(card for card in self.session.arena.cards(pen, layout.stage) if card.owner == owner)

    def aim(self, pen: Pen, layout: Layout) -> None:
        """When zoomed in, the view keeps the racer in focus in sight as it moves."""
        session, viewing, time = self.session, self.session.viewing, self.session.playback.time
        moved, self._followed = self._followed != time, time
        if moved and viewing.focus is not None and viewing.camera.zoom > 1 and self.gesture in ("", "scrub"):
            view = self._card_of(viewing.focus, pen, layout).view
            viewing.camera.follow(view, *session.arena.players[viewing.focus].place(time))
        viewing.hover = self._hovered(pen, layout)

    def tip(self, pen: Pen, layout: Layout) -> tuple[str, Rect] | None:
        if not (hover := self.session.viewing.hover):
            return None
        view = self._card_of(hover[0], pen, layout).view
        clear = min(round(view.scale * 4), pen.px(240)) * (hover[0] >= 0) + pen.px(24)
        words = self.session.arena.describe(*hover, int(self.session.playback.time))
        return words, view.square(hover[1]).inflate(0, clear)

    def _hovered(self, pen: Pen, layout: Layout) -> tuple[int, Cell] | None:
        """The card and the cell under the pointer."""
        if self.at is None or self.gesture in ("pan", "scrub") or self.session.dialog:
            return None
        card = self._card_at(self.at, pen, layout)
        return (
            (card.owner, card.view.nearest_cell(self.at))
            if card and card.view.rect.collidepoint(self.at)
            else None
        )
