"""All that the window knows. It needs no display: commands change it and views read it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from agents.networks.model import CARD
from fogwalk import resources
from fogwalk.config import Config
from fogwalk.launch import Launch, Recording
from fogwalk.window import autosave
from fogwalk.window.editor import Editor, blank
from fogwalk.window.engine import Engine, Job
from fogwalk.window.playback import Playback
from fogwalk.window.race import Race, label
from fogwalk.window.training import Training
from fogwalk.window.writer import Writer
from simulator.arena import Tone, finished, ready
from simulator.drawing.theme import THEMES
from simulator.grid.arena import GridArena, Viewing
from simulator.maps.formats import describe, read_map, write_map
from simulator.maps.gridmap import Cell, GridMap

MOST_RACERS = 6
GALLERY = resources.ASSETS / "mazes"
FIRST_MAP = GALLERY / "course-grid.txt"
PERSON_SPEED = 20  # steps a second, at least, so that the arrow keys feel immediate
_EXPLAINED = {"plan", "expanded", "arrows", "input", "forecast"}


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone
    until: float


class Session:
    def __init__(self, launch: Launch) -> None:
        self.config = launch.config
        self.theme = THEMES[self.config.window.theme]
        self.viewing = Viewing({"visits", "trail", "plan", "arrows", "forecast"})
        self.notice: Notice | None = None
        self.dialog: str | None = None
        self.folder = Path.cwd()  # where the file dialogs begin
        self.training: Training | None = None
        self.shortest: int | None = None  # -1 without a route; None until measured
        self.engine, self.writer = Engine(), Writer()
        self._errands: dict[str, tuple[Job, str]] = {}  # at most one of a kind, with what to say meanwhile
        self._measured: GridMap | None = None
        self._peeking = False  # the person has not moved since the map was last drawn on
        self._chosen_focus: int | None = None
        self._moved_at = time.monotonic()

        self.replay = list(launch.recordings[:MOST_RACERS])
        named = [r.source for r in self.replay if r.source] or self.config.window.agents
        self.field = list(dict.fromkeys(named))[:MOST_RACERS]
        self.guests = [name for name in self.field if name not in self.config.roster]
        self.editor = Editor(launch.grid or self._first_map(launch), self._keep)
        self.race = self._new_race()
        self.playback = Playback(self.arena, self.config.window.speed)
        if max(len(launch.recordings), len(set(named))) > MOST_RACERS:
            self.say(f"The window races {MOST_RACERS} agents at a time; these are the first.", "warning")
        elif launch.grid and launch.grid.name:
            self.say(describe(launch.grid))
        if launch.generate and not launch.grid:
            self.generate(self.config, launch.start, launch.goal)
        self.settle()

    def _first_map(self, launch: Launch) -> GridMap:
        if launch.generate:
            return blank(self.config.size)
        return autosave.last_drawing() or replace(read_map(FIRST_MAP), name="")

    def _keep(self, drawing: str, grid: GridMap) -> None:
        self.writer.write(autosave.folder() / drawing, partial(autosave.keep, grid))

    @property
    def arena(self) -> GridArena:
        return self.race.arena

    def say(self, text: str, tone: Tone = "muted") -> None:
        self.notice = Notice(text, tone, time.monotonic() + 2.5 + len(text) / 20 + 4 * (tone == "bad"))

    def complain(self, text: str) -> None:
        self.say(text, "bad")

    # Maps

    def _errand(
        self, kind: str, doing: str, name: str, *arguments: Any, then: Callable[[Any], object]
    ) -> None:
        if kind in self._errands:
            self.engine.cancel(self._errands[kind][0])
        job = self.engine.start(name, *arguments, on_message=then, on_failure=self.complain)
        self._errands[kind] = job, doing

    def _doing(self, kind: str) -> bool:
        return kind in self._errands and self._errands[kind][0].running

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
        elif is_model(path):
            self.enter(str(path))
        else:
            self._errand("map", f"Reading {path.name}", "open_map", path, then=opened)

    def save_map(self, path: Path) -> None:
        loss = " That format keeps no start or goal." * (path.suffix.lower() == ".map")
        self.writer.write(path, partial(write_map, self.editor.grid), f"Saved {path}.{loss}")

    def save_gif(self, path: Path) -> None:
        outside = [player.name for player in self.arena.players if player.outside_training]
        arguments = self.race.grid, self.race.recordings(), path, self.theme.name, outside
        self._errand(
            "gif", "Recording the GIF", "film", *arguments, then=lambda _: self.say(f"Saved {path}.", "good")
        )

    @property
    def gif_obstacle(self) -> str:
        if self._doing("gif"):
            return "One GIF is being recorded already."
        return "" if finished(self.arena) else "A GIF shows the whole race, and this one is not over yet."

    # Racers

    def set_field(self, field: list[str]) -> None:
        self.field, self.replay, self._chosen_focus, self._peeking = field, [], None, False
        self.guests += [name for name in field if name not in (*self.config.roster, *self.guests)]
        self.restart()

    def toggle_racer(self, name: str) -> None:
        if self.field == [name]:
            self.say("A race needs one racer at least. Add another first.", "warning")
        elif name in self.field:
            self.set_field([other for other in self.field if other != name])
        elif len(self.field) < MOST_RACERS:
            self.set_field([*self.field, name])
        else:
            self.say(f"{MOST_RACERS} is the most that can race. Take one out first.", "warning")

    def enter(self, name: str) -> None:
        """Add a racer, in place of the last if the field is full."""
        others = [other for other in self.field if other != name]
        place = f" in place of {label(others[-1])}" if len(others) == MOST_RACERS else ""
        self.set_field([*others[: MOST_RACERS - 1], name])
        self.say(f"{label(name)} joins the race{place}.", "good")

    def _new_race(self) -> Race:
        field: list[str] | list[Recording] = self.replay or self.field
        return Race(self.engine, self.config, self.editor.grid, field, self.viewing, self.complain)

    def restart(self) -> None:
        """Run every racer afresh."""
        self.race.cancel()
        if self.shortest is None:  # the engine may have stopped before it answered
            self._measured = None
        self.race = self._new_race()
        self.playback.show(self.arena)
        self.viewing.hover, self._moved_at = None, time.monotonic()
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

    # Training

    @property
    def trainee(self) -> str | None:
        """The kind of network in view, or else the roster's first."""
        networks = [name for name, entry in self.config.roster.items() if entry.policy == "network"]
        entries = [self.race.racers[index].entry for index in self.shown_players]
        racing = [entry.trained_as for entry in entries if entry and entry.trained_as in networks]
        return next(iter([*racing, *networks]), None)

    def toggle_training(self) -> None:
        if self.training and self.training.running:
            self.training.stop()
            self.training = None
            self.say("Training stopped.")
        elif agent := self.trainee:
            try:
                self.training = Training(agent)
            except OSError as error:
                self.complain(
                    f"Training needs to write under runs/ here: {error.strerror}. Start Fogwalk elsewhere."
                )

    def _watch_training(self) -> bool:
        training = self.training
        if not (training and training.poll()):
            return False
        if training.failure:
            self.complain(f"Training failed: {training.failure}")
            self.training = None
        elif not training.running:
            self.enter(str(training.folder))
        return True

    # Time

    @property
    def waiting_for(self) -> str:
        """What is being waited for, once that has lasted long enough to be worth saying."""
        waited = time.monotonic() - self._moved_at
        doing = [words for job, words in self._errands.values() if job.running and words]
        if self.race.begun and self.race.loading and waited > 2:
            return f"Loading {self.race.loading[0]}. The first time, the engine has to be compiled"
        if doing or waited < 0.3 or not self.race.begun:
            return doing[0] if doing else ""
        if self.race.loading:
            return f"Loading {self.race.loading[0]}"
        if self.playback.playing and self.race.person is None:
            slowest = (
                p for p in self.arena.players if not p.trace.finished and p.trace.steps <= self.playback.step
            )
            return next((f"Waiting for {player.name} to move" for player in slowest), "")
        return ""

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
        """Let time pass. Return whether the window should be drawn again."""
        changed = self.engine.poll() | self._watch_training()
        for text, failed in self.writer.poll():
            self.say(text, "bad" if failed else "good")
            changed = True
        self.settle()
        if self.playback.advance(seconds, 0 if self.race.person is None else PERSON_SPEED):
            changed, self._moved_at = True, time.monotonic()
        if self.notice and time.monotonic() > self.notice.until:
            changed, self.notice = True, None
        self._ask_for_explanations()
        return changed

    def _ask_for_explanations(self) -> None:
        playback, overlays, step = self.playback, self.viewing.overlays, self.playback.step
        speed = playback.speed if playback.playing and math.isfinite(playback.speed) else 0
        self.viewing.slack = math.ceil(speed / 4) if speed else int(playback.time != step)
        ahead = step + round(speed / 60)  # where the clock will be when the answer is drawn
        steps = [ahead, ahead + 1] if playback.playing else [step, step + 1, step - 1]
        players = self.shown_players
        wanted = players if overlays & _EXPLAINED else [i for i in players if i == self.arena.subject]
        self.race.explain(wanted, steps, frozenset(overlays & {"expanded", "forecast"}))

    def close(self) -> None:
        self.editor.release()
        if self.training and self.training.running:
            self.training.stop()
        self.engine.close()
        self.writer.close()


def is_model(path: Path) -> bool:
    try:
        return (path / CARD).is_file()
    except OSError:
        return False
