"""The rules of Dots. Places are whole (x, y) pixels with y down; degrees turn from the right towards the top."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.games.game import Game, Slots, Table
from simulator.jit import helper, kernel
from simulator.maps.rng import Rng, below

WIDTH, HEIGHT = 640, 480
DOTS, DOT_RADIUS = 100, 5
SIGHT = 100  # beyond a player's own radius
DECAY_STEPS = 60
EATING_SCORE = 100
DOT_REWARD, EATING_REWARD, STEP_REWARDS = 0.01, 1.0, (-0.001, 0.001)

RED, YELLOW = range(2)
MOVES = ((-1, 0), (0, -1), (1, 0), (0, 1))  # left, up, right, down

# An observation: a ray for each degree, the walls in the order of MOVES, its own radius and the other's.
RAYS, WALLS, RADII = 360, 360, 364
EMPTY_RAY = 1.0

_RAY_X, _RAY_Y = np.cos(np.radians(np.arange(RAYS))), -np.sin(np.radians(np.arange(RAYS)))


class World(NamedTuple):
    place: NDArray[np.int32]  # (B, 2 seats, 2)
    mass: NDArray[np.int32]  # (B, 2 seats); 0 once eaten
    dots: NDArray[np.int16]  # (B, DOTS, 2) the first `left` are still there
    left: NDArray[np.int32]  # (B,)


def new_world(size: int) -> World:
    return World(
        np.zeros((size, 2, 2), np.int32),
        np.zeros((size, 2), np.int32),
        np.zeros((size, DOTS, 2), np.int16),
        np.zeros(size, np.int32),
    )


@helper
def radius(mass: int) -> int:
    return 10 + mass


@helper
def speed(mass: int) -> int:
    """Halves round to the even number, as Python's do."""
    return max(5 - round(mass / 14), 1)


@helper
def _overlaps(world: World, slot: int, seat: int, x: int, y: int, size: int) -> bool:
    dx, dy = x - world.place[slot, seat, 0], y - world.place[slot, seat, 1]
    return dx * dx + dy * dy < (radius(world.mass[slot, seat]) + size) ** 2


@helper
def _drop(world: World, slot: int, dot: int, rng: Rng) -> None:
    covered = True
    while covered:
        x = DOT_RADIUS + below(rng, WIDTH - 2 * DOT_RADIUS + 1)
        y = DOT_RADIUS + below(rng, HEIGHT - 2 * DOT_RADIUS + 1)
        world.dots[slot, dot, 0], world.dots[slot, dot, 1] = x, y
        covered = _overlaps(world, slot, RED, x, y, DOT_RADIUS) or _overlaps(
            world, slot, YELLOW, x, y, DOT_RADIUS
        )


