"""A small random generator for kernels (SplitMix64): seeding costs nothing, so each map has its own."""

import numpy as np
from numpy.typing import NDArray

from simulator.jit import helper, kernel, wide

Rng = NDArray[np.uint64]  # (1,) the state


@helper
def draw(rng: Rng) -> np.uint64:
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = rng[0]
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@helper
def chance(rng: Rng) -> float:
    """Uniform from 0 up to but not including 1."""
    return wide(draw(rng) >> np.uint64(11)) * 2.0**-53


@helper
def below(rng: Rng, count: int) -> int:
    return int(chance(rng) * count)


@kernel
def seed_all(rngs: NDArray[np.uint64], seed: int, stream: int, first: int) -> None:
    """Seed row i from the seed, the stream and the index `first + i` alone."""
    for i in range(len(rngs)):
        rngs[i, 0] = 0
        for part in (seed, stream, first + i):
            rngs[i, 0] ^= np.uint64(part)
            rngs[i, 0] = draw(rngs[i])
