"""All that the window knows of a game."""

import math
import time
from pathlib import Path

from fogwalk.launch import Launch
from fogwalk.window.desk import Desk
from fogwalk.window.games.race import GameRace, Who
from fogwalk.window.playback import Playback
from fogwalk.window.racers import card_of, label
from fogwalk.window.session import MOST_RACERS, Badge, Session
from simulator.arena import Viewing, ready
from simulator.games import load_game
from simulator.games.arena import GameArena, overlays_of
from simulator.games.view import load_view

LEAD_SECONDS = 0.04  # a person's move is sent this early, so that its frame is back when the clock needs it
GRACE_SECONDS = 1.5  # after a person's game, in which their keys do not yet work the timeline
NEAR = 3  # steps behind the present at which the clock still counts as being there


class GameSession(Session):
    race: GameRace

    def __init__(self, desk: Desk, launch: Launch) -> None:
        game, self.episode = load_game(launch.config.arena), launch.episode
        self._seats = len(game.seats)
        most = MOST_RACERS // self._seats
        self.replay = launch.game_recordings[:most]
        named = [
            source for r in launch.game_recordings for source in r.sources
        ] or launch.config.window.agents
        named = [*named, *named[-1:] * (-len(named) % self._seats)]  # the settings may leave a seat empty
        super().__init__(desk, launch.config, named, most * self._seats)
        self.viewing = Viewing(set(overlays_of(load_view(game.name))))
        self._steering = False  # the clock asks the people for moves
        self._live_at = -math.inf
        self.race = self._new_race()
        self.playback = Playback(self.arena, game.pace)

    @property
    def arena(self) -> GameArena:
        return self.race.arena

    @property
    def badge(self) -> Badge:
        return Badge(f"Episode {self.episode:,} of seed {self.config.seed}", "muted", "new")

    def deal(self, episode: int) -> None:
        self.episode, self.replay = episode, []
        self.restart()

    def _film(self, path: Path) -> tuple[object, ...]:
        config = self.config.with_values("the window", {"window.theme": self.theme.name})
        return "film_game", self.race.recordings(), config, path

    @property
    def gif_obstacle(self) -> str:
        return super().gif_obstacle or "No episode could be played." * (not self.race.recordings())

    # Players

    def _new_race(self) -> GameRace:
        tables = range(0, len(self.field), self._seats)
        field: list[Who] = [*self.replay] or [tuple(self.field[at : at + self._seats]) for at in tables]
        return GameRace(self.desk.engine, self.config, self.episode, field, self.viewing, self.complain)

    def set_field(self, field: list[str]) -> None:
        self.replay = []
        super().set_field(field)

    def restart(self) -> None:
        self.race.cancel()
        self.race, self._steering = self._new_race(), False
        super().restart()
        self.playback.playing &= not self.race.live

    @property
    def repeatable(self) -> bool:
        return not any(table.people or table.bout.fault for table in self.race.tables)

    def seat(self, seat: int, name: str) -> None:
        """At the first table, which is then the only one."""
        self.set_field(
            [name if index == seat else other for index, other in enumerate(self.field[: self._seats])]
        )

    def enter(self, name: str) -> None:
        """Where there are several seats, a model takes the one that it trained in."""
        if self._seats == 1:
            super().enter(name)
            return
        seats, own = self.arena.game.seats, (card_of(Path(name)) or {}).get("seat")
        self.seat(seat := seats.index(own) if own in seats else 0, name)
        self.say(f"{label(name)} plays {seats[seat]}.", "good")

    def _kinds_in_view(self) -> list[str | None]:
        return [kind for table in self.arena.shown_tables() for kind in self.race.tables[table].trained_as]

    # People

    @property
    def person_at_play(self) -> bool:
        return any(table.sent for table in self.race.live)

    def press(self, key: str) -> bool:
        """A steering key takes the clock to the present, wherever it had been put, and sets it going."""
        lately = self.race.live or time.monotonic() < self._live_at + GRACE_SECONDS
        mine = [hands for hands in self.race.hands if lately and hands.press(key)]
        if mine and self.race.live and not self.race.loading:
            if self.playback.step < ready(self.arena) - NEAR:
                self.playback.seek(ready(self.arena))
            self.play()
        return bool(mine)

    def release(self, key: str) -> None:
        for hands in self.race.hands:
            hands.release(key)

    def play(self) -> None:
        self.playback.play()
        self._steering = not self.race.loading and self.playback.step >= ready(self.arena) - NEAR

    def let_go(self) -> None:
        for hands in self.race.hands:
            hands.let_go()
        if self.race.live:
            self.playback.pause()

    # Time

    def update(self, seconds: float) -> bool:
        playback, live = self.playback, self.race.live
        if live:
            self._live_at = time.monotonic()
            playback.speed = min(playback.speed, self.arena.game.pace)
        changed = self._advance(seconds)
        self._steering &= playback.playing
        if self._steering:
            self.race.move(playback.time + playback.speed * LEAD_SECONDS)
        elif live and playback.playing and playback.time >= ready(self.arena):
            playback.pause()  # after a look back, the game must not run on without its people
            changed = True
        steps = self._steps_to_explain()
        if self.arena.view.everywhere and "floor" in self.viewing.overlays:
            self.race.survey(steps)
        return changed
