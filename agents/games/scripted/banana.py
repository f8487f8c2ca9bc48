"""The ray-follower: turn to the nearest yellow banana in sight, and away from blue ones and walls."""

import numpy as np
from numpy.typing import NDArray

from simulator.games.banana import rules
from simulator.games.banana.rules import BLUE, DISTANCE, FORWARD, TURN_LEFT, TURN_RIGHT, WALL, YELLOW
from simulator.games.player import Turn

_DEGREES = np.array(rules.RAY_DEGREES)
_TOWARDS = np.select([_DEGREES > 90, _DEGREES < 90], [TURN_LEFT, TURN_RIGHT], FORWARD)
_DELAYS = 3 * np.abs(np.radians(_DEGREES - 90)) / rules.TURN  # a turn counts triple, or it would dither
_FRONT = np.abs(_DEGREES - 90) <= 20
_TOO_NEAR = 3.0


def act(turn: Turn) -> NDArray[np.int64]:
    rays = turn.observations[:, : rules.SIDEWAYS].reshape(len(turn.slots), -1, rules.PER_RAY)
    distances = rays[..., DISTANCE] * rules.RANGE
    delays = np.where(rays[..., YELLOW] > 0, distances / rules.SPEED + _DELAYS, np.inf)
    actions = np.where(np.isfinite(delays.min(axis=1)), _TOWARDS[delays.argmin(axis=1)], FORWARD)
    turning = turn.previous >= TURN_LEFT
    actions[turning & (actions != turn.previous)] = FORWARD  # never straight back the other way
    blocked = ((rays[..., BLUE] + rays[..., WALL] > 0) & (distances < _TOO_NEAR) & _FRONT).any(axis=1)
    away = np.where(distances @ np.sign(_DEGREES - 90) > 0, TURN_LEFT, TURN_RIGHT)
    return np.where(blocked, np.where(turning, turn.previous, away), actions)
