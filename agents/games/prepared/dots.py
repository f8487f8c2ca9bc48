"""The 366 numbers of Dots, each on a scale that suits a network. Nothing is added to what the player sees."""

import numpy as np
from numpy.typing import NDArray

from simulator.games.dots.rules import RADII, RAYS, WALLS

_BLUR = 6  # degrees: about as wide as a far dot, so that what is learned of one ray serves its neighbours
_APART = (np.arange(RAYS)[:, None] - np.arange(RAYS) + RAYS // 2) % RAYS - RAYS // 2
_BELL = np.exp(-0.5 * (_APART / _BLUR) ** 2) * (np.abs(_APART) <= 4 * _BLUR)
_SPREAD = np.rint(_BELL / _BELL.sum(axis=0) * 2**16) / 2**16  # coarse, so that sums are exact in any order


def prepare(observations: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rays become nearness, negative for the opponent and 0 if empty; the other's radius becomes the lead."""
    rays, walls = observations[:, :RAYS], observations[:, WALLS:RADII]
    own, other = observations[:, RADII], observations[:, RADII + 1]
    nearness = np.rint((np.where(rays < 0, -1, 1) - rays) * 2**16) / 2**16
    sizes = (own - 0.25) * 10, 2 * np.tanh((own - other) * 60)  # a lead of one dot is under 0.01 before this
    return np.column_stack([nearness @ _SPREAD, walls / 2 - 1, *sizes]).astype(np.float32)
