"""What the simulator needs of an agent."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from simulator.grid.state import Knowledge, Sensor, Slots, World


@dataclass
class Explanation:
    """What lies behind the next decision, for the window to draw. An agent fills in what it has."""

    plan: NDArray[np.int64] | None = None  # (n, 2) cells from the agent to the goal
    expanded: NDArray[np.int64] | None = None  # (n, 2) cells that textbook A* expands from here, in order
    probabilities: NDArray[np.float32] | None = None  # (4,) left, up, right, down, on the map
    inputs: dict[str, NDArray] = field(default_factory=dict)  # each 2D, as the network sees it
    layers: dict[str, NDArray] = field(default_factory=dict)  # each (rows, cols), from 0 to 1


class Agent(Protocol):
    """A sensor and a policy, deciding for a batch of episodes at once. It serves one batch at a time."""

    sensor: Sensor
    complete: bool = False  # arrives or proves that it cannot, so no step limit applies
    max_batch: int = 256

    def reset(self, known: Knowledge, slots: Slots) -> None:
        """Forget these slots: episodes begin there, or are taken up at whatever step `known` shows."""

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        """One action for each slot, or GIVE_UP, or FAULT."""

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        return Explanation()

    def effort(self, slots: Slots) -> NDArray[np.int64]:
        """(n, 2) replans and cells expanded so far; -1 for what the agent does not do or count."""
        return np.full((len(slots), 2), -1)

    def rescues(self, slots: Slots) -> NDArray[np.int64]:
        """How often random moves took over; -1 for an agent that has no rescue."""
        return np.full(len(slots), -1)

    def fault(self, slot: int) -> str:
        """Why the agent answered FAULT."""
        return ""

    def close(self) -> None:
        """Let go of whatever outlives the object, such as a child process."""
        return None


class CompiledAgent(Protocol):
    def run(self, world: World, slots: Slots) -> None:
        """Call the engine's `step` in each slot until its episode ends or its trail is full."""
