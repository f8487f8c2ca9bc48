"""The smallest game: a light shows on the left or the right, and naming its side scores a point."""

from typing import NamedTuple

import numpy as np

from simulator.games.game import Game
from simulator.jit import kernel
from simulator.maps.rng import below

SEATS = ("guesser",)


class World(NamedTuple):
    side: np.ndarray  # (B,)


@kernel
def deal(world, table, slots):
    for slot in slots:
        world.side[slot] = below(table.rng[slot], 2)


def move(world, table, slots, actions):
    right = actions == world.side[slots, None]
    table.rewards[slots] = right
    table.scores[slots] += right
    deal(world, table, slots)


def observe(world, table, slots):
    table.observations[slots] = world.side[slots, None, None]


GAME = Game(
    name="light",
    title="Name the light",
    seats=SEATS,
    actions=("left", "right"),
    observation_size=1,
    observation_range=(0, 1),
    max_steps=20,
    pace=4,
    new_world=lambda size: World(np.zeros(size, np.int64)),
    deal=deal,
    move=move,
    observe=observe,
    plausible=lambda world: np.isin(world.side, (0, 1)).all(),
)
