"""What the mouse does outside the buttons, in any arena: scrubbing, and picking a racer."""

import pygame
from pygame import Rect

from fogwalk.window.layout import Layout
from fogwalk.window.session import Session
from simulator.arena import length
from simulator.drawing.pen import Pen, Point


class Pointer:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.at: Point | None = None  # None outside the window
        self.gesture = ""  # scrub, or one of an arena's own
        self._button = 0

    def press(self, point: Point, button: int, pen: Pen, layout: Layout) -> None:
        if self.gesture:
            return
        self.at, self._button = point, button
        if layout.stage.collidepoint(point):
            self._press_stage(point, pen, layout)
        elif button != pygame.BUTTON_LEFT:
            return
        elif layout.track.inflate(pen.px(16), pen.px(16)).collidepoint(point):
            self.gesture = "scrub"
            self._scrub(point, layout)
        else:
            standings = self.session.arena.standings(self.session.playback.step)
            for row, standing in zip(layout.rows, standings, strict=False):
                if row.collidepoint(point):
                    self._toggle_focus(standing.player)

    def _press_stage(self, point: Point, pen: Pen, layout: Layout) -> None:
        """A click on one of several cards enlarges it, and a second goes back."""
        session = self.session
        cards = session.arena.covers(pen, layout.stage)
        index = Rect(point, (1, 1)).collidelist(cards)
        if index >= 0 and self._button == pygame.BUTTON_LEFT:
            session.focus_on(index * len(session.arena.lanes()) // len(cards) if len(cards) > 1 else None)

    def _toggle_focus(self, player: int) -> None:
        self.session.focus_on(None if self.session.viewing.focus == player else player)

    def _scrub(self, point: Point, layout: Layout) -> None:
        playback = self.session.playback
        playback.jump_to(round((point[0] - layout.track.x) / layout.track.width * length(playback.arena)))

    def move(self, point: Point, buttons: tuple[int, ...], layout: Layout) -> None:
        if self.gesture and not buttons[self._button - 1]:  # it was let go where the window could not hear
            self.let_go()
        self.at = point
        if self.gesture == "scrub":
            self._scrub(point, layout)

    def release(self, point: Point, button: int, layout: Layout) -> None:
        if self.gesture and button == self._button:
            if point != self.at:
                self.move(point, (1, 1, 1), layout)
            self._finish()

    def _finish(self) -> None:
        self.let_go()

    def let_go(self) -> None:
        self.gesture = ""

    def scroll(self, notches: float, pen: Pen, layout: Layout) -> None:
        playback = self.session.playback
        if self.at and not self.gesture and layout.transport.collidepoint(self.at) and notches:
            playback.glide_to(playback.step + (1 if notches < 0 else -1))

    def aim(self, pen: Pen, layout: Layout) -> None:
        """Before each picture: settle what is pointed at, and where the view looks."""

    def tip(self, pen: Pen, layout: Layout) -> tuple[str, Rect] | None:
        """Words about what is pointed at on the stage, and what they stand beside."""
        return None
