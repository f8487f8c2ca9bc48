"""Turning stored episodes back into states, so that no state need ever be stored."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding, Inputs
from agents.networks.window import STOP
from simulator.grid import rules
from simulator.grid.agent import Agent
from simulator.grid.episodes import Results, batch_size
from simulator.grid.state import RUNNING, SOLVED, Sensor, new_world, with_room
from simulator.maps.batch import MapBatch

GROUP_BYTES = 256 * 2**20


@dataclass
class Rollouts:
    """Some of the episodes that one agent played on a batch of maps."""

    maps: MapBatch
    results: Results
    chosen: NDArray[np.int64]

    @property
    def steps(self) -> int:
        return int(self.results.steps[self.chosen].sum())


@dataclass
class States:
    inputs: Inputs
    open_: NDArray[np.bool_]  # (n, 4) ways not known to be blocked
    labels: NDArray[np.int64]  # (n,) in the network's frame
    visits: NDArray[np.int64]  # (n,) to the cell stood on
    episodes: NDArray[np.int64]  # (n,) index of the map; within an episode, states are in order

    @classmethod
    def empty(cls, encoding: Encoding, count: int) -> "States":
        return cls(encoding.empty(count), np.empty((count, 4), np.bool_), *np.empty((3, count), np.int64))

    def take(self, rows: slice | NDArray) -> "States":
        inputs = {name: array[rows] for name, array in self.inputs.items()}
        return States(inputs, self.open_[rows], self.labels[rows], self.visits[rows], self.episodes[rows])


def replay(rollouts: Rollouts, sensor: Sensor, encoding: Encoding, teacher: Agent | None) -> Iterator[States]:
    """Every state, in groups of bounded size, labelled by `teacher` or else with the action that was taken."""
    maps, results = rollouts.maps, rollouts.results
    room = GROUP_BYTES // (encoding.state_bytes + 32)
    mean_length = rollouts.steps // max(len(rollouts.chosen), 1) + 1
    size = batch_size(maps.shape, min(len(rollouts.chosen), room * 2 // 3 // mean_length))
    world = new_world(size, maps.shape, sensor)
    known = world.known
    for first in range(0, len(rollouts.chosen), size):
        episodes = rollouts.chosen[first : first + size]
        slots, lengths = np.arange(len(episodes)), results.steps[episodes]
        rules.begin(world, slots, maps, episodes)
        world = with_room(world, int(lengths.max()))
        if teacher:
            teacher.reset(known, slots)
        states, filled = States.empty(encoding, min(room, int(lengths.sum()) + len(slots))), 0
        for step in range(lengths.max() + 1):
            goes_on = (lengths[slots] > step) & (world.outcome[slots] == RUNNING)
            shown = slots[goes_on]
            slots, arrived = shown, slots[world.outcome[slots] == SOLVED]
            if encoding.outputs > STOP:
                shown = np.concatenate([slots, arrived])
            if not len(shown):
                break
            if filled + len(shown) > len(states.labels):
                yield states.take(slice(filled))
                states, filled = States.empty(encoding, room), 0
            rows = slice(filled, filled + len(shown))
            taken = results.trails[results.offsets[episodes[slots]] + step].astype(np.int64)
            labels = teacher.act(known, slots) if teacher else taken
            encoding.fill(known, shown, states.inputs, filled)
            moves, states.open_[rows] = encoding.ways(known, shown)
            states.labels[rows] = STOP
            states.labels[filled : filled + len(slots)] = (moves[: len(slots)] == labels[:, None]).argmax(
                axis=1
            )
            states.visits[rows] = known.visits[shown, known.position[shown]]
            states.episodes[rows] = episodes[shown]
            filled += len(shown)
            rules.step_all(world, slots, taken)
        if filled:
            yield states.take(slice(filled))
