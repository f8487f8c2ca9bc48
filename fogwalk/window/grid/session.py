"""All that the window knows of the grid."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from fogwalk import resources
from fogwalk.config import Config
from fogwalk.launch import Launch, Recording
from fogwalk.window.desk import Desk
from fogwalk.window.grid import autosave
from fogwalk.window.grid.editor import Editor, blank
from fogwalk.window.grid.race import Race
from fogwalk.window.playback import Playback
from fogwalk.window.racers import card_of
from fogwalk.window.session import MOST_RACERS, TOO_MANY, Badge, Session
from simulator.arena import ready
from simulator.grid.arena import GridArena, GridViewing
from simulator.maps.formats import describe, read_map, write_map
from simulator.maps.gridmap import Cell, GridMap

GALLERY = resources.ASSETS / "mazes"
FIRST_MAP = GALLERY / "course-grid.txt"
PERSON_SPEED = 20  # steps a second, at least, so that the arrow keys feel immediate
_EXPLAINED = {"plan", "expanded", "arrows", "input", "forecast"}


class GridSession(Session):
    race: Race
    viewing: GridViewing

    def __init__(self, desk: Desk, launch: Launch) -> None:
        self.replay = list(launch.recordings[:MOST_RACERS])
        named = [r.source for r in launch.recordings if r.source] or launch.config.window.agents
        super().__init__(desk, launch.config, list(dict.fromkeys(named)))
        if len(launch.recordings) > MOST_RACERS:
            self.say(TOO_MANY, "warning")
        self.viewing = GridViewing({"visits", "trail", "plan", "arrows", "forecast"})
        self.shortest: int | None = None  # -1 without a route; None until measured
        self._measured: GridMap | None = None
        self._peeking = False  # the person has not moved since the map was last drawn on
        self._chosen_focus: int | None = None
        self.editor = Editor(launch.grid or self._first_map(launch), self._keep)
        self.race = self._new_race()
        self.playback = Playback(self.arena, self.config.window.speed)
        if launch.grid and launch.grid.name and not desk.notice:
            self.say(describe(launch.grid))
        if launch.generate and not launch.grid:
            self.generate(self.config, launch.start, launch.goal)
        self.settle()

    def _first_map(self, launch: Launch) -> GridMap:
        if launch.generate:
            return blank(self.config.size)
        return autosave.last_drawing() or replace(read_map(FIRST_MAP), name="")

    def _keep(self, drawing: str, grid: GridMap) -> None:
        self.desk.writer.write(autosave.folder() / drawing, partial(autosave.keep, grid))

    @property
    def arena(self) -> GridArena:
        return self.race.arena

    @property
    def badge(self) -> Badge:
        if self.shortest is None:
            return Badge("Finding a route…", "muted", "zoom_out")
        if self.shortest < 0:
            return Badge("No route", "bad", "close")
        return Badge(f"Shortest route: {self.shortest:,}", "good", "check")

    # Maps

    def show_map(self, grid: GridMap) -> None:
        self.editor.open(grid)
        self._peeking = False
        self.settle()

    def generate(self, config: Config, start: Cell | None = None, goal: Cell | None = None) -> None:
        def made(grid: GridMap) -> None:
            self.config = config
            self.show_map(grid)

        self._errand("map", "Generating a map", "make_map", config, start, goal, then=made)

    def open(self, path: Path, name: str | None = None) -> None:
        """A map file, or a trained model's folder."""

        def opened(grid: GridMap) -> None:
            grid = replace(grid, name=name or grid.name)
            self.show_map(grid)
            self.say(describe(grid))

        if path.suffix.lower() == ".py":
            self.complain(
                f"Code is loaded only from the command line: fogwalk --agents {path.name}:ClassName"
            )
        elif card_of(path):
            self.enter(str(path))
        else:
            self._errand("map", f"Reading {path.name}", "open_map", path, then=opened)

    def save_map(self, path: Path) -> None:
        loss = " That format keeps no start or goal." * (path.suffix.lower() == ".map")
        self.desk.writer.write(path, partial(write_map, self.editor.grid), f"Saved {path}.{loss}")

    def _film(self, path: Path) -> tuple[object, ...]:
        outside = [player.name for player in self.arena.players if player.outside_training]
        return "film", self.race.grid, self.race.recordings(), path, self.theme.name, outside

    def let_go(self) -> None:
        self.editor.release()

    # Racers

    def set_field(self, field: list[str]) -> None:
        self.replay, self._peeking = [], False
        super().set_field(field)

    @property
    def repeatable(self) -> bool:
        return not any(racer.human or racer.player.trace.fault for racer in self.race.racers)

    @property
    def person_at_play(self) -> bool:
        return self.race.person is not None and self.arena.players[self.race.person].trace.steps > 0

    def _new_race(self) -> Race:
        field: list[str] | list[Recording] = self.replay or self.field
        return Race(self.desk.engine, self.config, self.editor.grid, field, self.viewing, self.complain)

    def restart(self) -> None:
        self.race.cancel()
        if self.shortest is None:  # the engine may have stopped before it answered
            self._measured = None
        self.race = self._new_race()
        super().restart()
        self.viewing.hover = None
        self.settle()

    def focus_on(self, player: int | None) -> None:
        self._chosen_focus = player

    def move(self, action: int) -> None:
        """The person's move. Everyone else takes one step with it."""
        self._peeking = False
        self.race.move(action)
        if self.playback.step < ready(self.arena) - 3:
            self.playback.seek(ready(self.arena))
        self.playback.play()

    @property
    def shown_players(self) -> list[int]:
        return self.arena.shown_players()

    def _kinds_in_view(self) -> list[str | None]:
        entries = (self.race.racers[index].entry for index in self.shown_players)
        return [entry.trained_as for entry in entries if entry]

    # Time

    def play(self) -> None:
        super().play()
        if self.race.person is not None:
            self.say("Move with the arrow keys. The others take a step whenever you do.")

    def _awaited(self) -> str:
        waited_for = self.race.begun and self.playback.playing and self.race.person is None
        players, step = self.arena.players * waited_for, self.playback.step
        return next((p.name for p in players if not p.trace.finished and p.trace.steps <= step), "")

    def settle(self) -> None:
        """Bring the race, the route and the view into line with the map and the field."""
        grid, viewing = self.editor.grid, self.viewing
        if grid is not self.race.grid:
            if self.playback.time > 0 or self.replay:
                self.say("The map changed, so the race starts again.", "warning")
            if grid.shape != self.race.grid.shape:
                viewing.camera.zoom = 1
            if self.replay:
                self.replay, self._chosen_focus = [], None
            self._peeking |= self.editor.busy
            self.restart()
            return
        if not (self.race.begun or self.editor.busy):
            self.race.begin()
        if self._measured is not grid and not (self.editor.busy and self._doing("route")):
            self._measured, self.shortest = grid, self.shortest if self.editor.busy else None
            self._errand("route", "", "shortest", grid, then=lambda moves: setattr(self, "shortest", moves))
        viewing.truth = self.race.person is None or self._peeking
        viewing.focus = self._chosen_focus if viewing.truth else self.race.person

    def update(self, seconds: float) -> bool:
        self.settle()
        changed = self._advance(seconds, 0 if self.race.person is None else PERSON_SPEED)
        overlays, players = self.viewing.overlays, self.shown_players
        wanted = players if overlays & _EXPLAINED else [i for i in players if i == self.arena.subject]
        self.race.explain(wanted, self._steps_to_explain(), frozenset(overlays & {"expanded", "forecast"}))
        return changed
