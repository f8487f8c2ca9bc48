"""What the Q-learning trainer needs of an arena. B is environments, P seats and D the flattened inputs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays

Values = Callable[[NDArray[np.float32]], NDArray[np.float32]]  # (n, D) inputs to (n, actions) Q-values


class Task(Protocol):
    """B episodes that step together. Each seat gets a network of its own."""

    seats: int
    actions: int
    shapes: Mapping[str, tuple[int, ...]]  # of the network's inputs, which `see` flattens and joins in order
    standard: NDArray[np.float32] | None = None  # the centre and the unit of a lone input: (2, D), or (2,)

    def start_round(self, index: int) -> NDArray[np.int64]:
        """The slots that must begin afresh for this round: all of them, in the first."""

    def begin(self, slots: NDArray[np.int64]) -> None: ...

    def see(self, slots: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """(n, P, D) inputs and (n, P, actions) legal actions. Called once for each state, final ones too."""

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray, NDArray[np.bool_], NDArray[np.bool_]]:
        """From (B, P) actions: (B, P) rewards, and (B,) which episodes truly ended and which ran out of time.

        It may overrule actions in place; those that it leaves there are learned from.
        """

    def figures(self, networks: Sequence[Values]) -> dict[str, float | None]:
        """This round's line of the learning curves, with validation episodes played by these networks."""

    def snapshot(self) -> Arrays: ...

    def restore(self, arrays: Arrays) -> None: ...
