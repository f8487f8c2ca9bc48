"""The grid as the Q-learning trainer sees it. No reward here comes from a planner."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import to_goal
from agents.networks.picture import PRIZE, RightOrDown, has_failed
from agents.networks.picture_agent import PictureAgent
from agents.networks.policy import Greedy, encoding_for
from agents.qlearning.task import Task, Values
from agents.settings import DQNSettings, NetworkSettings
from agents.training.practice import Practice
from agents.training.rounds import rollout_scores
from agents.training.supply import Supply
from simulator.archive import Arrays
from simulator.errors import InputError
from simulator.grid.state import BYTES_PER_CELL, SOLVED, STEP_LIMIT, Knowledge, Sensor, Slots

REVISIT_COST, MOST_REVISITS = 0.2, 10  # in steps, for each earlier visit to a cell
MAX_WORLD_BYTES = 2**30


class GridTask(Task):
    """Every round begins afresh on its own maps, so a checkpoint needs nothing of the episodes."""

    seats = 1

    def __init__(
        self, sensor: Sensor, settings: DQNSettings, supply: Supply, seed: int, limits: tuple[int, int | None]
    ) -> None:
        """`limits` are the most steps of an episode, in training and in validation."""
        self.sensor, self.settings, self.supply, self.seed = sensor, settings, supply, seed
        self.practice_steps, self.max_steps = limits
        self.network = NetworkSettings.model_validate({"inputs": settings.inputs, "dense": settings.dense})
        self.encoding = encoding_for(self.network, sensor)
        self.shapes, self.actions = self.encoding.shapes, self.encoding.outputs
        self.standard = self.encoding.standard
        self.fatal = isinstance(self.encoding, RightOrDown)
        shapes = [ground.shape for ground in supply.grounds]
        if settings.environments * max(map(prod, shapes)) * BYTES_PER_CELL > MAX_WORLD_BYTES:
            raise InputError("The episodes would take over 1 GB. Lower --size or dqn.environments.")
        episodes = settings.steps // settings.rounds // max(map(min, shapes))  # roughly
        self.maps_a_round = min(max(episodes, settings.environments), supply.most)
        self.validation = supply.validation(settings.validation_episodes)
        self.groups: list[tuple[int, Practice]] = []  # one for each size of map, with its first slot

    def start_round(self, index: int) -> Slots:
        rng, width = np.random.default_rng([self.seed, index, 1]), self.settings.environments
        batches = self.supply.training(index, self.maps_a_round)
        counts = np.cumsum([0, *(maps.n for maps in batches)])
        edges = (counts / counts[-1] * width + rng.random()).astype(np.int64)
        self.groups = [
            (first, Practice(maps, last - first, self.sensor, self.practice_steps, rng))
            for maps, first, last in zip(batches, edges, edges[1:], strict=False)
            if last > first
        ]
        return np.arange(width)

    def _split(self, slots: Slots) -> Iterator[tuple[Practice, Slots]]:
        """Rising slots, as those of each group."""
        for first, practice in self.groups:
            if len(own := slots[(slots >= first) & (slots < first + len(practice.slots))] - first):
                yield practice, own

    def begin(self, slots: Slots) -> None:
        for practice, own in self._split(slots):
            practice.begin(own)

    def _inputs(self, known: Knowledge, slots: Slots) -> NDArray[np.float32]:
        return np.hstack(
            [part.reshape(len(slots), -1) for part in self.encoding.observe(known, slots).values()]
        )

    def see(self, slots: Slots) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        groups = [(practice.known, own) for practice, own in self._split(slots)]
        inputs = np.concatenate([self._inputs(*group) for group in groups])
        legal = np.concatenate([self.encoding.ways(*group)[1] for group in groups])
        return inputs[:, None], legal[:, None]

    def _step(self, practice: Practice, choices: NDArray[np.int64]) -> tuple[NDArray, NDArray, NDArray]:
        known, slots = practice.known, practice.slots
        before = to_goal(known, slots)
        practice.move(self.encoding.ways(known, slots)[0][slots, choices])
        solved, cut = (practice.world.outcome == outcome for outcome in (SOLVED, STEP_LIMIT))
        if self.fatal:
            failed = has_failed(known, slots)
            return PRIZE * (1.0 * solved - failed), solved | failed, cut & ~failed
        gain = np.hypot(*before.T) - np.hypot(*to_goal(known, slots).T)
        revisits = np.minimum(known.visits[slots, known.position] - 1, MOST_REVISITS)
        return gain - 1 - REVISIT_COST * revisits, solved, cut

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray, NDArray[np.bool_], NDArray[np.bool_]]:
        parts = [self._step(practice, actions[first + practice.slots, 0]) for first, practice in self.groups]
        rewards, terminated, truncated = map(np.concatenate, zip(*parts, strict=True))
        return rewards[:, None], terminated, truncated

    def figures(self, networks: Sequence[Values]) -> dict[str, float | None]:
        def score(known: Knowledge, slots: Slots) -> NDArray[np.float32]:
            return networks[0](self._inputs(known, slots))

        agent = Greedy(self.sensor, self.encoding, not self.fatal, score)
        solved, steps = rollout_scores(
            self.validation, PictureAgent(agent) if self.fatal else agent, self.max_steps
        )
        return {"solved": solved} if self.fatal else {"solved": solved, "steps": steps}

    def snapshot(self) -> Arrays:
        return {}

    def restore(self, arrays: Arrays) -> None:
        """Nothing was kept."""
