"""Training the pilot's network: supervised, on fresh maps in every round."""

from collections.abc import Iterable

import numpy as np

from agents.pilot.agent import Pilot
from agents.pilot.beliefs import VIEW
from agents.pilot.lessons import Lessons, draw_lessons
from agents.pilot.network import build_network
from agents.training.rounds import Course, Figures, Scores, Syllabus, assign, rollout_scores, values_of
from agents.training.tf_setup import compiled, keras, tf
from simulator.archive import Arrays
from simulator.errors import InputError

CLIP = 64.0  # on the gradient's norm, for a loss summed over each lesson's weighted cells


class PilotCourse(Course):
    """Only the last round is a candidate: pilots' mean steps are too noisy to choose between rounds."""

    def __init__(self, syllabus: Syllabus) -> None:
        self.syllabus, self.settings = syllabus, syllabus.settings
        if syllabus.dataset:
            raise InputError("A pilot learns from maps, not from a teacher's decisions. Leave out --data.")
        if not self.settings.clone_rounds:
            raise InputError("A pilot trains in the rounds of train.clone_rounds. Set it to 1 or more.")
        self.stages = ["predict"] * self.settings.clone_rounds
        self.first_candidate = len(self.stages) - 1
        self.validation = syllabus.supply.validation(self.settings.validation_grids)
        self.model = build_network(syllabus.network.dense)
        self.optimizer = keras.optimizers.get(
            {"class_name": self.settings.optimizer, "config": {"global_clipnorm": CLIP}}
        )
        self.optimizer.build(self.model.trainable_variables)
        self.variables = [*self.model.weights, *self.optimizer.variables]
        self._learn = compiled(self._learn_batch)
        self._check = compiled(lambda *batch: self._judge(*batch)[1])
        forward = compiled(self.model)
        self.pilot = Pilot(syllabus.sensor, lambda views: forward({VIEW: views}).numpy())

    def _judge(self, views: tf.Tensor, walls: tf.Tensor, weights: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The loss, and the weight of the cells called right."""
        chances = self.model({VIEW: views})
        loss = tf.reduce_sum(weights * keras.ops.binary_crossentropy(walls, chances)) / self.settings.batch
        return loss, tf.reduce_sum(weights * tf.cast(tf.abs(chances - walls) < 0.5, tf.float32))

    def _learn_batch(self, *batch: tf.Tensor) -> tf.Tensor:
        weights = self.model.trainable_variables
        with tf.GradientTape() as tape:
            loss, right = self._judge(*batch)
        self.optimizer.apply(tape.gradient(loss, weights), weights)
        return right

    def _pass(self, groups: Iterable[Lessons], learn: bool) -> float | None:
        """Go through the lessons once. Return the weighted share of hidden cells called right."""
        step, size = self._learn if learn else self._check, self.settings.batch
        right = total = 0.0
        for lessons in groups:
            total += float(lessons.weights.sum())
            for first in range(0, len(lessons.views), size):
                right += float(step(*(array[first : first + size] for array in lessons)))
        return right / total if total else None

    @property
    def weights(self) -> list[keras.Variable]:
        return self.model.weights

    def run_round(self, index: int) -> Figures:
        syllabus, settings = self.syllabus, self.settings
        rng = np.random.default_rng([syllabus.seed, index])
        fallen = (1 - np.cos(np.pi * index / max(self.first_candidate, 1))) / 2
        self.optimizer.learning_rate = settings.learning_rate * (1 - fallen * settings.anneal)
        maps = syllabus.supply.training(index, settings.grids)
        for _ in range(settings.epochs):
            trained = self._pass(draw_lessons(maps, syllabus.sensor, rng), learn=True)
        exam = draw_lessons(self.validation, syllabus.sensor, np.random.default_rng(syllabus.seed))
        rollouts = rollout_scores(self.validation, self.pilot, syllabus.max_steps)
        return Scores(trained, self._pass(exam, learn=False), *rollouts)._asdict()

    def snapshot(self) -> Arrays:
        return values_of(self.variables)

    def restore(self, arrays: Arrays, rounds_done: int) -> None:
        assign(self.variables, arrays)
