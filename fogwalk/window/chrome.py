"""The buttons around the stage. Each stands for a named command."""

import sys
from functools import partial

from pygame import Rect

from fogwalk.window.commands import COMMANDS, perform
from fogwalk.window.editor import TOOLS
from fogwalk.window.layout import Layout
from fogwalk.window.session import Session
from fogwalk.window.widgets import Button, Face, Kit
from simulator.drawing.cards import tiles
from simulator.grid.arena import OVERLAYS

BRAND_WIDTH = 108
_TOP = (
    (("new", "New map"), ("generate", "Generate"), ("gallery", "Gallery")),
    (("open", "Open"), ("save", "Save")),
    (("picture", "PNG"), ("gif", "GIF")),
)
_TOOLBAR = ((*TOOLS, "width"), ("undo", "redo", "clear"), ("zoom_in", "zoom_out", "fit"))
_OVERLAY_LABELS = {"expanded": "Search"}


def key_name(key: str) -> str:
    """As it is printed on the keyboard."""
    words = key.replace("ctrl", "cmd" if sys.platform == "darwin" else "ctrl").replace("escape", "esc")
    return {",": "Comma", ".": "Period", "-": "Minus", "+": "Plus"}.get(key, words.title())


class Chrome:
    def __init__(self, session: Session, kit: Kit, layout: Layout) -> None:
        self.session, self.kit = session, kit
        self.buttons: dict[str, Button] = {}
        self._top_bar(layout.top)
        self._toolbar(layout.tools)
        self._transport(layout.transport)
        self._side(layout)

    def _add(self, name: str, rect: Rect, face: Face | None = None, style: str = "quiet") -> None:
        command = COMMANDS[name]
        tip = f"{command.about}  ({key_name(command.keys[0])})"
        action = partial(perform, name, self.session)
        self.buttons[name] = self.kit.button(rect, face or Face(icon=name), action, style, tip)

    def _top_bar(self, bar: Rect) -> None:
        pen = self.kit.pen
        x = bar.x + pen.px(BRAND_WIDTH)
        for group in _TOP:
            for name, label in group:
                rect = Rect(x, bar.y, pen.measure(label) + pen.px(41), bar.height)
                self._add(name, rect, Face(label, name), "page")
                x = rect.right + pen.px(3)
            x += pen.px(8)
        for place, name in enumerate(("help", "theme"), 1):
            left = bar.right - place * (bar.height + pen.px(3)) + pen.px(3)
            self._add(name, Rect(left, bar.y, bar.height, bar.height), style="page")

    def _toolbar(self, bar: Rect) -> None:
        px = self.kit.pen.px
        y = bar.y + px(5)
        for group in _TOOLBAR:
            for name in group:
                face = self._width_face() if name == "width" else None
                self._add(name, Rect(bar.centerx - px(17), y, px(34), px(34)), face)
                y += px(36)
            y += px(14)

    def _width_face(self) -> Face:
        width = self.session.editor.width
        return Face(f"{width}\u00d7{width}", size=12)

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
        for place, name in enumerate(("restart", "back", "forward", "disagreement")):
            self._add(name, at(bar.x + px(122 + 37 * place), 36))
        self._add("slower", at(bar.right - px(128), 28, 28), style="plain")
        self._add("faster", at(bar.right - px(38), 28, 28), style="plain")

    def _side(self, layout: Layout) -> None:
        px, board, box = self.kit.pen.px, layout.leaderboard, layout.overlays
        train = Rect(board.right - px(76), board.y + px(8), px(68), px(26))
        self._add("train", train, self._train_face(), "plain")
        racers = Rect(train.x - px(82), train.y, px(78), train.height)
        self._add("racers", racers, Face("Racers", "faster", size=12), "plain")
        chips = Rect(box.x + px(8), box.y + px(34), box.width - px(16), px(56))
        for name, rect in zip(OVERLAYS, tiles(chips, len(OVERLAYS), 4, px(5)), strict=True):
            self._add(name, rect, Face(_OVERLAY_LABELS.get(name, name.title()), size=12), "plain")

    def refresh(self) -> None:
        """Make the buttons show the session's state."""
        session = self.session
        faces = {"play": self._play_face(), "train": self._train_face(), "width": self._width_face()}
        enabled = {"undo": session.editor.can_travel(-1), "redo": session.editor.can_travel(1)}
        selected = {session.editor.tool, *session.viewing.overlays}
        for name, button in self.buttons.items():
            button.show_state(faces.get(name), name in selected, enabled.get(name, True))
        if not (session.training and session.training.running):
            self.buttons["train"].tip = f"Train a new {session.trainee} with the quick preset, then race it"
        else:
            self.buttons["train"].tip = "Stop training"
