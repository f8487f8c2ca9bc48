"""Head for the nearest dot in sight. With none in sight, go straight, turning now and then and before walls."""

import numpy as np
from numpy.typing import NDArray

from simulator.games.dots.rules import EMPTY_RAY, RADII, RAYS, WALLS
from simulator.games.player import Turn

_TOWARDS = (2 - (np.arange(RAYS) + 45) // 90) % 4  # the move nearest to each degree
_WALL_MARGIN = 0.6  # of its range
_RESTLESS = 0.02  # the chance of a turn at each step


def act(turn: Turn) -> NDArray[np.int64]:
    rays, walls = turn.observations[:, :RAYS], turn.observations[:, WALLS:RADII]
    dots = np.where(rays > 0, rays, EMPTY_RAY)
    rows, nearest = np.arange(len(dots)), dots.argmin(axis=1)
    heading = turn.previous % 4
    left, right = (heading - 1) % 4, (heading + 1) % 4
    roomier = np.where(walls[rows, left] > walls[rows, right], left, right)
    roaming = np.where((walls[rows, heading] < _WALL_MARGIN) | (turn.luck < _RESTLESS), roomier, heading)
    return np.where(dots[rows, nearest] < EMPTY_RAY, _TOWARDS[nearest], roaming)
