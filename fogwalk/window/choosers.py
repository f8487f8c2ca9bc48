"""The dialog that chooses the racers, and the help sheet."""

import math
from functools import partial

from fogwalk.window.chrome import key_name
from fogwalk.window.dialog import Dialog
from fogwalk.window.front import Front
from fogwalk.window.racers import candidates, label
from fogwalk.window.session import MOST_RACERS, Session
from fogwalk.window.widgets import Face

MOST_ROWS, ROW = 9, 50


class Racers(Dialog):
    title = "Who races"

    def __init__(self, session: Session, teams: dict[str, list[str]] | None = None) -> None:
        """`teams` are fields that one click chooses."""
        super().__init__(session)
        self._candidates = candidates(session.config, session.field, session.guests)
        self._teams, self._rows = teams or {}, min(math.ceil(len(self._candidates) / 2), MOST_ROWS)
        self.size = 900, 166 + ROW * self._rows

    def fill(self) -> None:
        session = self.session
        for index, (team, names) in enumerate(self._teams.items()):
            if field := [name for name in names if name in self._candidates]:
                choose, tip = partial(session.set_field, field), f"Race {', '.join(field)}"
                self.button(
                    (24 + 116 * index, 58, 110, 32), Face(team), choose, "plain", session.field == field, tip
                )
        words = f"{'or pick' if self._teams else 'Pick'} any, up to {MOST_RACERS}"
        self.caption(words, 24 + 120 * len(self._teams), 74)
        for (name, about), rect in self.paged(
            list(self._candidates.items()), (24, 102, 852, ROW * self._rows), 2, self._rows
        ):
            player = session.field.index(name) if name in session.field else None
            face = Face(label(name), "faster", about, player=player, left=True, bold=True)
            self.button(
                rect, face, partial(session.toggle_racer, name), selected=player is not None, tip=about
            )
        self.button((776, self.size[1] - 50, 100, 36), Face("Done", bold=True), self.close, "primary")


class Help(Dialog):
    title = "Keys and mouse"

    def __init__(self, front: Front) -> None:
        super().__init__(front.session)

        def lines(group: str) -> list[tuple[str, str]]:
            keys = [(key_name(c.keys[0]), c.about) for c in front.commands.values() if c.group == group]
            return keys or front.gestures[group]

        self._columns = [{group: lines(group) for group in groups} for groups in front.help]
        self.size = (
            960,
            66 + max(sum(38 + 21 * len(keys) for keys in column.values()) for column in self._columns),
        )

    def fill(self) -> None:
        theme = self.kit.pen.theme
        for index, column in enumerate(self._columns):
            x, y = 24 + 310 * index, 76
            for group, keys in column.items():
                self.label(group, x, y, bold=True, size=14, width=290)
                for key, about in keys:
                    y += 21
                    self.label(key, x, y, theme.accent, 12.5, bold=True, width=82)
                    self.label(about, x + 86, y, size=12.5, width=212)
                y += 38
