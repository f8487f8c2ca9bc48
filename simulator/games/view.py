"""What the window and the recorder need of a game, besides its rules. Its `view` module has a `VIEW`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from simulator.archive import Arrays
from simulator.drawing.ground import draw_ground
from simulator.drawing.legend import Key
from simulator.drawing.pen import Pen, Point
from simulator.drawing.theme import Colour, Theme
from simulator.games.trace import Trace


class Field(NamedTuple):
    """Where a game's ground lies on a surface."""

    rect: Rect
    scale: float  # pixels to one of the game's units

    def at(self, place: NDArray | Point) -> Point:
        return self.rect.x + float(place[0]) * self.scale, self.rect.y + float(place[1]) * self.scale

    def all_at(self, places: NDArray) -> list[Point]:
        """Of (n, 2) places."""
        return (places * self.scale + self.rect.topleft).tolist()


class Scene(NamedTuple):
    trace: Trace
    time: float  # in steps, and no later than the trace's last
    first: int  # the player in the first seat, which picks its colour
    overlays: Collection[str]


@dataclass(frozen=True)
class View:
    size: tuple[float, float]  # the width and height of the ground, in the game's units
    colours: Mapping[str, tuple[Colour, ...]]  # of the players, by theme
    overlays: Mapping[str, str]  # what each of its own shows
    draw: Callable[[Pen, Field, Scene], None]  # all that stands on the ground
    legend: Mapping[str, Key]  # an entry that is named after an overlay comes and goes with it
    figures: Callable[[Trace, int, int], dict[str, int]]  # up to two besides the score, of a seat at a step
    mark: str  # what a notch in the timeline means
    marked: Callable[[Trace, int], NDArray[np.bool_]]  # for each frame, of a seat
    keys: tuple[int, int, int, int]  # the actions of the keys for left, up, right and down
    coasts: bool  # with no key held, a person's last action goes on; otherwise the game waits
    hints: tuple[str, ...]  # the rules, for a person
    ending: str = ""  # how the winner won, if the game was over before time ran out
    # From a frame, the same with the first seat moved to each of (rows, cols) places; arrays are (rows, cols, ...).
    everywhere: Callable[[Arrays], Arrays] | None = None

    def dress(self, theme: Theme) -> Theme:
        return replace(theme, players=self.colours[theme.name])

    def fit(self, area: Rect) -> Field:
        scale = max(min(area.width / self.size[0], area.height / self.size[1]), 1 / min(self.size))
        rect = Rect(0, 0, round(self.size[0] * scale), round(self.size[1] * scale))
        rect.center = area.center
        return Field(rect, scale)

    def paint(self, pen: Pen, field: Field, scene: Scene, floor: NDArray[np.float32] | None = None) -> None:
        """The ground, tinted by the values of its places if there are any, and the scene on it."""
        draw_ground(pen, field.rect, floor)
        if scene.trace.begun:
            pen.surface.set_clip(field.rect)
            self.draw(pen, field, scene)
            pen.surface.set_clip(None)


def load_view(name: str) -> View:
    return import_module(f"simulator.games.{name}.view").VIEW
