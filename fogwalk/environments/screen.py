"""An environment's `render_mode`: pictures as arrays, or in a window. Pygame loads at the first picture."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogwalk.environments.episodes import Episodes
from simulator.errors import InputError, suggestion

MODES = ["human", "rgb_array"]
FPS = 20
SIZE = 400  # pixels along a side of the arena
MOST_SHOWN = 9


def checked_mode(name: str, mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise InputError(f"{name}: there is no render_mode '{mode}'. {suggestion(str(mode), MODES)}")
    return mode


def _tiled(episodes: Episodes) -> NDArray[np.uint8]:
    """The first few episodes as one picture."""
    count = min(episodes.size, MOST_SHOWN)
    columns = math.ceil(math.sqrt(count))
    tiles = [episodes.picture(slot, min(SIZE, 3 * SIZE // (2 * columns))) for slot in range(count)]
    tiles += [np.full_like(tiles[0], 255)] * (-count % columns)
    return np.vstack([np.hstack(tiles[first : first + columns]) for first in range(0, count, columns)])


class Screen:
    """A window of its own, so that closing one environment leaves the others' open."""

    def __init__(self) -> None:
        self._window: Any = None
        self._clock: Any = None
        self._dismissed = False

    def show(self, episodes: Episodes, fps: float) -> None:
        """Once the user has closed the window, the episodes go on without it."""
        if self._dismissed:
            return
        picture = _tiled(episodes)
        import pygame  # after the picture, whose package silences pygame's banner

        image = pygame.surfarray.make_surface(picture.swapaxes(0, 1))
        if self._window is None:
            pygame.display.init()
            self._window, self._clock = pygame.Window(episodes.name, image.get_size()), pygame.Clock()
        self._window.get_surface().blit(image, (0, 0))
        self._window.flip()
        self._clock.tick(fps)
        for event in pygame.event.get(pygame.WINDOWCLOSE):
            if event.window is self._window:
                self._dismissed = True
            elif event.window is not None:
                pygame.event.post(event)
        pygame.event.get(exclude=pygame.WINDOWCLOSE)  # a full queue would drop the request to close
        if self._dismissed:
            self.close()

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
            self._window = self._clock = None
