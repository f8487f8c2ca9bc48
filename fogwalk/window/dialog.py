"""What all dialogs share: a sheet over the dimmed window, rebuilt whenever its state changes."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import pygame
from pygame import Rect
from pygame_gui.elements import UITextEntryLine

from fogwalk.window.session import Session
from fogwalk.window.widgets import Button, Face, Kit
from simulator.drawing.cards import tiles
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Colour
from simulator.errors import InputError

Item = TypeVar("Item")
Place = tuple[float, float, float, float]  # points from the sheet's top left corner


class Dialog:
    title = ""
    size = 640, 420  # points
    kit: Kit

    def __init__(self, session: Session) -> None:
        self.session = session
        self.stale = True  # the widgets must be made again
        self.problem = ""
        self.values: dict[str, str] = {}  # what the entry fields hold
        self.entries: dict[str, UITextEntryLine] = {}
        self.typing_in = ""  # the field that has the keyboard
        self.page, self._pages = 0, 1
        self._painted: list[Callable[[Pen], object]] = []
        self._selected: list[Button] = []

    def fill(self) -> None:
        """Add this dialog's own labels and widgets."""
        raise NotImplementedError

    def accept(self) -> None:
        """What Enter does."""
        self.close()

    def close(self) -> None:
        self.session.dialog = None

    def build(self, kit: Kit) -> None:
        self._read_entries()
        self.kit, self.stale, self.entries, self._painted, self._selected = kit, False, {}, [], []
        self.sheet = Rect(0, 0, kit.pen.px(self.size[0]), kit.pen.px(self.size[1]))
        self.sheet.center = kit.pen.surface.get_rect().center
        self.label(self.title, 24, 30, size=17, bold=True)
        self.button((self.size[0] - 46, 14, 32, 32), Face(icon="close"), self.close, "quiet")
        self.fill()
        if self.typing_in in self.entries:
            self._type_in(self.typing_in)

    def _read_entries(self) -> None:
        self.values |= {name: entry.get_text() for name, entry in self.entries.items()}
        self.typing_in = next(
            (name for name, entry in self.entries.items() if entry.is_focused), self.typing_in
        )
        self.entries = {}

    def _type_in(self, name: str) -> None:
        """Typing replaces what the field holds."""
        entry = self.entries[name]
        self.kit.manager.set_focus_set(entry)
        entry.edit_position = len(entry.get_text())
        entry.select_range = [0, entry.edit_position]
        entry.cursor_has_moved_recently = True

    def act(self, action: Callable[[], object]) -> None:
        """Run an action on the typed values. Bad input leaves the dialog open, with the reason."""
        self._read_entries()
        self.problem, self.stale = "", True
        try:
            action()
        except InputError as error:
            self.problem = str(error)
        self.session.settle()

    def press(self, key: int) -> bool:
        """Return whether the key was the dialog's own."""
        if key == pygame.K_ESCAPE:
            self.close()
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.act(self.accept)
        elif key in (pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            self.turn_page(1 if key == pygame.K_PAGEDOWN else -1)
        elif key == pygame.K_TAB and self.entries:
            names = list(self.entries)
            current = next((i for i, name in enumerate(names) if self.entries[name].is_focused), -1)
            self._type_in(names[(current + 1) % len(names)])
        else:
            return False
        return True

    def turn_page(self, way: int) -> None:
        if 0 <= self.page + way < self._pages:
            self.page, self.stale = self.page + way, True

    def rect(self, place: Place) -> Rect:
        return Rect(*map(self.kit.pen.px, place)).move(self.sheet.topleft)

    def label(
        self,
        text: str,
        x: float,
        y: float,
        colour: Colour | None = None,
        size: float = 13,
        bold: bool = False,
        width: float | None = None,
    ) -> None:
        room = self.rect((x, y, width or self.size[0] - x - 24, 0))
        self._painted.append(
            lambda pen: pen.text(text, room.topleft, colour, size, bold=bold, width=room.width)
        )

    def caption(self, text: str, x: float, y: float, width: float | None = None) -> None:
        self.label(text, x, y, self.kit.pen.theme.muted, 12, width=width)

    def button(
        self,
        place: Place | Rect,
        face: Face,
        action: Callable[[], object],
        style: str = "plain",
        selected: bool = False,
        tip: str = "",
    ) -> Button:
        rect = place if isinstance(place, Rect) else self.rect(place)
        button = self.kit.button(rect, face, partial(self.act, action), style, tip)
        if selected:
            self._selected.append(button)
        return button

    def choices(self, place: Place, name: str, labels: dict[str, str]) -> None:
        """A row of buttons, one of which is `values[name]`."""
        rects = tiles(self.rect(place), len(labels), len(labels), self.kit.pen.px(6))
        for rect, (value, label) in zip(rects, labels.items(), strict=True):
            choose = partial(self.values.__setitem__, name, value)
            self.button(rect, Face(label), choose, selected=self.values[name] == value)

    def entry(self, place: Place, name: str, caption: str) -> None:
        self.caption(caption, place[0], place[1] - 12, place[2])
        self.entries[name] = self.kit.entry(self.rect(place), self.values[name])

    def paged(self, items: Sequence[Item], place: Place, columns: int, rows: int) -> list[tuple[Item, Rect]]:
        """This page's items and their places. The buttons that turn pages go beside the title."""
        count = columns * rows
        self._pages = max(math.ceil(len(items) / count), 1)
        self.page = min(self.page, self._pages - 1)
        if self._pages > 1:
            right = self.size[0] - 60
            self.button((right - 160, 16, 28, 28), Face(icon="back"), partial(self.turn_page, -1))
            self.caption(f"Page {self.page + 1} of {self._pages}", right - 122, 30, 92)
            self.button((right - 28, 16, 28, 28), Face(icon="forward"), partial(self.turn_page, 1))
        rects = tiles(self.rect(place), count, columns, self.kit.pen.px(6))
        return list(zip(items[self.page * count :], rects, strict=False))

    def draw(self, pen: Pen, seconds: float) -> None:
        pen.box(self.sheet, pen.theme.panel, 12, pen.theme.line)
        for paint in self._painted:
            paint(pen)
        if self.problem:
            pen.paragraph(
                self.problem, self.rect((24, self.size[1] - 98, self.size[0] - 48, 38)), pen.theme.bad, 12.5
            )
        for button in self._selected:
            button.show_state(selected=True)
        self.kit.draw(pen.surface, seconds)
