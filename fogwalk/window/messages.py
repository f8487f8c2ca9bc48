"""What the window and its child process say to each other, besides maps and chunks of episodes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from simulator.grid.agent import Explanation
from simulator.grid.state import Sensor


class Start(NamedTuple):
    """Run the function of this name in `jobs`."""

    name: str
    arguments: tuple[Any, ...]


class Cancel(NamedTuple):
    """Stop the job."""


class Done(NamedTuple):
    failure: str = ""


class Move(NamedTuple):
    """A person's next action."""

    action: int


class Explain(NamedTuple):
    step: int
    expanded: bool  # whether to send the expanded cells, which can be millions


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
    explains: bool = False
