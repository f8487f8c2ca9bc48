"""Learning from a teacher's labels, by cross-entropy."""

from collections.abc import Iterable

import numpy as np

from agents.networks.encoding import Inputs
from agents.training.replay import States
from agents.training.tf_setup import compiled, keras, tf

CIRCLING = 8  # states past this many visits to one cell would swamp the rest, and teach little


def without_walls(logits: tf.Tensor, open_: tf.Tensor) -> tf.Tensor:
    """Rule out the moves known to be blocked. A fifth class, stop, is left as it is."""
    legal = tf.pad(open_, [[0, 0], [0, logits.shape[1] - 4]], constant_values=True)
    return tf.where(legal, logits, -1e4)


class Imitation:
    def __init__(self, model: keras.Model, optimizer: keras.Optimizer, masked: bool, batch: int) -> None:
        self.model, self.optimizer, self.masked, self.batch = model, optimizer, masked, batch
        self._learn = compiled(self._learn_batch)
        self._check = compiled(lambda *batch: self._judge(*batch)[1])

    def _judge(self, inputs: Inputs, open_: tf.Tensor, labels: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        logits = without_walls(self.model(inputs), open_) if self.masked else self.model(inputs)
        loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits)) / self.batch
        return loss, tf.math.count_nonzero(tf.argmax(logits, axis=1) == labels)

    def _learn_batch(self, inputs: Inputs, open_: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss, right = self._judge(inputs, open_, labels)
        variables = self.model.trainable_variables
        self.optimizer.apply(tape.gradient(loss, variables), variables)
        return right

    def run(self, groups: Iterable[States], rng: np.random.Generator | None = None) -> float | None:
        """One pass, which learns if given a generator to shuffle with. Return the share of labels matched."""
        right = total = 0
        for states in groups:
            rows = np.flatnonzero(states.visits <= CIRCLING)
            if rng:
                rng.shuffle(rows)
            for first in range(0, len(rows), self.batch):
                batch = states.take(rows[first : first + self.batch])
                right += int((self._learn if rng else self._check)(batch.inputs, batch.open_, batch.labels))
            total += len(rows)
        return right / total if total else None
