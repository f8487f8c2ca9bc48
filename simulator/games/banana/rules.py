"""The banana collector's rules. Places are (x, y) with y down, and a heading turns from x towards y."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.games.game import Game, Slots, Table
from simulator.jit import helper, kernel
from simulator.maps.rng import Rng, chance

SIDE = 50.0
YELLOWS, BLUES = 14, 14  # the first YELLOWS bananas are yellow; one that is eaten comes back elsewhere
BODY, BANANA = 0.8, 1.0  # radii
SPEED, GRIP, TURN = 1.0, 0.6, math.radians(15)  # GRIP: the share of a change of velocity made in one step
CLEAR = 4.0  # no banana appears this near the agent
RANGE = 25.0
RAY_DEGREES = (20, 90, 160, 45, 135, 70, 110)  # 90 is ahead, and 20 is to the right

FORWARD, BACK, TURN_LEFT, TURN_RIGHT = range(4)
YELLOW, WALL, BLUE, AGENT, DISTANCE = range(5)  # of each ray; it is alone here, so AGENT is always 0
PER_RAY = 5
SIDEWAYS, AHEAD = PER_RAY * len(RAY_DEGREES), PER_RAY * len(RAY_DEGREES) + 1  # speeds; sideways is rightwards

_RAYS = np.array([(math.cos(math.radians(90 - d)), math.sin(math.radians(90 - d))) for d in RAY_DEGREES])


class World(NamedTuple):
    place: NDArray[np.float64]  # (B, 2)
    velocity: NDArray[np.float64]  # (B, 2)
    heading: NDArray[np.float64]  # (B,) radians
    bananas: NDArray[np.float32]  # (B, 2, YELLOWS + BLUES) all x, then all y


def new_world(size: int) -> World:
    bananas = np.zeros((size, 2, YELLOWS + BLUES), np.float32)
    return World(np.zeros((size, 2)), np.zeros((size, 2)), np.zeros(size), bananas)


@helper
def _anywhere(rng: Rng, margin: float) -> float:
    return margin + chance(rng) * (SIDE - 2 * margin)


@helper
def _drop(world: World, slot: int, banana: int, rng: Rng) -> None:
    x, y = world.place[slot, 0], world.place[slot, 1]
    while math.hypot(x - world.place[slot, 0], y - world.place[slot, 1]) < CLEAR:
        x, y = _anywhere(rng, 2 * BANANA), _anywhere(rng, 2 * BANANA)
    world.bananas[slot, 0, banana], world.bananas[slot, 1, banana] = x, y


@kernel
def deal(world: World, table: Table, slots: Slots) -> None:
    for slot in slots:
        rng = table.rng[slot]
        for axis in range(2):
            world.place[slot, axis], world.velocity[slot, axis] = _anywhere(rng, CLEAR), 0
        world.heading[slot] = chance(rng) * math.tau
        for banana in range(YELLOWS + BLUES):
            _drop(world, slot, banana, rng)


@helper
def _drive(world: World, slot: int, action: int) -> None:
    world.heading[slot] += TURN * ((action == TURN_RIGHT) - (action == TURN_LEFT))
    thrust = SPEED * ((action == FORWARD) - (action == BACK))
    facing = (math.cos(world.heading[slot]), math.sin(world.heading[slot]))
    for axis in range(2):
        before, velocity = world.place[slot, axis], world.velocity[slot, axis]
        velocity += GRIP * (thrust * facing[axis] - velocity)
        world.place[slot, axis] = min(max(before + velocity, BODY), SIDE - BODY)
        world.velocity[slot, axis] = world.place[slot, axis] - before


@kernel
def move(world: World, table: Table, slots: Slots, actions: NDArray[np.int64]) -> None:
    for i in range(len(slots)):
        slot, gain = slots[i], 0
        _drive(world, slot, actions[i, 0])
        for banana in range(YELLOWS + BLUES):
            dx = world.bananas[slot, 0, banana] - world.place[slot, 0]
            dy = world.bananas[slot, 1, banana] - world.place[slot, 1]
            if dx * dx + dy * dy < (BODY + BANANA) ** 2:
                gain += 1 if banana < YELLOWS else -1
                _drop(world, slot, banana, table.rng[slot])
        table.rewards[slot, 0] = gain
        table.scores[slot, 0] += gain


@helper
def _to_wall(place: float, direction: float) -> float:
    return math.inf if direction == 0 else (SIDE * (direction > 0) - place) / direction


@helper
def _cast(world: World, slot: int, ray_x: float, ray_y: float, out: NDArray[np.float32]) -> None:
    """Flag the first thing that the ray meets, with its distance as a share of RANGE; 1 if it meets none."""
    x, y = world.place[slot, 0], world.place[slot, 1]
    nearest, kind = min(_to_wall(x, ray_x), _to_wall(y, ray_y)), WALL
    for banana in range(YELLOWS + BLUES):
        dx, dy = world.bananas[slot, 0, banana] - x, world.bananas[slot, 1, banana] - y
        along, aside = dx * ray_x + dy * ray_y, dx * ray_y - dy * ray_x
        if abs(aside) <= BANANA and along > 0:
            distance = max(along - math.sqrt(BANANA**2 - aside**2), 0)
            if distance < nearest:
                nearest, kind = distance, YELLOW if banana < YELLOWS else BLUE
    out.fill(0)
    out[kind], out[DISTANCE] = nearest <= RANGE, min(nearest / RANGE, 1)


@kernel
def observe(world: World, table: Table, slots: Slots) -> None:
    for slot in slots:
        out, cos, sin = (
            table.observations[slot, 0],
            math.cos(world.heading[slot]),
            math.sin(world.heading[slot]),
        )
        for ray in range(len(_RAYS)):
            ahead, right = _RAYS[ray, 0], _RAYS[ray, 1]
            seen = out[ray * PER_RAY : (ray + 1) * PER_RAY]
            _cast(world, slot, ahead * cos - right * sin, ahead * sin + right * cos, seen)
        across, down = world.velocity[slot, 0] / SPEED, world.velocity[slot, 1] / SPEED
        out[SIDEWAYS], out[AHEAD] = down * cos - across * sin, across * cos + down * sin


def plausible(world: World) -> bool:
    return all((np.abs(array) <= SIDE).all() for array in (world.place, world.velocity, world.bananas))


GAME = Game(
    name="banana",
    title="Banana collector",
    seats=("collector",),
    actions=("forward", "back", "turn left", "turn right"),
    observation_size=AHEAD + 1,
    observation_range=(-1.0, 1.0),
    max_steps=300,
    pace=12,
    new_world=new_world,
    deal=deal,
    move=move,
    observe=observe,
    plausible=plausible,
)
