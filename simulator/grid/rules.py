"""The rules of the fog grid: beginning an episode, sensing and stepping."""

import numpy as np
from numpy.typing import NDArray

from simulator.grid.inference import apply_count, around, infer_jointly, learn, propagate
from simulator.grid.state import (
    BLOCKED,
    BUMPED,
    ERROR,
    FREE,
    GIVE_UP,
    RUNNING,
    SEEN,
    SOLVED,
    STEP_LIMIT,
    STUCK,
    UNKNOWN,
    Sensor,
    Slots,
    World,
)
from simulator.jit import helper, kernel, wide
from simulator.maps.batch import MapBatch

_SIGHT, _COUNT, _JOINT, _FULL = (int(s) for s in (Sensor.SIGHT, Sensor.COUNT, Sensor.JOINT, Sensor.FULL))


@helper
def offset(action: int, width: int) -> int:
    """From a cell to its neighbour: left, up, right or down."""
    length = width if action & 1 else 1
    return length if action & 2 else -length


@helper
def _arrive(world: World, slot: int, cell: int) -> None:
    known, width = world.known, world.known.cols + 2
    known.position[slot] = cell
    known.visits[slot, cell] += 1
    known.last_visit[slot, cell] = known.steps[slot]
    if cell == known.goal[slot]:
        world.outcome[slot] = SOLVED
    if known.visits[slot, cell] > 1:
        return
    known.first_visit[slot, cell] = known.steps[slot]
    learn(known, slot, cell, FREE, SEEN)
    if world.sensor == _SIGHT:
        for action in range(4):
            other = cell + offset(action, width)
            learn(known, slot, other, wide(world.walls[slot, other]), SEEN)
    elif world.sensor == _COUNT or world.sensor == _JOINT:
        count = 0
        for other in around(cell, width):
            count += world.walls[slot, other] == BLOCKED
        known.counts[slot, cell] = count
        apply_count(known, slot, cell)


@helper
def _infer(world: World, slot: int, entry: int) -> None:
    """Draw the conclusions of what was logged from `entry` on."""
    if world.sensor == _COUNT or world.sensor == _JOINT:
        propagate(world.known, slot, entry)
    while world.sensor == _JOINT:
        entry = world.known.n_learned[slot]
        infer_jointly(world.known, slot)
        if entry == world.known.n_learned[slot]:
            break
        propagate(world.known, slot, entry)


@kernel
def begin(world: World, slots: Slots, maps: MapBatch, indices: NDArray[np.int64]) -> None:
    """Start map `indices[i]` in `slots[i]`."""
    known, width = world.known, world.known.cols + 2
    for i in range(len(slots)):
        slot, index = slots[i], indices[i]
        for row in range(known.rows):
            source = maps.walls[maps.layout[index], row]
            walls = world.walls[slot, (row + 1) * width + 1 :]
            cells = known.cells[slot, (row + 1) * width + 1 :]
            for col in range(known.cols):
                walls[col] = source[col]
                cells[col] = np.uint8(source[col]) if world.sensor == _FULL else UNKNOWN
        known.counts[slot].fill(-1)
        known.visits[slot].fill(0)
        known.bumps_from[slot].fill(0)
        known.steps[slot] = known.bumps[slot] = known.n_learned[slot] = 0
        known.goal[slot] = (maps.goals[index, 0] + 1) * width + maps.goals[index, 1] + 1
        world.outcome[slot] = RUNNING
        learn(known, slot, known.goal[slot], FREE, SEEN)
        _arrive(world, slot, (maps.starts[index, 0] + 1) * width + maps.starts[index, 1] + 1)
        _infer(world, slot, wide(0))


@kernel
def step(world: World, slot: int, action: int) -> None:
    """Take one action in a running episode. The trail must have room for it."""
    known = world.known
    if action < 0 or action > 3:
        world.outcome[slot] = STUCK if action == GIVE_UP else ERROR
        return
    world.trail[slot, known.steps[slot]] = action
    known.steps[slot] += 1
    entry, here = known.n_learned[slot], known.position[slot]
    target = here + offset(action, known.cols + 2)
    if world.walls[slot, target] == FREE:
        _arrive(world, slot, target)
    else:
        known.bumps[slot] += 1
        known.bumps_from[slot, here] = min(known.bumps_from[slot, here] + 1, 255)
        learn(known, slot, target, BLOCKED, BUMPED)
    _infer(world, slot, entry)
    if world.outcome[slot] == RUNNING and known.steps[slot] >= world.limit:
        world.outcome[slot] = STEP_LIMIT


@kernel
def step_all(world: World, slots: Slots, actions: NDArray[np.int64]) -> None:
    for i in range(len(slots)):
        step(world, slots[i], actions[i])


@kernel
def follow(world: World, slot: int, actions: NDArray[np.uint8], stood: NDArray[np.int64]) -> None:
    """Take recorded actions for as long as the episode runs, and note the cell stood on after each."""
    for i in range(len(actions)):
        if world.outcome[slot] == RUNNING:
            step(world, slot, wide(actions[i]))
        stood[i] = world.known.position[slot]


@kernel
def copy_trails(world: World, slots: Slots, out: NDArray[np.uint8]) -> None:
    """Write the actions of these episodes into `out`, one after another."""
    end = 0
    for slot in slots:
        trail, target = world.trail[slot], out[end:]
        for i in range(world.known.steps[slot]):
            target[i] = trail[i]
        end += world.known.steps[slot]
