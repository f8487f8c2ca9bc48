"""The event loop: it hands input to commands, lets time pass, and draws when something has changed."""

import gc
import math
import time
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import Self

import pygame
from pygame import Rect
from pygame.event import Event

from fogwalk.config import load_config
from fogwalk.launch import Launch
from fogwalk.window import choosers, files, panels
from fogwalk.window.chrome import Chrome
from fogwalk.window.desk import ARENAS, Desk
from fogwalk.window.details import draw_details
from fogwalk.window.dialog import Dialog
from fogwalk.window.front import Front
from fogwalk.window.grid.front import grid_front
from fogwalk.window.layout import lay_out, scale_for
from fogwalk.window.racers import card_of
from fogwalk.window.screen import open_screen
from fogwalk.window.widgets import Kit, forget_managers
from simulator.drawing.pen import Pen, Point
from simulator.grid.arena import OUTSIDE_TRAINING

FRAMES_A_SECOND = 60
BOARD_SECONDS = 0.006  # a slow frame leaves some boards to the next, so that the race keeps its pace
TIP_SECONDS = 0.35
LINGER_SECONDS = 0.1  # pygame_gui takes a few frames to finish a change of look
_CAVEATS = {OUTSIDE_TRAINING: "Outside training: it never saw a map of this size, or with these ends."}


def key_of(event: Event, bound: Container[str]) -> str:
    """A key as `commands` spells it. Signs go by what they type, since keyboards differ on where they are."""
    control = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) and not event.mod & pygame.KMOD_ALT
    typed = getattr(event, "unicode", "")
    if typed in bound and not typed.isalpha() and not control:
        return typed
    return (
        "ctrl+" * bool(control) + "shift+" * bool(event.mod & pygame.KMOD_SHIFT) + pygame.key.name(event.key)
    )


