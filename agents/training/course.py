"""Training a policy network: cloning, then DAgger, then reinforcement."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from agents.networks.encoding import Encoding
from agents.networks.policy import Greedy, encoding_for
from agents.networks.published import NearSighted
from agents.training.imitation import Imitation
from agents.training.layers import build, graft
from agents.training.reinforce import Reinforcement
from agents.training.replay import Rollouts, States, replay
from agents.training.rounds import Course, Figures, Scores, Syllabus, assign, rollout_scores, values_of
from agents.training.tf_setup import compiled, keras
from simulator.archive import Arrays, prefixed, section
from simulator.errors import InputError
from simulator.grid.agent import Agent
from simulator.grid.episodes import play
from simulator.grid.packing import pack_maps, pack_results, unpack_maps, unpack_results
from simulator.grid.state import Knowledge, Slots
from simulator.maps.batch import MapBatch

ACCURACY_GRIDS = 50


class _Escorted(Agent):
    """DAgger's driver. The teacher leads a lost learner out: circling would fill the store and teach little."""

    def __init__(self, learner: Greedy, teacher: Agent, patience: int) -> None:
        self.learner, self.teacher, self.patience, self.sensor = learner, teacher, patience, learner.sensor
        self.led = np.zeros(self.max_batch, np.bool_)

    def reset(self, known: Knowledge, slots: Slots) -> None:
        self.teacher.reset(known, slots)

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        visits = known.visits[slots, known.position[slots]]
        self.led[slots] = (visits > self.patience) | (self.led[slots] & (visits > 1))
        return np.where(self.led[slots], self.teacher.act(known, slots), self.learner.act(known, slots))


