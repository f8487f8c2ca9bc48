"""The dialog that chooses who sits in each seat of a game."""

from functools import partial

from fogwalk.window.choosers import MOST_ROWS, ROW
from fogwalk.window.dialog import Dialog
from fogwalk.window.games.session import GameSession
from fogwalk.window.racers import candidates, label
from fogwalk.window.widgets import Face


class Seating(Dialog):
    title = "Who plays"
    session: GameSession

    def __init__(self, session: GameSession) -> None:
        super().__init__(session)
        self._candidates = candidates(session.config, session.field, session.guests)
        self._rows = min(len(self._candidates), MOST_ROWS)
        self.size = 800, 156 + ROW * self._rows

    def fill(self) -> None:
        session, seats = self.session, self.session.arena.game.seats
        for seat, name in enumerate(seats):
            self.caption(name.capitalize(), 26 + 758 * seat / len(seats), 74, 200)
        items = [(seat, *candidate) for candidate in self._candidates.items() for seat in range(len(seats))]
        for (seat, name, about), rect in self.paged(
            items, (24, 90, 752, ROW * self._rows), len(seats), self._rows
        ):
            seated = session.field[seat] == name
            face = Face(label(name), "faster", about, player=seat if seated else None, left=True, bold=True)
            self.button(rect, face, partial(session.seat, seat, name), selected=seated, tip=about)
        self.button((676, self.size[1] - 52, 100, 36), Face("Done", bold=True), self.close, "primary")
