"""What the window and its child process say to each other, besides maps and chunks of episodes."""

import pickle
import queue
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays
from simulator.grid.agent import Explanation
from simulator.grid.state import Sensor

Inbox = queue.SimpleQueue[Any]


def received(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """Each (job, message) until the other process ends."""
    while True:
        try:
            yield pickle.load(stream)
        except (EOFError, OSError, pickle.UnpicklingError):
            return


class Start(NamedTuple):
    """Run the function of this name in `jobs`."""

    name: str
    arguments: tuple[Any, ...]


class Cancel(NamedTuple):
    """Stop the job."""


class Done(NamedTuple):
    failure: str = ""


# On the grid


class Move(NamedTuple):
    """A person's next action."""

    action: int


class Explain(NamedTuple):
    step: int
    overlays: frozenset[str]  # what is not shown is not sent: it can be millions of cells


class Explained(NamedTuple):
    step: int
    explanation: Explanation


@dataclass(frozen=True)
class Entry:
    """Who a name turned out to be."""

    name: str
    sensor: Sensor
    teacher: str | None = None
    trained_as: str | None = None  # for a network, the roster name to train another like it by
    outside_training: bool = False
    hybrid: bool = False
    explains: bool = False


# In a game


class Seated(NamedTuple):
    """Who the names at a table turned out to be, by seat."""

    names: list[str]
    trained_as: tuple[str | None, ...]
    returns: list[tuple[float, float]]  # the range of a categorical network's atoms


class Frames(NamedTuple):
    arrays: Arrays
    finished: bool


class Moves(NamedTuple):
    """The people's next actions, by seat."""

    actions: dict[int, int]


class Survey(NamedTuple):
    step: int


class Floor(NamedTuple):
    step: int
    values: NDArray[np.float32]  # (rows, cols)
