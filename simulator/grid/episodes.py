"""Running episodes: many in a batch, or one that a viewer steps through."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from simulator.errors import CancelledError
from simulator.grid import rules
from simulator.grid.agent import Agent, CompiledAgent
from simulator.grid.state import (
    BYTES_PER_CELL,
    ERROR,
    FREE,
    NO_LIMIT,
    RUNNING,
    SOLVED,
    UNREACHABLE,
    Knowledge,
    Sensor,
    Slots,
    World,
    as_grid,
    default_limit,
    new_world,
    row_col,
    with_room,
)
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.gridmap import GridMap
from simulator.maps.search import shortest_lengths

BATCH_BYTES = 48 * 2**20


@dataclass
class Results:
    """One agent's episodes on n maps. -1 stands for a figure that was not measured."""

    outcome: NDArray[np.uint8]  # (n,)
    steps: NDArray[np.int64]  # (n,)
    bumps: NDArray[np.int64]  # (n,)
    effort: NDArray[np.int64]  # (n, 2) replans, cells expanded
    rescues: NDArray[np.int64]  # (n,)
    known_shortest: NDArray[np.int64]  # (n,) the shortest route over cells known at the end to be free
    offsets: NDArray[np.int64]  # (n,) where each episode begins in `trails`
    trails: NDArray[np.uint8]  # all the actions
    seconds: float = 0.0
    faults: dict[int, str] = field(default_factory=dict)

    def actions(self, index: int) -> NDArray[np.uint8]:
        return self.trails[self.offsets[index] : self.offsets[index] + self.steps[index]]

    def charged_steps(self, maps: MapBatch, max_steps: int | None) -> NDArray[np.int64]:
        """Steps, with a failed episode charged the limit."""
        return np.where(self.outcome == SOLVED, self.steps, max_steps or default_limit(maps.shape))


def step_limit(agent: Agent, shape: tuple[int, int], max_steps: int | None) -> int:
    return NO_LIMIT if agent.complete else max_steps or default_limit(shape)


def batch_size(shape: tuple[int, int], most: int) -> int:
    return max(1, min(most, BATCH_BYTES // ((shape[0] + 2) * (shape[1] + 2) * BYTES_PER_CELL)))


def advance(world: World, agent: Agent, slots: Slots) -> World:
    """Move these running episodes on: by one step, or by as many as a compiled agent takes at once."""
    world = with_room(world)
    if hasattr(agent, "run"):  # isinstance on a protocol would cost as much as an episode
        cast(CompiledAgent, agent).run(world, slots)
    else:
        rules.step_all(world, slots, agent.act(world.known, slots))
    return world


def play(
    maps: MapBatch,
    agent: Agent,
    max_steps: int | None = None,
    *,
    measure_known: bool = False,
    cancel: threading.Event | None = None,
    on_finished: Callable[[int], None] | None = None,
) -> Results:
    """Run one episode on each map. Finished episodes leave the batch and waiting maps take their slots."""
    began, n = time.perf_counter(), maps.n
    size = batch_size(maps.shape, min(n, agent.max_batch))
    world = new_world(size, maps.shape, agent.sensor, step_limit(agent, maps.shape, max_steps))
    known = world.known
    steps, bumps, offsets = np.zeros((3, n), np.int64)
    results = Results(
        np.zeros(n, np.uint8),
        steps,
        bumps,
        np.full((n, 2), -1),
        np.full(n, -1),
        np.full(n, -1),
        offsets,
        np.zeros(0, np.uint8),
    )
    trails, recorded = [], 0
    playing = np.zeros(size, np.int64)  # the map in each slot
    idle, active, waiting = np.arange(size), np.arange(0), 0
    while waiting < n or len(active):
        if cancel and cancel.is_set():
            raise CancelledError
        if len(fresh := idle[: n - waiting]):
            playing[fresh] = np.arange(waiting, waiting + len(fresh))
            waiting += len(fresh)
            rules.begin(world, fresh, maps, playing[fresh])
            agent.reset(known, fresh)
            active = np.concatenate([active, fresh])
        if len(running := active[world.outcome[active] == RUNNING]):
            world = advance(world, agent, running)
        ended = world.outcome[active] != RUNNING
        idle, active = active[ended], active[~ended]
        if len(idle):
            done, lengths = playing[idle], known.steps[idle]
            results.outcome[done], steps[done], bumps[done] = world.outcome[idle], lengths, known.bumps[idle]
            results.effort[done], results.rescues[done] = agent.effort(idle), agent.rescues(idle)
            offsets[done] = recorded + lengths.cumsum() - lengths
            trails.append(np.empty(lengths.sum(), np.uint8))
            rules.copy_trails(world, idle, trails[-1])
            recorded += len(trails[-1])
            for slot in idle[world.outcome[idle] == ERROR]:
                results.faults[int(playing[slot])] = agent.fault(slot)
            if measure_known:
                unproved = as_grid(known, known.cells[idle]) != FREE
                ends = maps.starts[done], maps.goals[done]
                results.known_shortest[done] = shortest_lengths(unproved, np.arange(len(idle)), *ends)
            if on_finished:
                on_finished(len(idle))
    results.outcome[maps.shortest < 0] = UNREACHABLE
    results.trails = np.concatenate(trails)
    results.seconds = time.perf_counter() - began
    return results


class Episode:
    """One episode in slot 0 of a world of its own, to be stepped, or replayed up to any step."""

    slots = np.zeros(1, np.int64)

    def __init__(self, grid: GridMap, sensor: Sensor, limit: int = NO_LIMIT) -> None:
        self.grid = grid
        self.world = new_world(1, grid.shape, sensor, limit)
        self.restart()

    def restart(self) -> None:
        start, goal = np.array([[self.grid.start], [self.grid.goal]], np.int64)
        unmeasured = MapBatch(np.array([self.grid.walls]), self.slots, start, goal, np.full(1, -1))
        rules.begin(self.world, self.slots, unmeasured, self.slots)

    def step(self, action: int) -> None:
        """Take one action, unless the episode has ended."""
        if self.running:
            self.world = with_room(self.world)
            rules.step(self.world, 0, int(action))

    def follow(self, actions: NDArray[np.uint8]) -> NDArray[np.int64]:
        """Take recorded actions. Return the (n + 1, 2) cells stood on before the first and after each."""
        stood = np.full(len(actions) + 1, self.known.position[0])
        self.world = with_room(self.world, len(actions))
        rules.follow(self.world, 0, np.array(actions, np.uint8), stood[1:])
        return row_col(self.known, stood)

    def path(self, actions: NDArray[np.uint8]) -> NDArray[np.int64]:
        """Like `follow`, but a bump adds no cell."""
        stood = self.follow(actions)
        return stood[np.append(True, np.diff(stood, axis=0).any(axis=1))]

    @cached_property
    def maps(self) -> MapBatch:
        """With the shortest route, which on a large map takes longer to find than an episode to replay."""
        return batch_of([self.grid])

    @property
    def known(self) -> Knowledge:
        return self.world.known

    @property
    def running(self) -> bool:
        return bool(self.world.outcome[0] == RUNNING)

    @property
    def outcome(self) -> int:
        """As the scorer labels it: an episode that ends on a map with no route is UNREACHABLE."""
        return int(self.world.outcome[0]) if self.running or self.maps.shortest[0] >= 0 else UNREACHABLE

    @property
    def actions(self) -> NDArray[np.uint8]:
        return self.world.trail[0, : self.known.steps[0]]