@kernel
def deal(world: World, table: Table, slots: Slots) -> None:
    """Red starts in the left third, and yellow opposite it through the centre."""
    for slot in slots:
        rng = table.rng[slot]
        x, y = 40 + below(rng, WIDTH // 3 - 40), 40 + below(rng, HEIGHT - 79)
        world.place[slot, RED, 0], world.place[slot, RED, 1] = x, y
        world.place[slot, YELLOW, 0], world.place[slot, YELLOW, 1] = WIDTH - x, HEIGHT - y
        world.mass[slot, RED] = world.mass[slot, YELLOW] = 1
        world.left[slot] = DOTS
        for dot in range(DOTS):
            _drop(world, slot, dot, rng)


@helper
def _heavier(world: World, slot: int) -> int:
    return RED if world.mass[slot, RED] >= world.mass[slot, YELLOW] else YELLOW


@helper
def _walk(world: World, slot: int, seat: int, action: int) -> None:
    """A player's centre stays on the field."""
    for axis, side in enumerate((WIDTH, HEIGHT)):
        to = world.place[slot, seat, axis] + MOVES[action][axis] * speed(world.mass[slot, seat])
        world.place[slot, seat, axis] = min(max(to, 0), side)


@helper
def _eat_dots(world: World, table: Table, slot: int, seat: int) -> None:
    eaten, dots = 0, world.dots[slot]
    for dot in range(world.left[slot] - 1, -1, -1):
        if _overlaps(world, slot, seat, dots[dot, 0], dots[dot, 1], DOT_RADIUS):
            eaten += 1
            last = world.left[slot] - eaten
            dots[dot, 0], dots[dot, 1] = dots[last, 0], dots[last, 1]
    world.left[slot] -= eaten
    world.mass[slot, seat] += eaten
    table.scores[slot, seat] += eaten
    table.rewards[slot, seat] = DOT_REWARD * eaten + STEP_REWARDS[seat]


@helper
def _eat_other(world: World, table: Table, slot: int) -> None:
    eater = _heavier(world, slot)
    prey = 1 - eater
    x, y = world.place[slot, prey, 0], world.place[slot, prey, 1]
    if _overlaps(world, slot, eater, x, y, radius(world.mass[slot, prey])):
        table.scores[slot, eater] += EATING_SCORE
        table.rewards[slot, eater] += EATING_REWARD
        table.rewards[slot, prey] -= EATING_REWARD
        world.mass[slot, prey], table.terminated[slot] = 0, True


@kernel
def move(world: World, table: Table, slots: Slots, actions: NDArray[np.int64]) -> None:
    """Both walk; they eat dots, the heavier first; masses decay; then one may eat the other."""
    for i in range(len(slots)):
        slot, first = slots[i], _heavier(world, slots[i])
        for seat in (first, 1 - first):
            _walk(world, slot, seat, actions[i, seat])
            _eat_dots(world, table, slot, seat)
            if (table.steps[slot] + 1) % DECAY_STEPS == 0 and world.mass[slot, seat] > 10:
                world.mass[slot, seat] = world.mass[slot, seat] * 97 // 100
        _eat_other(world, table, slot)


@helper
def _see(out: NDArray[np.float32], dx: int, dy: int, size: int, reach: int, sign: int) -> None:
    """Shorten each ray that meets this disc before anything else."""
    squared = dx * dx + dy * dy
    if size * size < squared < (reach + size) ** 2:
        centre = math.degrees(math.atan2(-dy, dx))
        half = math.degrees(size / math.sqrt(squared - size * size))  # a tangent, so never too narrow
        for degree in range(math.ceil(centre - min(half, 90)), math.floor(centre + min(half, 90)) + 1):
            ray = degree + RAYS * (degree < 0)
            along = dx * _RAY_X[ray] + dy * _RAY_Y[ray]
            depth = size * size - squared + along * along
            if depth >= 0:
                distance = (along - math.sqrt(depth)) / reach
                if distance < abs(out[ray]):
                    out[ray] = sign * distance


@kernel
def observe(world: World, table: Table, slots: Slots) -> None:
    for slot in slots:
        for seat in range(2):
            out, x, y = table.observations[slot, seat], world.place[slot, seat, 0], world.place[slot, seat, 1]
            own, other = radius(world.mass[slot, seat]), radius(world.mass[slot, 1 - seat])
            reach = own + SIGHT
            out.fill(EMPTY_RAY)
            for dot in range(world.left[slot]):
                _see(out, world.dots[slot, dot, 0] - x, world.dots[slot, dot, 1] - y, DOT_RADIUS, reach, 1)
            if world.mass[slot, 1 - seat]:
                rival = world.place[slot, 1 - seat]
                _see(out, rival[0] - x, rival[1] - y, other, reach, -1)
            out[WALLS], out[WALLS + 1] = x / reach, y / reach
            out[WALLS + 2], out[WALLS + 3] = (WIDTH - x) / reach, (HEIGHT - y) / reach
            out[RADII], out[RADII + 1] = own / reach, other / reach


def plausible(world: World) -> bool:
    limits = ((world.left, DOTS), (world.mass, DOTS + 1), (world.place, WIDTH), (world.dots, WIDTH))
    return all(((array >= 0) & (array <= most)).all() for array, most in limits)


GAME = Game(
    name="dots",
    title="Dots",
    seats=("red", "yellow"),
    actions=("left", "up", "right", "down"),
    observation_size=RADII + 2,
    observation_range=(-1.0, 6.0),
    max_steps=1000,
    pace=30,
    new_world=new_world,
    deal=deal,
    move=move,
    observe=observe,
    plausible=plausible,
    step_rewards=STEP_REWARDS,
)
