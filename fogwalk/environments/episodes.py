"""What an environment needs of an arena."""

from numbers import Integral
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

Arrays = dict[str, NDArray]
Feedback = tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]  # rewards, terminated, truncated


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


class Episodes(Protocol):
    """An endless run of training episodes in each of `size` slots. A single environment is a batch of one.

    It trusts its caller: actions are valid, and every slot has been seeded and reset. What it returns is new.
    """

    name: str  # for messages and the window's title
    actions: tuple[str, ...]
    size: int
    fps: float

    def observation_space(self) -> spaces.Space: ...

    def seed(self, slot: int, random: np.random.Generator) -> None:
        """A slot's episodes depend on this alone, and not on the other slots."""

    def reset(self, slots: NDArray[np.int64]) -> None: ...

    def observe(self) -> tuple[Any, Arrays]:
        """The observations and the infos."""

    def step(self, actions: NDArray[np.int64]) -> tuple[Any, Feedback, Arrays]:
        """A slot whose episode has ended begins the next, in place of its step."""

    def picture(self, slot: int, size: int) -> NDArray[np.uint8]: ...
