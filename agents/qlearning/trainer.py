"""Deep Q-learning, from top to bottom: the target, the update, acting, and the loop."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.qlearning.network import build, for_play, q_values
from agents.qlearning.replay import Replay, Sample
from agents.qlearning.task import Task
from agents.settings import DQNSettings
from agents.training.rounds import Course, Figures, assign, values_of
from agents.training.tf_setup import compiled, keras, tf
from simulator.archive import Arrays, prefixed, section
from simulator.errors import InputError

PRIORITY_POWER, PRIORITY_FLOOR, FIRST_CORRECTION = 0.5, 1e-3, 0.4
GRADIENT_NORM = 10.0
FUSED_WEIGHTS = 500_000  # XLA wins on small dense networks, and loses on wide ones and on convolutions
MAX_WEIGHTS, MAX_REPLAY_BYTES = 30_000_000, 1_500_000_000


def project(chances: tf.Tensor, returns: tf.Tensor, discounts: tf.Tensor, atoms: NDArray) -> tf.Tensor:
    """Move each atom to `return + discount * atom`, and share its chance between the two atoms round it."""
    moved = tf.clip_by_value(returns[:, None] + discounts[:, None] * atoms, atoms[0], atoms[-1])
    shares = tf.nn.relu(1 - tf.abs(moved[:, :, None] - atoms) / (atoms[1] - atoms[0]))
    return tf.reduce_sum(chances[:, :, None] * shares, axis=1)


class Learner:
    """One seat's network, with its slow copy, its optimiser and its experience."""

    def __init__(self, task: Task, settings: DQNSettings) -> None:
        self.settings, self.shapes = settings, task.shapes
        self.sizes = [prod(shape) for shape in task.shapes.values()]
        if 4 * sum(self.sizes) * settings.replay * task.seats > MAX_REPLAY_BYTES:
            raise InputError("The replay would take over 1.5 GB. Lower dqn.replay or dqn.frames.")
        self.online = build(settings, task)
        if self.online.count_params() > MAX_WEIGHTS:
            raise InputError(f"The network has over {MAX_WEIGHTS:,} weights. Lower dqn.dense.")
        self.target = build(settings, task)
        self.target.set_weights(self.online.get_weights())
        self.optimizer = keras.optimizers.Adam(settings.learning_rate, global_clipnorm=GRADIENT_NORM)
        self.optimizer.build(self.online.trainable_variables)
        self.variables = [*self.online.variables, *self.target.variables, *self.optimizer.variables]
        self.replay = Replay(settings.replay, settings.environments, sum(self.sizes), task.actions)
        fuse = not settings.convolutions and self.online.count_params() < FUSED_WEIGHTS
        self._update, self._explore = compiled(self._update_graph, fuse), compiled(self._explore_graph, fuse)
        player = for_play(self.online, settings, distributions=False)
        self._values = compiled(lambda inputs: player(self._named(inputs)))

    def _named(self, inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        parts = zip(self.shapes.items(), tf.split(inputs, self.sizes, axis=1), strict=True)
        return {name: tf.reshape(part, (-1, *shape)) for (name, shape), part in parts}

    def _best(self, outputs: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        return tf.argmax(tf.where(legal, q_values(outputs, self.settings), -np.inf), axis=1)

    def _wanted(self, sample: Sample) -> tf.Tensor:
        """(n, atoms) what the action should be worth: its rewards, and then the best that can follow."""
        settings, later = self.settings, self._named(sample.later)
        judged = self.target(later)
        best = self._best(self.online(later) if settings.double else judged, sample.legal)
        onward = _pick(judged, best)
        if settings.categorical:
            atoms = settings.returns * settings.reward_scale
            return project(tf.nn.softmax(onward), sample.returns, sample.discounts, atoms)
        return sample.returns[:, None] + sample.discounts[:, None] * onward

    def _update_graph(self, sample: Sample) -> tf.Tensor:
        """One step of the optimiser and of the slow copy. Return each row's error."""
        settings, wanted = self.settings, self._wanted(sample)
        weights = self.online.trainable_variables
        with tf.GradientTape() as tape:
            given = _pick(self.online(self._named(sample.inputs), training=True), sample.actions)
            if settings.categorical:
                losses = errors = tf.reduce_sum(
                    tf.math.xlogy(wanted, wanted) - wanted * tf.nn.log_softmax(given), 1
                )
            else:
                errors = tf.abs(wanted - given)[:, 0]
                losses = keras.losses.huber(wanted, given) if settings.loss == "huber" else tf.square(errors)
            loss = tf.reduce_mean(sample.weights * losses)
        self.optimizer.apply(tape.gradient(loss, weights), weights)
        due = tf.cast(self.optimizer.iterations % settings.target_every == 0, tf.float32)
        for slow, quick in zip(self.target.trainable_variables, weights, strict=True):
            slow.assign_add(due * settings.target_blend * (quick - slow))
        return errors

    def learn(self, progress: float, rng: np.random.Generator) -> float:
        settings = self.settings
        correction = FIRST_CORRECTION + (1 - FIRST_CORRECTION) * progress
        leaves, sample = self.replay.sample(
            settings.batch, settings.n_step, settings.discount, correction, rng
        )
        errors = self._update(sample).numpy()
        if not np.isfinite(errors).all():
            raise InputError("The Q-values grew without bound. Lower dqn.learning_rate or dqn.reward_scale.")
        if settings.prioritised:
            self.replay.prioritise(leaves, (np.abs(errors) + PRIORITY_FLOOR) ** PRIORITY_POWER)
        return float(errors.mean())

    def _explore_graph(self, inputs: tf.Tensor, legal: tf.Tensor) -> tf.Tensor:
        return self._best(self.online(self._named(inputs), training=self.settings.noisy), legal)

    def act(self, epsilon: float, rng: np.random.Generator) -> NDArray[np.int64]:
        inputs, legal = self.replay.newest()
        at_random = (rng.random(legal.shape) + legal).argmax(axis=1)
        return np.where(rng.random(len(legal)) < epsilon, at_random, self._explore(inputs, legal).numpy())

    def values(self, inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._values(inputs).numpy()

    def state(self) -> Arrays:
        return prefixed("variables", values_of(self.variables)) | self.replay.rings._asdict()

    def restore(self, arrays: Arrays) -> None:
        assign(self.variables, section("variables", arrays))
        self.replay.restore(arrays)


def _pick(outputs: tf.Tensor, actions: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(outputs * tf.one_hot(actions, outputs.shape[1])[:, :, None], axis=1)


class QCourse(Course):
    """Every seat learns at once, each from its own experience."""

    first_candidate = 0

    def __init__(self, task: Task, settings: DQNSettings, seed: int) -> None:
        self.task, self.settings, self.seed = task, settings, seed
        self.stages = ["q-learning"] * settings.rounds
        self.learners = [Learner(task, settings) for _ in range(task.seats)]
        self.slots = np.arange(settings.environments)

    @property
    def weights(self) -> list[Any]:
        return [weight for learner in self.learners for weight in learner.online.weights]

    def _arrive(self, slots: NDArray[np.int64]) -> None:
        inputs, legal = self.task.see(slots)
        for seat, learner in enumerate(self.learners):
            learner.replay.arrive(slots, inputs[:, seat], legal[:, seat])

    def _begin(self, slots: NDArray[np.int64]) -> None:
        if len(slots):
            self.task.begin(slots)
            self._arrive(slots)

    def _step(self, epsilon: float, rng: np.random.Generator) -> None:
        actions = np.stack([learner.act(epsilon, rng) for learner in self.learners], axis=1)
        rewards, terminated, truncated = self.task.step(actions)
        least, most = -(self.settings.penalty_clip or np.inf), self.settings.reward_clip or np.inf
        rewards = np.clip(rewards * self.settings.reward_scale, least, most)
        for seat, learner in enumerate(self.learners):
            learner.replay.acted(actions[:, seat], rewards[:, seat], terminated)
        self._arrive(self.slots)
        self._begin(self.slots[terminated | truncated])

    def run_round(self, index: int) -> Figures:
        settings, rng, errors = self.settings, np.random.default_rng([self.seed, index]), []
        width = settings.environments
        first, last = (settings.steps * n // settings.rounds // width * width for n in (index, index + 1))
        for learner in self.learners:
            learner.optimizer.learning_rate = settings.learning_rate * (
                1 - settings.anneal * first / settings.steps
            )
        self._begin(self.task.start_round(index))
        for done in range(first, last, width):
            self._step(settings.epsilon(done), rng)
            due = (done + width) // settings.update_every - done // settings.update_every
            for _ in range(due * (done >= settings.warm_up)):
                errors += [learner.learn(done / settings.steps, rng) for learner in self.learners]
        figures = self.task.figures([learner.values for learner in self.learners])
        error = float(np.mean(errors)) if errors else None
        return {"experience": last, "epsilon": settings.epsilon(last), "error": error, **figures}

    def snapshot(self) -> Arrays:
        arrays = prefixed("task", self.task.snapshot())
        for seat, learner in enumerate(self.learners):
            arrays |= prefixed(f"seat{seat}", learner.state())
        return arrays

    def restore(self, arrays: Arrays, rounds_done: int) -> None:
        self.task.restore(section("task", arrays))
        for seat, learner in enumerate(self.learners):
            learner.restore(section(f"seat{seat}", arrays))
