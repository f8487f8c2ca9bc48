"""What a viewer needs of an arena. Playback, timeline, leaderboard and recorder know only this."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pygame import Rect

    from simulator.drawing.pen import Pen
    from simulator.drawing.theme import Theme

Tone = Literal["muted", "good", "warning", "bad"]


class Lane(NamedTuple):
    """One player's episode, as far as it has been computed."""

    steps: int
    finished: bool
    marks: NDArray[np.int32]  # rising steps that are worth a look


class Standing(NamedTuple):
    """One player's line on the leaderboard."""

    player: int  # picks its colour and shape
    name: str
    figures: dict[str, int | None]  # None for what this player does not count
    outcome: str
    tone: Tone
    kind: str = ""  # such as "hybrid", where its name alone would mislead
    caveat: str = ""  # what a reader must know before trusting the figures


@dataclass
class Viewing:
    """How an arena is being looked at. It outlasts any one race."""

    overlays: set[str]
    focus: int | None = None  # the one player who is shown
    slack: int = 0  # steps by which an explanation may lag while the race moves
    deadline: float = math.inf  # by `perf_counter`; after it, a card may keep its last picture for one frame


class Arena(Protocol):
    """Players' episodes in one world, which can be shown as they stood at any step."""

    mark: str  # what a lane's marks mean

    def dress(self, theme: "Theme") -> "Theme":
        """The same theme, with this arena's colours for the players."""

    def lanes(self) -> list[Lane]: ...

    def standings(self, step: int) -> list[Standing]:
        """The best first."""

    def natural_size(self) -> tuple[int, int]:
        """The width and height at which a picture of it looks best."""

    def covers(self, pen: "Pen", area: "Rect") -> "list[Rect]":
        """The parts of `area` in which `draw` sees to every pixel."""

    def draw(self, pen: "Pen", area: "Rect", time: float) -> None:
        """`time` is in steps; between two of them, players are on their way."""


def length(arena: Arena) -> int:
    return max((lane.steps for lane in arena.lanes()), default=0)


def ready(arena: Arena) -> int:
    """The last step at which every player's place is known."""
    return min((lane.steps for lane in arena.lanes() if not lane.finished), default=length(arena))


def finished(arena: Arena) -> bool:
    return all(lane.finished for lane in arena.lanes())
