"""What the window's arenas share."""

import time
from dataclasses import dataclass
from pathlib import Path

from fogwalk.config import Config
from fogwalk.window.engine import Engine
from fogwalk.window.writer import Writer
from simulator.arena import Tone
from simulator.drawing.theme import THEMES
from simulator.games import GAMES

ARENAS = ("grid", *GAMES)


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone
    until: float


class Desk:
    def __init__(self, config: Config) -> None:
        self.arena, self.theme = config.arena, THEMES[config.window.theme]
        self.notice: Notice | None = None
        self.folder = Path.cwd()  # where the file dialogs begin
        self.engine, self.writer = Engine(), Writer()

    def say(self, text: str, tone: Tone = "muted") -> None:
        self.notice = Notice(text, tone, time.monotonic() + 2.5 + len(text) / 20 + 4 * (tone == "bad"))

    def update(self) -> bool:
        """Take in answers. Return whether the window should be drawn again."""
        changed = self.engine.poll()
        for text, failed in self.writer.poll():
            self.say(text, "bad" if failed else "good")
            changed = True
        if self.notice and time.monotonic() > self.notice.until:
            changed, self.notice = True, None
        return changed

    def close(self) -> None:
        self.engine.close()
        self.writer.close()
