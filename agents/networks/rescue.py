"""The published rescue: five random moves when a network is stuck. Off unless the user asks for it."""

import numpy as np
from numpy.typing import NDArray

from agents.networks.policy import Greedy
from simulator.grid.agent import Agent, Explanation
from simulator.grid.state import Knowledge, Slots
from simulator.jit import kernel
from simulator.maps.rng import below, seed_all

STUCK_VISITS, KICKS = 8, 5


@kernel
def _kick(
    known: Knowledge, slots: Slots, seed: int, state: NDArray, rng: NDArray, ways: tuple, actions: NDArray
) -> None:
    moves, open_ = ways
    for i in range(len(slots)):
        slot, here = slots[i], known.position[slots[i]]
        pressure = known.visits[slot, here] + known.bumps_from[slot, here]
        if known.steps[slot] >= state[slot, 0] + 2 * KICKS and pressure >= STUCK_VISITS:
            state[slot, 0] = known.steps[slot]
            state[slot, 1] += 1
        if known.steps[slot] < state[slot, 0] + KICKS:
            seed_all(rng, seed, here, known.steps[slot])
            options = 0
            for way in range(4):
                options += open_[i, way]
                if open_[i, way] and below(rng[0], options) == 0:
                    actions[i] = moves[i, way]


class Rescued(Agent):
    """After each rescue the network has five moves of its own before it can be rescued again."""

    def __init__(self, network: Greedy, seed: int) -> None:
        self.network, self.seed = network, seed
        self.sensor, self.max_batch = network.sensor, network.max_batch
        self._state = np.zeros((network.max_batch, 2), np.int64)  # the step of the last rescue; rescues
        self._rng = np.zeros((1, 1), np.uint64)

    def reset(self, known: Knowledge, slots: Slots) -> None:
        self._state[slots] = -2 * KICKS, 0

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        actions = self.network.act(known, slots)
        _kick(
            known, slots, self.seed, self._state, self._rng, self.network.encoding.ways(known, slots), actions
        )
        return actions

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        return self.network.explain(known, slot)

    def rescues(self, slots: Slots) -> NDArray[np.int64]:
        return self._state[slots, 1]
