"""What the window knows of one arena. It needs no display: commands change it and views read it."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from fogwalk.config import Config
from fogwalk.window.desk import Desk
from fogwalk.window.engine import Job
from fogwalk.window.playback import Playback
from fogwalk.window.racers import label
from fogwalk.window.training import Training
from simulator.arena import Arena, Tone, Viewing, finished
from simulator.drawing.theme import Theme

MOST_RACERS = 6
TOO_MANY = f"The window races at most {MOST_RACERS} agents at a time; these are the first."


class Badge(NamedTuple):
    """A few words in the top bar about what is being raced on."""

    words: str
    tone: Tone
    icon: str


class Race(Protocol):
    @property
    def loading(self) -> list[str]:
        """Those who have not yet taken their places."""


class Session(ABC):
    race: Race
    viewing: Viewing
    playback: Playback

    def __init__(self, desk: Desk, config: Config, named: list[str], most: int = MOST_RACERS) -> None:
        self.desk, self.config, self.say = desk, config, desk.say
        self.roster = config.roster_of(config.arena)
        self.field = named[:most]
        self.guests = [name for name in self.field if name not in self.roster]
        self.dialog: str | None = None
        self.training: Training | None = None
        self._errands: dict[str, tuple[Job, str]] = {}  # at most one of a kind, with what to say meanwhile
        self._moved_at = time.monotonic()
        if len(named) > most:
            self.say(TOO_MANY, "warning")

    @property
    @abstractmethod
    def arena(self) -> Arena: ...

    @property
    @abstractmethod
    def badge(self) -> Badge: ...

    @property
    def theme(self) -> Theme:
        return self.arena.dress(self.desk.theme)

    def complain(self, text: str) -> None:
        self.say(text, "bad")

    # Files

    def _errand(
        self, kind: str, doing: str, name: Any, *arguments: Any, then: Callable[[Any], object]
    ) -> None:
        if kind in self._errands:
            self.desk.engine.cancel(self._errands[kind][0])
        job = self.desk.engine.start(name, *arguments, on_message=then, on_failure=self.complain)
        self._errands[kind] = job, doing

    def _doing(self, kind: str) -> bool:
        return kind in self._errands and self._errands[kind][0].running

    def open(self, path: Path) -> None:
        """A trained model's folder."""
        self.enter(str(path))

    @abstractmethod
    def _film(self, path: Path) -> tuple[object, ...]:
        """The name of the job that records the race, and its arguments."""

    def save_gif(self, path: Path) -> None:
        self._errand(
            "gif", "Recording the GIF", *self._film(path), then=lambda _: self.say(f"Saved {path}.", "good")
        )

    @property
    def gif_obstacle(self) -> str:
        if self._doing("gif"):
            return "One GIF is being recorded already."
        return "" if finished(self.arena) else "A GIF shows the whole race, and this one is not over yet."

    # Racers

    def set_field(self, field: list[str]) -> None:
        self.field = field
        self.guests += [name for name in field if name not in (*self.roster, *self.guests)]
        self.focus_on(None)
        self.restart()

    def toggle_racer(self, name: str) -> None:
        if set(self.field) == {name}:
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

    def restart(self) -> None:
        """Run every racer afresh. A subclass makes the new race first."""
        self.playback.show(self.arena)
        self._moved_at = time.monotonic()

    @property
    @abstractmethod
    def repeatable(self) -> bool:
        """Whether running the race again would give the same."""

    def focus_on(self, player: int | None) -> None:
        self.viewing.focus = player

    # Keys that are held, for an arena that is played in real time

    def press(self, key: str) -> bool:
        """Return whether the key steers, and so is no command."""
        return False

    def release(self, key: str) -> None:
        return None

    @abstractmethod
    def let_go(self) -> None:
        """The user has turned to something else, so whatever they were in the middle of stops."""

    # Training

    @abstractmethod
    def _kinds_in_view(self) -> list[str | None]:
        """The roster names that the networks in view were trained as."""

    @property
    def trainee(self) -> str | None:
        """The kind of network in view, or else the roster's first."""
        networks = [name for name, entry in self.roster.items() if entry.policy in ("network", "dqn")]
        return next((name for name in (*self._kinds_in_view(), *networks) if name in networks), None)

    def toggle_training(self) -> None:
        if self.training and self.training.running:
            self.training.stop()
            self.training = None
            self.say("Training stopped.")
        elif agent := self.trainee:
            try:
                self.training = Training(agent, self.config.arena)
            except OSError as error:
                self.complain(
                    f"Training needs to write under runs/ here: {error.strerror}. Start Fogwalk elsewhere."
                )

    def watch_training(self) -> bool:
        """Return whether there is anything new to show."""
        training = self.training
        if not (training and training.poll()):
            return False
        if training.failure:
            self.complain(f"Training failed: {training.failure}")
            self.training = None
        elif not training.running and self.person_at_play:
            self.say(f"{training.folder.name} is trained. Add it under Racers.", "good")
        elif not training.running:
            self.enter(str(training.folder))
        return True

    @property
    @abstractmethod
    def person_at_play(self) -> bool:
        """Whether someone has begun an episode with the keys and not finished it."""

    # Time

    def play(self) -> None:
        self.playback.play()

    def _awaited(self) -> str:
        """A racer that holds the clock up."""
        return ""

    @property
    def waiting_for(self) -> str:
        """What is being waited for, once that has lasted long enough to be worth saying."""
        waited, loading = time.monotonic() - self._moved_at, self.race.loading
        doing = [words for job, words in self._errands.values() if job.running and words]
        if loading and waited > 2:
            return f"Loading {loading[0]}. The first time, the engine has to be compiled"
        if doing or waited < 0.3:
            return doing[0] if doing else ""
        if loading:
            return f"Loading {loading[0]}"
        return f"Waiting for {awaited} to move" if (awaited := self._awaited()) else ""

    def settle(self) -> None:
        """Bring all else into line with what a command has changed."""
        return None

    @abstractmethod
    def update(self, seconds: float) -> bool:
        """Let time pass. Return whether the window should be drawn again."""

    def _advance(self, seconds: float, least_speed: float = 0) -> bool:
        if moved := self.playback.advance(seconds, least_speed):
            self._moved_at = time.monotonic()
        return moved

    def _steps_to_explain(self) -> list[int]:
        """The most pressing first. The view is told how stale an explanation may be meanwhile."""
        playback, step = self.playback, self.playback.step
        speed = playback.speed if playback.playing and math.isfinite(playback.speed) else 0
        self.viewing.slack = math.ceil(speed / 4) if speed else int(playback.time != step)
        ahead = step + round(speed / 60)  # where the clock will be when the answer is drawn
        return [ahead, ahead + 1] if playback.playing else [step, step + 1, step - 1]

    def close(self) -> None:
        self.let_go()
        if self.training and self.training.running:
            self.training.stop()
