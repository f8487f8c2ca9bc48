"""Drives the window as a user does: with pygame's own events."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fogwalk.config import load_config
from fogwalk.launch import Launch
from fogwalk.window.app import App
from simulator.arena import finished
from simulator.grid.arena import TRUTH, Card
from simulator.maps.gridmap import Cell, GridMap

# isort: split
import pygame

Point = tuple[int, int]
_MODIFIERS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT}


def open_grid(rows: int = 50, cols: int = 50) -> GridMap:
    return GridMap(np.zeros((rows, cols), bool), (0, 0), (rows - 1, cols - 1))


def random_grid(side: int = 20, seed: int = 0) -> GridMap:
    """Random walls, with a route kept open along the top and the right."""
    walls = np.random.default_rng(seed).random((side, side)) < 0.25
    walls[0] = walls[:, -1] = False
    return GridMap(walls, (0, 0), (side - 1, side - 1))


def launch_of(grid: GridMap | None, agents: list[str], settings: dict | None = None, **others) -> Launch:
    config = load_config(overrides=[("the test", {"window.agents": agents, **(settings or {})})])
    return Launch(config, grid, **others)


class Driver:
    def __init__(self, app: App) -> None:
        self.app = app
        self.frame()

    @property
    def session(self):
        return self.app.session

    @property
    def grid(self) -> GridMap:
        return self.session.editor.grid

    @property
    def notice(self) -> str:
        return self.session.desk.notice.text if self.session.desk.notice else ""

    def frame(self, seconds: float = 1 / 60) -> bool:
        return self.app.frame(seconds)

    def post(self, kind: int, **fields) -> None:
        pygame.event.post(pygame.event.Event(kind, **fields))

    def until(self, condition: Callable[[], object], patience: float = 180) -> None:
        """The patience covers compiling on a busy machine; it only keeps a broken test from hanging."""
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the window says {self.notice!r}"
            self.frame()
            time.sleep(0.005)

    def computed(self) -> None:
        self.frame()
        self.until(lambda: finished(self.session.arena) and getattr(self.session, "shortest", 0) is not None)

    def saved(self) -> None:
        self.until(lambda: not self.session.desk.writer.busy)

    def key(self, *keys: str) -> None:
        for key in keys:
            self.hold(key)
            self.hold(key, down=False)
            self.frame()

    def hold(self, key: str, down: bool = True) -> None:
        *modifiers, name = key.split("+") if key != "+" else [key]
        fields = {"key": pygame.key.key_code(name), "mod": sum(_MODIFIERS[m] for m in modifiers)}
        self.post(pygame.KEYDOWN if down else pygame.KEYUP, unicode=name if len(name) == 1 else "", **fields)

    def type(self, text: str) -> None:
        self.post(pygame.TEXTINPUT, text=text)
        self.frame()

    def press(self, at: Point, button: int = 1) -> None:
        self.post(pygame.MOUSEBUTTONDOWN, pos=at, button=button)

    def move(self, to: Point, held: int = 0) -> None:
        self.post(pygame.MOUSEMOTION, pos=to, rel=(0, 0), buttons=tuple(held == b for b in (1, 2, 3)))

    def release(self, at: Point, button: int = 1) -> None:
        self.post(pygame.MOUSEBUTTONUP, pos=at, button=button)

    def drag(self, *points: Point, button: int = 1) -> None:
        self.press(points[0], button)
        for point in points[1:]:
            self.move(point, button)
        self.release(points[-1], button)
        self.frame()

    def click(self, name: str) -> None:
        """A dialog's button by its label, or the window's by its command."""
        if self.app.dialog:
            button = next(button for button in self.app.dialog.kit.buttons if button.face.label == name)
        else:
            button = self.app.chrome.buttons[name]
        self.drag(button.rect.center)

    def drop(self, path: Path) -> None:
        self.post(pygame.DROPFILE, file=str(path))
        self.frame()

    def resize(self, size: Point) -> None:
        self.app.window.size = size
        self.frame()

    def card(self, owner: int = TRUTH) -> Card:
        return next(
            c for c in self.session.arena.cards(self.app.pen, self.app.layout.stage) if c.owner == owner
        )

    def at(self, cell: Cell, owner: int = TRUTH) -> Point:
        x, y = self.card(owner).view.centre(*cell)
        return int(x), int(y)

    def draw(self, *cells: Cell, button: int = 1) -> None:
        self.drag(*map(self.at, cells), button=button)

    def scrub(self, share: float) -> None:
        track = self.app.layout.track
        self.drag((round(track.x + track.width * share), track.centery))

    def pixels(self, area: pygame.Rect | None = None) -> np.ndarray:
        """(height, width, 3) of the window as it is now."""
        self.app.draw(0)
        surface = self.app.pen.surface
        return pygame.surfarray.array3d(surface.subsurface(area or surface.get_rect())).swapaxes(0, 1)


@contextmanager
def driving(launch: Launch, size: Point = (1280, 800)) -> Iterator[Driver]:
    with App(launch, size) as app:
        yield Driver(app)
