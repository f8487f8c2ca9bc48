"""What a game is, and the state that every game has. B is slots, P seats and D the size of an observation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Slots = NDArray[np.int64]


class Table(NamedTuple):
    """The part of a batch of episodes that players, trainers and scorers read."""

    observations: NDArray[np.float32]  # (B, P, D)
    rewards: NDArray[np.float32]  # (B, P) of the latest step
    scores: NDArray[np.int32]  # (B, P)
    steps: NDArray[np.int32]  # (B,)
    terminated: NDArray[np.bool_]  # (B,) the game is over
    truncated: NDArray[np.bool_]  # (B,) time ran out, which says nothing of what the position is worth
    rng: NDArray[np.uint64]  # (B, 1) the world's own chance


@dataclass(frozen=True)
class Game:
    """Rules, as kernels over a `Table` and the game's own `world`: a named tuple of arrays, each (B, ...)."""

    name: str
    title: str
    seats: tuple[str, ...]
    actions: tuple[str, ...]
    observation_size: int
    observation_range: tuple[float, float]
    max_steps: int
    pace: float  # steps a second at which a person can play
    new_world: Callable[[int], Any]
    deal: Callable[[Any, Table, Slots], None]  # lay out a fresh episode from `Table.rng`
    move: Callable[
        [Any, Table, Slots, NDArray[np.int64]], None
    ]  # (n, P) actions; rewards, scores, terminated
    observe: Callable[[Any, Table, Slots], None]
    plausible: Callable[[Any], bool]  # whether a stored world is safe for the kernels, which check no bounds
    step_rewards: tuple[float, ...] = (0.0,)  # the part of each seat's reward that comes with every step
