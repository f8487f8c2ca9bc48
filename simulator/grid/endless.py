"""Kernels for a batch that steps in lockstep and never empties, as reinforcement learners expect."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.grid.rules import offset, step
from simulator.grid.state import RIM, RUNNING, SOLVED, STEP_LIMIT, Knowledge, World
from simulator.jit import kernel

MOST_VISITS = 255


class Observations(NamedTuple):
    """What each agent knows, through a window of H x W cells."""

    cells: NDArray[np.uint8]  # (B, H, W) RIM beyond the map
    visits: NDArray[np.uint8]  # (B, H, W) up to MOST_VISITS
    counts: NDArray[np.int8]  # (B, H, W), or (0, H, W) for a sensor that does not count
    position: NDArray[np.int64]  # (B, 2)
    to_goal: NDArray[np.int64]  # (B, 2) the goal less the position
    action_mask: NDArray[np.int8]  # (B, 4) 1 unless the move is known to be blocked


class Feedback(NamedTuple):
    reward: NDArray[np.float64]  # (B,)
    terminated: NDArray[np.bool_]  # (B,)
    truncated: NDArray[np.bool_]  # (B,)


@kernel
def _advance(world: World, actions: NDArray[np.int64], ended: NDArray[np.bool_], out: Feedback) -> None:
    """Step every slot but those marked `ended`, which have just begun again. Then mark those that end now.

    An episode that starts on its goal is over before any step; its first step says so, and costs nothing.
    """
    for slot in range(len(actions)):
        out.reward[slot] = 0
        if not ended[slot] and world.outcome[slot] == RUNNING:
            step(world, slot, actions[slot])
            out.reward[slot] = -1
        out.terminated[slot] = not ended[slot] and world.outcome[slot] == SOLVED
        out.truncated[slot] = not ended[slot] and world.outcome[slot] == STEP_LIMIT
        ended[slot] = out.terminated[slot] or out.truncated[slot]


@kernel
def _crop(known: Knowledge, layer: NDArray, top: int, left: int, beyond: int, out: NDArray) -> None:
    height, width = out.shape
    first, last = max(-left, 0), min(known.cols - left, width)
    out.fill(beyond)
    for row in range(max(-top, 0), min(known.rows - top, height)):
        start = (top + row + 1) * (known.cols + 2) + left + 1
        for col in range(first, last):  # unsigned indices spare a test for negative ones
            out[np.uint64(row), np.uint64(col)] = min(layer[np.uint64(start + col)], MOST_VISITS)


@kernel
def observe(known: Knowledge, centred: bool, out: Observations) -> None:
    """The window is centred on the agent, or else its corner is the map's."""
    width = known.cols + 2
    for slot in range(len(known.position)):
        here = known.position[slot]
        (row, col), (goal_row, goal_col) = divmod(here, width), divmod(known.goal[slot], width)
        out.position[slot, 0], out.position[slot, 1] = row - 1, col - 1
        out.to_goal[slot, 0], out.to_goal[slot, 1] = goal_row - row, goal_col - col
        top = row - 1 - out.cells.shape[1] // 2 if centred else 0
        left = col - 1 - out.cells.shape[2] // 2 if centred else 0
        _crop(known, known.cells[slot], top, left, RIM, out.cells[slot])
        _crop(known, known.visits[slot], top, left, 0, out.visits[slot])
        if len(out.counts):
            _crop(known, known.counts[slot], top, left, -1, out.counts[slot])
        for action in range(4):
            out.action_mask[slot, action] = known.cells[slot, here + offset(action, width)] & 1 == 0


@kernel
def advance_and_observe(
    world: World,
    actions: NDArray[np.int64],
    ended: NDArray[np.bool_],
    centred: bool,
    feedback: Feedback,
    seen: Observations,
) -> None:
    """Both in one call: for a single episode, handing the state to a kernel costs more than the work."""
    _advance(world, actions, ended, feedback)
    observe(world.known, centred, seen)
