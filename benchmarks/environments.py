"""Steps a second of the grid's Gymnasium environments beside Minigrid's, on one core.

    pip install -e ".[bench]"
    python benchmarks/environments.py

Each is made by `gymnasium.make` or `make_vec` and takes random actions. The clock is the process's CPU time,
and it runs through every reset, so making maps counts. It exits with 1 if a target is missed.
"""

import sys

from stepping import ENVS, compare, single, vector

OURS = "Fogwalk/Grid-v0"


def main() -> int:
    return compare(
        [
            ("single", single(OURS), 2),
            ("single, whole map", single(OURS, view=None), None),
            ("single, 200-step episodes", single(OURS, max_steps=200), 2),
            (f"vector of {ENVS}", vector(OURS), 50),
            (f"vector of {ENVS}, count sensor", vector(OURS, sensor="count"), 50),
            (f"vector of {ENVS}, 200-step episodes", vector(OURS, max_steps=200), None),
            (f"vector of {ENVS}, whole map", vector(OURS, view=None), None),
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
