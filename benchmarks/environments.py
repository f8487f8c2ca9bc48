"""Steps a second of the Gymnasium environments beside Minigrid's, on one core.

    pip install -e ".[bench]"
    python benchmarks/environments.py

Each is made by `gymnasium.make` or `make_vec` and takes random actions. The clock is the process's CPU time,
and it runs through every reset, so making maps counts. It exits with 1 if a target is missed.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gymnasium
import minigrid  # noqa: F401
import numpy as np

import fogwalk  # noqa: F401

OURS = "Fogwalk/Grid-v0"
MINIGRIDS = ("MiniGrid-Empty-8x8-v0", "MiniGrid-FourRooms-v0")
ENVS, ROUNDS, SECONDS = 256, 3, 0.5

Run = Callable[[], int]  # takes some steps, and says how many


def single(name: str, **settings: Any) -> Run:
    env = gymnasium.make(name, **settings)
    env.reset(seed=0)
    # Minigrid's first three actions are the ones that turn and move.
    actions = np.random.default_rng(0).integers(4 if name == OURS else 3, size=2003).tolist()

    def run() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return len(actions)

    return run


def vector(**settings: Any) -> Run:
    envs = gymnasium.make_vec(OURS, ENVS, **settings)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(4, size=(2003, ENVS))

    def run() -> int:
        """The step that only resets an environment earns no reward, and is not counted."""
        return sum(np.count_nonzero(envs.step(row)[1]) for row in actions)

    return run


def rate(run: Run) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < SECONDS:
        steps += run()
    return steps / spent


def main() -> int:
    cases: list[tuple[str, Run, int | None]] = [
        *((name, single(name), None) for name in MINIGRIDS),
        ("single", single(OURS), 2),
        ("single, whole map", single(OURS, view=None), None),
        ("single, 200-step episodes", single(OURS, max_steps=200), 2),
        (f"vector of {ENVS}", vector(), 50),
        (f"vector of {ENVS}, count sensor", vector(sensor="count"), 50),
        (f"vector of {ENVS}, 200-step episodes", vector(max_steps=200), None),
        (f"vector of {ENVS}, whole map", vector(view=None), None),
    ]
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


if __name__ == "__main__":
    sys.exit(main())
