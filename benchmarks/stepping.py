"""What the benchmarks of stepping share: random play through Gymnasium, and rates beside Minigrid's."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gymnasium
import minigrid  # noqa: F401
import numpy as np
from measure import one_core

import fogwalk  # noqa: F401

MINIGRIDS = ("MiniGrid-Empty-8x8-v0", "MiniGrid-FourRooms-v0")
ENVS, ROUNDS, SECONDS = 256, 3, 0.5

Run = Callable[[], int]  # takes some steps, and says how many
Case = tuple[str, Run, float | None]  # its name, and its target as a multiple of Minigrid


def random_actions(choices: int, *shape: int) -> np.ndarray:
    return np.random.default_rng(0).integers(choices, size=(2003, *shape))


def single(name: str, **settings: Any) -> Run:
    env = gymnasium.make(name, **settings)
    env.reset(seed=0)
    # Minigrid's first three actions are the ones that turn and move.
    actions = random_actions(3 if name in MINIGRIDS else env.action_space.n).tolist()

    def run() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return run


def vector(name: str, **settings: Any) -> Run:
    envs = gymnasium.make_vec(name, ENVS, **settings)
    envs.reset(seed=0)
    actions = random_actions(envs.single_action_space.n, ENVS)

    def run() -> int:
        """The step that only resets an environment is not counted."""
        return sum(np.count_nonzero(envs.step(row)[4]["steps"]) for row in actions)

    return run


def rate(run: Run) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < SECONDS:
        steps += run()
    return steps / spent


def compare(ours: Sequence[Case]) -> int:
    """Print each rate beside Minigrid's. Return 1 if a target is missed."""
    one_core()
    cases = [*((name, single(name), None) for name in MINIGRIDS), *ours]
    for _, run, _ in cases:
        run()  # compiles the kernels, or loads them
    # The cases take turns, so that a change in the machine's load falls on all of them.
    rates = np.median([[rate(run) for _, run, _ in cases] for _ in range(ROUNDS)], axis=0)
    baseline, missed = rates[: len(MINIGRIDS)].max(), False
    print(f"{'':36}{'steps a second':>16}{'x the faster Minigrid':>24}{'target':>8}")
    for (name, _, target), measured in zip(cases, rates, strict=True):
        short = bool(target and measured < target * baseline)
        missed |= short
        print(f"{name:36}{measured:16,.0f}{measured / baseline:24.1f}{target or '':>8}{'  MISSED' * short}")
    return int(missed)
