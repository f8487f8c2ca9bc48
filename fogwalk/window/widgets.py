"""pygame_gui's widgets in our theme."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import pygame
from pygame import BUTTON_LEFT, MOUSEBUTTONUP, Rect, Surface
from pygame.event import Event
from pygame_gui import UIManager
from pygame_gui.elements import UIButton, UITextEntryLine

from fogwalk.window.icons import icon
from simulator.drawing.pen import Pen
from simulator.drawing.theme import THEMES, Colour, Theme, mix

_STATES = ("normal", "hovered", "selected", "disabled")


def _colours(theme: Theme, style: str) -> dict[str, tuple[Colour | None, Colour]]:
    """A button's ground and ink in each state; no ground lets the panel show."""
    if style == "primary":
        ground, ink = theme.accent, theme.on_accent
        return dict.fromkeys(_STATES, (ground, ink)) | {"hovered": (mix(ground, theme.ink, 0.2), ink)}
    rest = {"quiet": None, "plain": theme.raised, "page": theme.panel}[style]
    return {
        "normal": (rest, theme.ink),
        "hovered": (mix(theme.raised, theme.line, 0.7), theme.ink),
        "selected": (mix(theme.panel, theme.accent, 0.2), mix(theme.accent, theme.ink, 0.25)),
        "disabled": (rest, mix(theme.panel, theme.muted, 0.45)),
    }


def _gui_theme(theme: Theme, scale: float) -> dict[str, Any]:
    """Buttons are clear, and wear images: pygame_gui's own rounded corners take a frame or two to make."""
    clear = {f"{state}_bg": "#00000000" for state in (*_STATES, "active")}
    entry = {
        "dark_bg": theme.page,
        "normal_border": theme.line,
        "normal_text": theme.ink,
        "text_cursor": theme.ink,
        "selected_bg": theme.accent,
        "selected_text": theme.on_accent,
    }
    rounded = {"shape": "rounded_rectangle", "shape_corner_radius": str(round(6 * scale))}
    spacing = {"border_width": str(round(scale)), "padding": f"{round(6 * scale)},{round(2 * scale)}"}
    return {
        "button": {"colours": clear, "misc": {"shadow_width": "0", "border_width": "0"}},
        "text_entry_line": {
            "colours": {key: "#{:02x}{:02x}{:02x}".format(*colour) for key, colour in entry.items()},
            "font": {"name": "noto_sans", "size": str(round(14 * scale))},
            "misc": rounded | spacing | {"shadow_width": "0"},
        },
    }


@dataclass(frozen=True)
class Face:
    """What a button shows. We letter it: pygame_gui would take a user's text for a translation key."""

    label: str = ""
    icon: str = ""
    note: str = ""  # a second, quieter line
    picture: Surface | None = None  # above the words
    player: int | None = None  # whose marker stands in for the icon
    left: bool = False
    size: float = 13
    bold: bool = False

    def draw(self, pen: Pen, ink: Colour) -> None:
        area = pen.surface.get_rect()
        if self.picture:
            words = pen.px(28)
            pen.sprite(self.picture, (area.centerx, (area.height - words + pen.px(8)) / 2))
            area = Rect(0, area.height - words - pen.px(2), area.width, words)
        side = pen.px(16 if self.label else 19) if self.icon or self.player is not None else 0
        lead = side + pen.px(7) * bool(side and self.label)
        margin = pen.px(10 if self.left else 2)
        room = area.width - lead - 2 * margin
        extent = min(pen.measure(self.label, self.size, self.bold), room) if self.label else 0
        x = margin if self.left else (area.width - lead - extent) // 2
        if self.player is not None:
            pen.marker(self.player, (x + side / 2, area.centery))
        elif self.icon:
            pen.sprite(icon(self.icon, side, ink), (x, area.centery), "midleft")
        rise = pen.px(9) * bool(self.note)
        if self.label:
            pen.text(self.label, (x + lead, area.centery - rise), ink, self.size, bold=self.bold, width=room)
        if self.note:
            pen.text(self.note, (x + lead, area.centery + rise), pen.theme.muted, 11.5, width=room)


class Button(UIButton):
    def __init__(
        self, kit: "Kit", rect: Rect, face: Face, action: Callable[[], object], style: str, tip: str
    ) -> None:
        self.face, self.tip, self._pen, self._style = face, tip, kit.pen, style
        super().__init__(rect, "", kit.manager, command=lambda: action())

    def rebuild(self) -> None:
        theme = self._pen.theme
        for state, (ground, ink) in _colours(theme, self._style).items():
            pen = replace(self._pen, surface=Surface(self.rect.size, pygame.SRCALPHA))
            if ground:
                rim = mix(theme.panel, theme.accent, 0.7) if state == "selected" else None
                pen.box(pen.surface.get_rect(), ground, 6, rim)
            self.face.draw(pen, ink)
            setattr(self, f"{state}_images", [pen.surface.premul_alpha()])
            setattr(self, f"{state}_image_positions", [(0.5, 0.5)])
        super().rebuild()

    def kill(self) -> None:
        """Its pictures go at once: the button is in reference cycles, and a dialog's come to megabytes."""
        super().kill()
        self.image = self.drawable_shape = None
        for state in _STATES:
            setattr(self, f"{state}_images", [])

    def show_state(self, face: Face | None = None, selected: bool = False, enabled: bool = True) -> None:
        changed = face is not None and face != self.face
        if face and changed:
            self.face = face
            self.rebuild()
        if enabled != self.is_enabled:
            self.enable() if enabled else self.disable()
        # A click ends in the normal look, even on a button that stays selected.
        shape = self.drawable_shape
        if enabled and shape and not self.held:
            if selected and shape.active_state.state_id != "selected":
                self.select()
            elif self.is_selected and not selected:
                self.unselect()


@lru_cache(8)
def _manager(role: str, theme: Theme, scale: float) -> UIManager:
    return UIManager((1, 1), _gui_theme(theme, scale), enable_live_theme_updates=False)


def forget_managers() -> None:
    """They hold surfaces and fonts, which do not outlive the display."""
    _manager.cache_clear()


class Kit:
    """A fresh set of widgets. It takes the place of the last set made for the same role."""

    def __init__(self, role: str, pen: Pen, density: float) -> None:
        self.pen, self.manager = pen, _manager(role, THEMES[pen.theme.name], pen.scale)  # one for all arenas
        self.manager.set_focus_set(None)
        self.manager.set_window_resolution(pen.surface.get_size())
        self.manager.clear_and_reset()
        self.manager.mouse_pos_scale_factor = [density, density]
        self.buttons: list[Button] = []

    def button(
        self, rect: Rect, face: Face, action: Callable[[], object], style: str = "plain", tip: str = ""
    ) -> Button:
        self.buttons.append(Button(self, rect, face, action, style, tip))
        return self.buttons[-1]

    def entry(self, rect: Rect, text: str) -> UITextEntryLine:
        entry = UITextEntryLine(rect, self.manager)
        entry.set_text_length_limit(1024)
        entry.set_text(text)
        return entry

    def let_go(self) -> None:
        """Release, with no click, a button whose own release went elsewhere: it would swallow the next one."""
        self.manager.process_events(Event(MOUSEBUTTONUP, button=BUTTON_LEFT, pos=(-1, -1)))

    def button_at(self, point: tuple[float, float]) -> Button | None:
        return next((button for button in self.buttons if button.rect.collidepoint(point)), None)

    def draw(self, surface: Surface, seconds: float) -> None:
        self.manager.update(seconds)
        self.manager.draw_ui(surface)