class App:
    def __init__(self, launch: Launch, size: tuple[int, int] | None = None) -> None:
        self.window = open_screen(size)
        self.desk, self._config = Desk(launch.config), launch.config
        self.front = self._open_front(launch)
        self.session, self.pointer = self.front.session, self.front.pointer
        self._fronts = {launch.config.arena: self.front}
        self.running = True
        self.dialog: Dialog | None = None
        self._dialog_name: str | None = None
        self._backdrop: pygame.Surface | None = None  # the dimmed window behind a dialog
        self._fitted: object = None
        self._cards: list[Rect] = []
        self._clicked_at: Point | None = None  # no tooltip is due until the pointer leaves this
        self._held: set[int] = set()
        self._steering: set[int] = (
            set()
        )  # held keys whose repeats are no commands, even once the game is over
        self._stirred_at = self._drawn_at = time.monotonic()
        self._waiting_for, self._tip_due = "", False
        self._fit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.window.hide()
        for front in self._fronts.values():
            front.session.close()
        self.desk.close()
        forget_managers()
        self.window.destroy()
        pygame.display.quit()

    def run(self) -> None:
        self.frame(0)
        gc.freeze()  # a full collection of all that has been imported would cost a frame or two
        clock = pygame.Clock()
        while self.running:
            self.frame(min(clock.tick(FRAMES_A_SECOND) / 1000, 0.25))

    def frame(self, seconds: float) -> bool:
        """One turn of the loop. Return whether it drew."""
        for event in pygame.event.get():
            self._fit(resized=False)
            self._handle(event)
            self._stirred_at = time.monotonic()
        self._fit(resized=False)
        changed = self.desk.update()
        for front in self._fronts.values():
            changed |= front.session.watch_training()
        changed |= self.session.update(seconds)
        self._fit()
        now, waited_for, self._waiting_for = time.monotonic(), self._waiting_for, self.session.waiting_for
        tip_was_due, self._tip_due = self._tip_due, now - self._stirred_at > TIP_SECONDS
        changed |= (self._waiting_for, self._tip_due) != (waited_for, tip_was_due)
        animated = self._waiting_for or (self.dialog and self.dialog.entries)  # a spinner, or a text cursor
        if (
            changed
            or self._drawn_at < self._stirred_at + LINGER_SECONDS
            or (animated and now - self._drawn_at > 0.1)
        ):
            if changed:
                self._backdrop = None
            self.draw(min(now - self._drawn_at, 0.2))
            self.window.flip()
            self._drawn_at = now
            return True
        return False

    def _fit(self, resized: bool = True) -> None:
        """Make the widgets suit the session and, once the events of a frame are in, the window's size."""
        if self.desk.arena != self.session.config.arena:
            self._switch(self.desk.arena)
        front, session, surface = self.front, self.session, self.window.get_surface()
        if resized:
            self._size, self.density = surface.get_size(), surface.get_width() / self.window.size[0]
        self.pen = Pen(surface, session.theme, scale_for(self._size, self.density))
        racers = len(session.arena.lanes())
        fitted = self._size, self.density, session, session.theme, racers
        if fitted != self._fitted:
            self._fitted, self._backdrop, self._stirred_at = fitted, None, time.monotonic()
            self.pointer.let_go()
            self.layout = lay_out(
                self._size, self.pen.scale, racers, len(front.overlays), bool(front.toolbar)
            )
            self.chrome = Chrome(front, Kit("window", self.pen, self.density), self.layout)
            if self.dialog:
                self.dialog.stale = True
        if session.dialog != self._dialog_name:
            self._dialog_name, self._backdrop = session.dialog, None
            self.pointer.let_go()
            self.dialog = self._dialogs()[session.dialog]() if session.dialog else None
        if self.dialog and self.dialog.stale:
            self.dialog.build(Kit("dialog", self.pen, self.density))

    def _open_front(self, launch: Launch) -> Front:
        if launch.config.arena == "grid":
            return grid_front(self.desk, launch)
        from fogwalk.window.games.front import (
            game_front,
        )  # a game's rules import Numba; the grid's view does not

        return game_front(self.desk, launch)

    def _switch(self, arena: str) -> None:
        """The arena that is left keeps its drawing, its race and its training."""
        self._let_go()
        self.session.playback.pause()
        self.session.dialog = None
        if arena not in self._fronts:
            agents = load_config().window.agents if arena == "grid" else self._config.games[arena].watch
            config = self._config.with_values("the window", {"arena": arena, "window.agents": agents})
            self._fronts[arena] = self._open_front(Launch(config))
        self.front = self._fronts[arena]
        self.session, self.pointer = self.front.session, self.front.pointer
        self.pointer.at = None

    def _let_go(self) -> None:
        self.pointer.let_go()
        self.session.let_go()

    def _drop(self, path: Path) -> None:
        """In the arena that it belongs to."""
        arena = (card_of(path) or {}).get("arena")
        self.desk.arena, self.session.dialog = arena if arena in ARENAS else "grid", None
        self._fit(resized=False)
        self.session.open(path)

    def _dialogs(self) -> dict[str, Callable[[], Dialog]]:
        save = partial(files.Save, self.session)
        return self.front.dialogs | {
            "help": partial(choosers.Help, self.front),
            "gif": partial(save, "Save the race as a GIF", "race", (".gif",), self.session.save_gif),
            "picture": partial(save, "Save this view as a PNG", "race", (".png",), self._save_picture),
        }

    def _save_picture(self, path: Path) -> None:
        from fogwalk.recording import still, write_png

        session = self.session
        image = still(
            session.arena, session.playback.time, session.theme, self.layout.stage.size, self.pen.scale
        )
        self.desk.writer.write(path, partial(write_png, image), f"Saved {path}.")

    def _point(self, event: Event) -> Point:
        return int(event.pos[0] * self.density), int(event.pos[1] * self.density)

    def _handle(self, event: Event) -> None:
        kind, pointer = event.type, self.pointer
        if kind in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        elif kind == pygame.DROPFILE:
            self._drop(Path(event.file))
        elif kind == pygame.WINDOWFOCUSLOST:
            self._let_go()
            self._held.clear()
            self._steering.clear()
        elif kind == pygame.WINDOWLEAVE and not pointer.gesture:
            pointer.at = None
        elif kind == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            (self.dialog or self.chrome).kit.let_go()
        elif kind == pygame.MOUSEBUTTONUP:
            self._clicked_at = self._point(event)
        elif kind == pygame.KEYUP:
            self._held.discard(event.key)
            self._steering.discard(event.key)
            self.session.release(pygame.key.name(event.key))
        elif kind == pygame.MOUSEMOTION:
            pointer.move(self._point(event), event.buttons, self.layout)
        if self.dialog:
            self._handle_in_dialog(self.dialog, event)
        else:
            self._handle_on_stage(event)

    def _handle_on_stage(self, event: Event) -> None:
        kind, pointer = event.type, self.pointer
        if not pointer.gesture and self.chrome.kit.manager.process_events(event):
            return
        if kind == pygame.KEYDOWN:
            self._press(event)
        elif kind == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            pointer.press(self._point(event), event.button, self.pen, self.layout)
        elif kind == pygame.MOUSEBUTTONUP:
            pointer.release(self._point(event), event.button, self.layout)
        elif kind == pygame.MOUSEWHEEL:
            pointer.scroll(getattr(event, "precise_y", event.y), self.pen, self.layout)
        if kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.session.settle()

    def _press(self, event: Event) -> None:
        key, repeated = key_of(event, self.front.by_key), event.key in self._held
        self._held.add(event.key)
        if event.key in self._steering or self.session.press(key.removeprefix("shift+")):
            self._steering.add(event.key)
        elif (name := self.front.by_key.get(key)) and (self.front.commands[name].repeats or not repeated):
            self.front.perform(name)

    def _handle_in_dialog(self, dialog: Dialog, event: Event) -> None:
        if event.type == pygame.KEYDOWN and dialog.press(event.key):
            self._held.add(event.key)
        elif event.type == pygame.MOUSEWHEEL and event.y:
            dialog.turn_page(-1 if event.y > 0 else 1)
        elif event.type == pygame.MOUSEBUTTONDOWN and not dialog.sheet.collidepoint(self._point(event)):
            if event.button == pygame.BUTTON_LEFT:
                dialog.close()
        else:
            dialog.kit.manager.process_events(event)

    def draw(self, seconds: float) -> None:
        pen, session = self.pen, self.session
        self.pointer.aim(pen, self.layout)
        if self.dialog and self._backdrop:
            pen.surface.blit(self._backdrop, (0, 0))
        else:
            self._draw_stage(seconds)
            if self.dialog:
                self._backdrop = pen.surface.copy()
                self._backdrop.set_alpha(110)
                pen.surface.fill((8, 11, 18))
                pen.surface.blit(self._backdrop, (0, 0))
                self._backdrop = pen.surface.copy()
        if self.dialog:
            self.dialog.draw(pen, seconds)
        foot = pen.surface.get_rect().move(0, pen.px(46)) if self.dialog else self.layout.stage
        panels.draw_notices(pen, foot, session, self._waiting_for)
        if tip := self.tip():
            panels.draw_tip(pen, *tip)

    def _draw_stage(self, seconds: float) -> None:
        pen, layout, session = self.pen, self.layout, self.session
        cards = session.arena.covers(pen, layout.stage)
        undisturbed = self._drawn_at > self._stirred_at and cards == self._cards and not self.dialog
        if undisturbed and session.playback.playing:
            session.viewing.deadline = time.perf_counter() + BOARD_SECONDS
        pen.fill_around(pen.surface.get_rect(), pen.theme.page, cards)
        session.arena.draw(pen, layout.stage, session.playback.time)
        session.viewing.deadline, self._cards = math.inf, cards
        panels.draw_top_bar(pen, layout, *session.badge)
        if self.front.toolbar:
            pen.box(layout.tools, pen.theme.panel)
        standings, at = (
            session.arena.standings(session.playback.step),
            None if self.dialog else self.pointer.at,
        )
        panels.draw_leaderboard(pen, layout, standings, session.viewing.focus, at)
        panels.heading(pen, layout.overlays, "Overlays")
        draw_details(pen, layout.details, session, self.front.panels())
        panels.draw_transport(pen, layout, session.playback)
        self.chrome.refresh()
        self.chrome.kit.draw(pen.surface, seconds)

    def tip(self) -> tuple[str, Rect] | None:
        """The tooltip that is due, and what it stands beside."""
        session, at = self.session, self.pointer.at
        if at is None or self.pointer.gesture or not self._tip_due or at == self._clicked_at:
            return None
        if button := (self.dialog or self.chrome).kit.button_at(at):
            return (button.tip, button.rect) if button.tip else None
        if self.dialog:
            return None
        if tip := self.pointer.tip(self.pen, self.layout):
            return tip
        for row, standing in zip(
            self.layout.rows, session.arena.standings(session.playback.step), strict=True
        ):
            if row.collidepoint(at):
                listed = session.roster.get(standing.name)
                lines = (
                    standing.name,
                    listed.about if listed else "",
                    _CAVEATS.get(standing.caveat, standing.caveat),
                )
                return "\n".join(filter(None, lines)), row
        return None
