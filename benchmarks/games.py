"""Steps a second of the games, batched and through their environments, beside Minigrid's, on one core.

    pip install -e ".[bench]"
    python benchmarks/games.py

Each takes random actions, and a step makes every player's observation. The clock is the process's CPU time,
and it runs through every reset. It exits with 1 if a target is missed.
"""

import sys

import numpy as np
from stepping import ENVS, Run, compare, random_actions, single, vector

import fogwalk
from simulator.games import load_game
from simulator.games.batch import Batch
from simulator.maps.recipe import TRAINING

BANANA = "Fogwalk/Banana-v0"


def batched(arena: str) -> Run:
    game = load_game(arena)
    batch, begun = Batch(game, ENVS), ENVS
    batch.begin(batch.slots, 0, TRAINING, 0)
    actions = random_actions(len(game.actions), ENVS, len(game.seats))[: game.max_steps]

    def run() -> int:
        nonlocal begun
        for row in actions:
            batch.step(batch.slots, row)
            if len(ended := np.flatnonzero(batch.ended)):
                batch.begin(ended, 0, TRAINING, begun)
                begun += len(ended)
        return len(actions) * ENVS

    return run


def parallel(arena: str) -> Run:
    env = fogwalk.parallel_env(arena)
    env.reset(seed=0)
    rows = random_actions(env.action_space(env.agents[0]).n, env.num_agents).tolist()
    actions = [dict(zip(env.agents, row, strict=True)) for row in rows]

    def run() -> int:
        for action in actions:
            env.step(action)
            if not env.agents:
                env.reset()
        return len(actions)

    return run


def main() -> int:
    return compare(
        [
            (f"banana, batch of {ENVS}", batched("banana"), 13),
            (f"banana, Gymnasium vector of {ENVS}", vector(BANANA), 13),
            ("banana, Gymnasium single", single(BANANA), None),
            (f"Dots, batch of {ENVS}", batched("dots"), 2.5),
            ("Dots, PettingZoo single", parallel("dots"), None),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
