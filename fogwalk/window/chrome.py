"""The buttons around the stage. Each stands for a named command."""

import math
import sys
from functools import partial

from pygame import Rect

from fogwalk.window.desk import ARENAS
from fogwalk.window.front import Front
from fogwalk.window.layout import CHIPS_A_ROW, Layout
from fogwalk.window.widgets import Button, Face, Kit
from simulator.drawing.cards import tiles

LOGO_WIDTH, BRAND_WIDTH = 36, 108
_SPARED = ("open", "save", "picture", "gif")  # the buttons that a narrow top bar leaves without words


def key_name(key: str) -> str:
    """As it is printed on the keyboard."""
    words = key.replace("ctrl", "cmd" if sys.platform == "darwin" else "ctrl").replace("escape", "esc")
    return {",": "Comma", ".": "Period", "-": "Minus", "+": "Plus"}.get(key, words.title())


class Chrome:
    def __init__(self, front: Front, kit: Kit, layout: Layout) -> None:
        self.front, self.session, self.kit = front, front.session, kit
        self.buttons: dict[str, Button] = {}
        self._top_bar(layout.top, layout.narrow)
        self._toolbar(layout.tools)
        self._transport(layout.transport)
        self._side(layout)

    def _add(self, name: str, rect: Rect, face: Face | None = None, style: str = "quiet") -> None:
        command = self.front.commands[name]
        tip = f"{command.about}  ({key_name(command.keys[0])})"
        action = partial(self.front.perform, name)
        self.buttons[name] = self.kit.button(rect, face or Face(icon=name), action, style, tip)

    def _label(self, name: str) -> str:
        label = self.front.commands[name].label
        return label(self.session) if callable(label) else label

    def _top_bar(self, bar: Rect, narrow: bool) -> None:
        pen = self.kit.pen
        x = bar.x + pen.px(LOGO_WIDTH if narrow else BRAND_WIDTH)
        for group in (ARENAS, *self.front.top):
            for name in group:
                label = "" if narrow and name in _SPARED else self._label(name)
                face = Face(label, bold=True) if name in ARENAS else Face(label, name)
                width = (
                    pen.measure(label, bold=face.bold) + pen.px(41 if face.icon else 20)
                    if label
                    else bar.height
                )
                self._add(name, Rect(x, bar.y, width, bar.height), face, "page")
                x += width + pen.px(3)
            x += pen.px(12 if group is ARENAS else 8)
        for place, name in enumerate(("help", "theme"), 1):
            left = bar.right - place * (bar.height + pen.px(3)) + pen.px(3)
            self._add(name, Rect(left, bar.y, bar.height, bar.height), style="page")

    def _toolbar(self, bar: Rect) -> None:
        px = self.kit.pen.px
        y = bar.y + px(5)
        for group in self.front.toolbar:
            for name in group:
                self._add(name, Rect(bar.centerx - px(17), y, px(34), px(34)), self._tool_face(name))
                y += px(36)
            y += px(14)

    def _tool_face(self, name: str) -> Face:
        return Face(label, size=12) if (label := self._label(name)) else Face(icon=name)

    def _play_face(self) -> Face:
        playback = self.session.playback
        if playback.playing:
            return Face("Pause", "pause", size=14, bold=True)
        label = "Race" if not playback.step else "Again" if playback.at_end else "Play"
        return Face(label, "play", size=14, bold=True)

    def _train_face(self) -> Face:
        training = self.session.training
        return (
            Face("Stop", "stop", size=12)
            if training and training.running
            else Face("Train", "train", size=12)
        )

    def _transport(self, bar: Rect) -> None:
        px = self.kit.pen.px

        def at(x: int, width: float, height: float = 36) -> Rect:
            return Rect(x, bar.centery - px(height) // 2, px(width), px(height))

        self._add("play", at(bar.x + px(10), 104, 40), self._play_face(), "primary")
        for place, name in enumerate(("restart", "back", "forward", "mark")):
            self._add(name, at(bar.x + px(122 + 37 * place), 36))
        self._add("slower", at(bar.right - px(128), 28, 28), style="plain")
        self._add("faster", at(bar.right - px(38), 28, 28), style="plain")

    def _side(self, layout: Layout) -> None:
        px, board, box = self.kit.pen.px, layout.leaderboard, layout.overlays
        train = Rect(board.right - px(76), board.y + px(8), px(68), px(26))
        self._add("train", train, self._train_face(), "plain")
        racers = Rect(train.x - px(82), train.y, px(78), train.height)
        self._add("racers", racers, Face("Racers", "faster", size=12), "plain")
        overlays = self.front.overlays
        columns = math.ceil(len(overlays) / math.ceil(len(overlays) / CHIPS_A_ROW))
        chips = Rect(box.x + px(8), box.y + px(34), box.width - px(16), box.height - px(42))
        for name, rect in zip(overlays, tiles(chips, len(overlays), columns, px(5)), strict=True):
            self._add(name, rect, Face(self._label(name), size=12), "plain")

    def refresh(self) -> None:
        """Make the buttons show the session's state."""
        session = self.session
        faces = {name: self._tool_face(name) for group in self.front.toolbar for name in group}
        faces |= {"play": self._play_face(), "train": self._train_face()}
        for name, button in self.buttons.items():
            command = self.front.commands[name]
            button.show_state(faces.get(name), command.selected(session), command.enabled(session))
        if session.training and session.training.running:
            self.buttons["train"].tip = "Stop training"
        elif session.trainee:
            self.buttons["train"].tip = f"Train a new {session.trainee} with the quick preset, then race it"