class PolicyCourse(Course):
    """With polish rounds, all earlier rounds train only the near-sighted part of a published network."""

    def __init__(self, syllabus: Syllabus) -> None:
        self.syllabus, self.settings = syllabus, syllabus.settings
        counts = {
            stage: getattr(self.settings, f"{stage}_rounds")
            for stage in ("clone", "dagger", "reinforce", "polish")
        }
        self.stages = [stage for stage, count in counts.items() for _ in range(count)]
        if not self.stages:
            raise InputError("There is nothing to train: set train.clone_rounds to 1 or more.")
        if counts["polish"] and syllabus.network.inputs != "published":
            raise InputError("train.polish_rounds is for networks on the published inputs. Set it to 0.")
        self.first_candidate = self.stages.index("polish") if counts["polish"] else 0
        self.teacher = syllabus.teacher()
        self.validation = syllabus.supply.validation(self.settings.validation_grids)
        self.examples = self._play(syllabus.supply.validation(ACCURACY_GRIDS), self.teacher)
        self.stored: list[Rollouts] = []
        self.best_near: Arrays = {"steps": np.array(np.inf)}  # and the weights of the best near-sighted round
        self._take_up(
            NearSighted() if self.first_candidate else encoding_for(syllabus.network, syllabus.sensor)
        )

    def _take_up(self, encoding: Encoding) -> None:
        settings, sensor = self.settings, self.syllabus.sensor
        self.encoding, self.model = encoding, build(self.syllabus.network, encoding)
        optimizer = keras.optimizers.get(settings.optimizer)
        optimizer.build(self.model.trainable_variables)
        self.imitation = Imitation(self.model, optimizer, settings.masked, settings.batch)
        self.reinforcement = Reinforcement(self.model, encoding, sensor, settings)
        self.variables = [*self.model.weights, *optimizer.variables, *self.reinforcement.optimizer.variables]
        self.variables += self.reinforcement.critic_variables
        forward = compiled(self.model)

        def score(known: Knowledge, slots: Slots) -> NDArray[np.float32]:
            return forward(encoding.observe(known, slots)).numpy()

        self.learner = Greedy(sensor, encoding, settings.masked, score)

    def _widen(self) -> None:
        near, critic = self.model, self.reinforcement.critic_variables
        assign(near.weights, self.best_near)
        self._take_up(encoding_for(self.syllabus.network, self.syllabus.sensor))
        graft(near, self.model)
        assign(self.reinforcement.critic_variables, values_of(critic))

    def _play(self, batches: Iterable[MapBatch], agent: Agent) -> list[Rollouts]:
        limit = self.settings.practice_steps
        return [Rollouts(maps, play(maps, agent, limit), np.arange(maps.n)) for maps in batches]

    def _states(self, rollouts: Iterable[Rollouts], relabel: bool = True) -> Iterator[States]:
        for some in rollouts:
            yield from replay(some, self.syllabus.sensor, self.encoding, self.teacher if relabel else None)

    def _imitate(self, index: int, rng: np.random.Generator) -> float | None:
        settings, dataset = self.settings, self.syllabus.dataset
        progress = index / (settings.clone_rounds + settings.dagger_rounds)
        self.imitation.optimizer.learning_rate = settings.learning_rate * (1 - progress * settings.anneal)
        from_dataset = dataset is not None and self.stages[index] == "clone"
        if not from_dataset:
            driver = (
                self.teacher
                if self.stages[index] == "clone"
                else _Escorted(self.learner, self.teacher, settings.patience)
            )
            fresh = self._play(self.syllabus.supply.training(index, settings.grids), driver)
            while self.stored and sum(some.steps for some in self.stored + fresh) > settings.states:
                self.stored.pop(0)
            self.stored += fresh
        for _ in range(settings.epochs):
            if dataset and from_dataset:
                states = self._states(dataset.rollouts(settings.held_out, validation=False), relabel=False)
            else:
                states = self._states(self.stored[i] for i in rng.permutation(len(self.stored)))
            accuracy = self.imitation.run(states, rng)
        return accuracy

    def _reinforce(self, index: int, rng: np.random.Generator) -> None:
        settings = self.settings
        if self.stages[index] == "polish":
            steps, rate, left = settings.polish_steps, settings.polish_rate, 0.0
        else:
            left = 1 - (index - self.stages.index("reinforce")) / settings.reinforce_rounds
            steps, rate = settings.reinforce_steps, settings.reinforce_rate * left
        batches = self.syllabus.supply.training(index, min(max(steps // 200, 256), self.syllabus.supply.most))
        for maps in batches:
            share = steps * maps.n // sum(other.n for other in batches)
            self.reinforcement.run(maps, share, rate, settings.entropy * left, rng)

    @property
    def weights(self) -> list[keras.Variable]:
        return self.model.weights

    def run_round(self, index: int) -> Figures:
        rng = np.random.default_rng([self.syllabus.seed, index])
        if index == self.first_candidate > 0:
            keras.utils.set_random_seed(int(rng.integers(2**31)))
            self._widen()
        trained = None
        if self.stages[index] in ("clone", "dagger"):
            trained = self._imitate(index, rng)
        else:
            self._reinforce(index, rng)
        if dataset := self.syllabus.dataset:
            checked = self._states(dataset.rollouts(self.settings.held_out, validation=True), relabel=False)
        else:
            checked = self._states(self.examples, relabel=False)
        rollouts = rollout_scores(self.validation, self.learner, self.syllabus.max_steps)
        if index < self.first_candidate and rollouts[1] <= self.best_near["steps"]:
            self.best_near = {"steps": np.array(rollouts[1]), **values_of(self.model.weights)}
        return Scores(trained, self.imitation.run(checked), *rollouts)._asdict()

    def snapshot(self) -> Arrays:
        arrays = {**prefixed("variables", values_of(self.variables)), "stored": np.array(len(self.stored))}
        arrays |= prefixed("near", self.best_near)
        for index, some in enumerate(self.stored):
            arrays |= prefixed(f"stored{index}", pack_maps(some.maps) | pack_results(some.results))
        return arrays

    def restore(self, arrays: Arrays, rounds_done: int) -> None:
        if rounds_done > self.first_candidate > 0:
            self._take_up(encoding_for(self.syllabus.network, self.syllabus.sensor))
        assign(self.variables, section("variables", arrays))
        self.best_near = section("near", arrays)
        for index in range(arrays["stored"]):
            maps = unpack_maps(packed := section(f"stored{index}", arrays))
            self.stored.append(Rollouts(maps, unpack_results(packed, maps.n), np.arange(maps.n)))
