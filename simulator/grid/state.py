"""The state of a batch of episodes: what is true, and what each agent knows.

A grid is stored flat with a one-cell rim, so a cell is one integer and its neighbours are fixed offsets.
Below, B is the number of slots in the batch and N the number of cells, rim included.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEFT, UP, RIGHT, DOWN = range(4)
GIVE_UP = -1  # the agent has no legal action, or has proved that no route exists
FAULT = -2  # the agent raised, hung or answered nonsense
ACTION_NAMES = ("left", "up", "right", "down")

FREE, BLOCKED, UNKNOWN, RIM = range(4)  # the odd values are the ones that cannot be entered

RUNNING, SOLVED, UNREACHABLE, STEP_LIMIT, STUCK, ERROR = range(6)
OUTCOME_NAMES = ("running", "solved", "unreachable", "step_limit", "stuck", "error")

# How a cell was learned. A positive value is an inference: see `proving_cells`.
SEEN, BUMPED = 0, -1

NO_LIMIT = 2**31 - 1

Slots = NDArray[np.int64]


class Sensor(IntEnum):
    BLIND = 0
    SIGHT = 1
    COUNT = 2
    JOINT = 3  # senses as COUNT does, and reasons over several counts at once
    FULL = 4

    @property
    def counts(self) -> bool:
        return self in (Sensor.COUNT, Sensor.JOINT)


class Knowledge(NamedTuple):
    """All that an agent may use. Nothing here depends on a cell that was never sensed."""

    rows: int
    cols: int
    cells: NDArray[np.uint8]  # (B, N) FREE, BLOCKED, UNKNOWN or RIM
    counts: NDArray[np.int8]  # (B, N) blocked neighbours out of eight, or -1 where not sensed
    visits: NDArray[np.int32]  # (B, N) arrivals
    bumps_from: NDArray[np.uint8]  # (B, N) bumps made while standing there, up to 255
    first_visit: NDArray[np.int32]  # (B, N) step of the first arrival; meaningless where visits is 0
    last_visit: NDArray[np.int32]  # (B, N) step of the latest arrival; likewise
    position: NDArray[np.int64]  # (B,)
    goal: NDArray[np.int64]  # (B,)
    steps: NDArray[np.int64]  # (B,)
    bumps: NDArray[np.int64]  # (B,)
    n_learned: NDArray[np.int64]  # (B,) length of the three logs below; the full sensor logs nothing
    learned: NDArray[np.int32]  # (B, N) cells in the order in which they became known
    learned_at: NDArray[np.int32]  # (B, N) the step
    learned_by: NDArray[np.int64]  # (B, N) SEEN, BUMPED or a proof


class World(NamedTuple):
    """The engine's side of a batch. Only the rules read `walls`."""

    sensor: int
    limit: int
    walls: NDArray[np.uint8]  # (B, N) FREE, BLOCKED or RIM
    outcome: NDArray[np.uint8]  # (B,)
    trail: NDArray[np.uint8]  # (B, capacity) the actions so far
    known: Knowledge


BYTES_PER_CELL = 32  # over all the (B, N) arrays above


def new_world(slots: int, shape: tuple[int, int], sensor: Sensor, limit: int = NO_LIMIT) -> World:
    rows, cols = shape
    size = (slots, (rows + 2) * (cols + 2))
    known = Knowledge(
        rows,
        cols,
        cells=np.full(size, RIM, np.uint8),
        counts=np.zeros(size, np.int8),
        visits=np.zeros(size, np.int32),
        bumps_from=np.zeros(size, np.uint8),
        first_visit=np.zeros(size, np.int32),
        last_visit=np.zeros(size, np.int32),
        position=np.zeros(slots, np.int64),
        goal=np.zeros(slots, np.int64),
        steps=np.zeros(slots, np.int64),
        bumps=np.zeros(slots, np.int64),
        n_learned=np.zeros(slots, np.int64),
        learned=np.zeros(size, np.int32),
        learned_at=np.zeros(size, np.int32),
        learned_by=np.zeros(size, np.int64),
    )
    trail = np.zeros((slots, 1024), np.uint8)
    return World(int(sensor), limit, np.full(size, RIM, np.uint8), np.zeros(slots, np.uint8), trail, known)


def with_room(world: World, steps: int = 1) -> World:
    """The same world, with a longer trail if some episode could not take `steps` more steps."""
    capacity = world.trail.shape[1]
    needed = int(world.known.steps.max()) + steps
    if needed <= capacity:
        return world
    return world._replace(trail=np.pad(world.trail, ((0, 0), (0, max(capacity, needed - capacity)))))


def default_limit(shape: tuple[int, int]) -> int:
    """Four fifths of the cells, and at least 2,000."""
    return max(2000, shape[0] * shape[1] * 4 // 5)


def as_grid(known: Knowledge, layer: NDArray) -> NDArray:
    """A (..., rows, cols) view of a (..., N) array, without the rim."""
    return layer.reshape(*layer.shape[:-1], known.rows + 2, known.cols + 2)[..., 1:-1, 1:-1]


def row_col(known: Knowledge, cells: NDArray) -> NDArray[np.int64]:
    """Flat cells as (..., 2) rows and columns."""
    return np.stack(np.divmod(np.asarray(cells, np.int64), known.cols + 2), axis=-1) - 1


def proving_cells(known: Knowledge, proof: int) -> NDArray[np.int64]:
    """The (n, 2) cells whose counts made an inference. A proof is a centre cell above a 5x5 bit mask."""
    bits = np.flatnonzero((proof >> np.arange(25)) & 1)
    return row_col(known, np.array(proof >> 32)) + np.stack(np.divmod(bits, 5), axis=-1) - 2
