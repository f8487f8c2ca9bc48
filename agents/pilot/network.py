"""The network that predicts walls. This module imports Keras, so only training imports it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.pilot.beliefs import FOG, PLANES, VIEW
from agents.pilot.frame import SIDE
from agents.training.tf_setup import keras

layers, ops = keras.layers, keras.ops
Tensor = Any

HALF = SIDE // 2
FILTERS = 24
HEADS = 2
PERIODS = np.arange(2, 18)
ALONG = (2, 1)  # the axes that run along a row and along a column
GAIN = 4  # on small signals that must come to matter within a short training


class Combs(keras.layers.Layer):
    """Attention over combs: sets of evenly spaced rows, or columns, one for each period and phase.

    A comb's score is the evidence summed over its lines. A softmax over all combs, and over having none,
    gives each line the chance that it is a tooth, even far from anything seen.
    """

    def build(self, _: Any) -> None:
        phases = np.arange(PERIODS[-1])
        teeth = np.arange(SIDE) % PERIODS[:, None, None] == phases[:, None]  # (period, phase, line)
        self.grid = teeth.shape[:2]
        self.teeth = teeth.reshape(-1, SIDE).astype(np.float32)
        # Any one comb starts unlikely, and a phase beyond its period is no comb at all.
        self.handicap = np.where(teeth.any(axis=-1), -3, -1e4).astype(np.float32)
        self.prior = self.add_weight(shape=(HEADS, *self.grid), initializer="zeros")
        # How far a period found along one axis speaks for the same period along the other.
        self.coupling = self.add_weight(
            shape=(HEADS, 1, 1), initializer=lambda shape, dtype: ops.eye(*shape[:2])[..., None]
        )

    def call(self, inputs: list[Tensor]) -> list[Tensor]:
        """From evidence on rows and on columns, (n, SIDE, HEADS) each, and (n, HEADS) scores for no comb."""
        *evidence, no_comb = inputs
        scores = [
            ops.reshape(ops.matmul(ops.swapaxes(lines, 1, 2), self.teeth.T), (-1, HEADS, *self.grid))
            + (GAIN * self.prior + self.handicap)
            for lines in evidence
        ]
        chances = []
        for own, across in (scores, scores[::-1]):
            joint = own + self.coupling * ops.logsumexp(across, axis=-1, keepdims=True)
            options = [ops.reshape(joint, (-1, HEADS, len(self.teeth))), ops.expand_dims(no_comb, -1)]
            attention = ops.softmax(ops.concatenate(options, axis=-1))[:, :, :-1]
            chances.append(ops.swapaxes(ops.matmul(attention, self.teeth), 1, 2))
        return chances


def _evidence(sensed: Tensor, sums: list[Tensor]) -> list[Tensor]:
    """(n, SIDE, HEADS) evidence that each row, and each column, is a line of walls."""
    # From the start, walls speak for a line and free cells against it, so the combs have something to refine.
    start = keras.initializers.Constant([[-1.0], [1.0]])
    tally = layers.Dense(HEADS, use_bias=False, kernel_initializer=start)
    evidence = []
    for axis, total in zip(ALONG, sums, strict=True):
        learned = layers.Dense(2 * HEADS, use_bias=False, kernel_initializer="zeros")(total)
        evidence.append(tally(ops.sum(sensed, axis=axis)) + layers.Reshape((SIDE, HEADS))(learned))
    return evidence


def _unblocked(blocks: Tensor) -> Tensor:
    """(n, HALF, HALF, 4) as (n, SIDE, SIDE)."""
    quarters = layers.Reshape((HALF, HALF, 2, 2))(blocks)
    return layers.Reshape((SIDE, SIDE))(layers.Permute((1, 3, 2, 4))(quarters))


def build_network(dense: Sequence[int]) -> keras.Model:
    """From a view of the frame to the (SIDE, SIDE) chances of a wall. It works on blocks of 2x2 cells.

    `dense` are the layers that judge what kind of map this is.
    """
    view = keras.Input((SIDE, SIDE, PLANES), name=VIEW)
    near = layers.Conv2D(FILTERS, 4, 2, padding="same", activation="relu")(view)
    near = layers.Conv2D(FILTERS, 3, padding="same", activation="relu")(near)

    # Pooling takes in only what has been sensed, or the fog would drown it.
    sensed = view[..., :FOG]
    mask = ops.max(layers.MaxPooling2D()(sensed), axis=-1, keepdims=True)
    masked = near * mask
    sums = [ops.sum(masked, axis=axis) for axis in ALONG]
    amount = ops.sum(mask, axis=(1, 2)) + 4
    kind = ops.concatenate([GAIN * ops.sum(sums[0], axis=1) / amount, ops.log(amount / SIDE)], axis=-1)
    for units in dense:
        kind = layers.Dense(units, activation="relu")(kind)
    teeth = Combs()([*_evidence(sensed, sums), GAIN * layers.Dense(HEADS)(kind)])

    # Cells between the teeth need to know how sure the combs are, and how fine.
    moments = [moment(tooth, axis=1) for tooth in teeth for moment in (ops.mean, ops.max)]
    context = layers.Dense(dense[-1], activation="relu")(ops.concatenate([kind, *moments], axis=-1))
    mixed = near + layers.Reshape((1, 1, FILTERS))(layers.Dense(FILTERS)(context))
    for axis, tooth, total in zip(ALONG, teeth, sums, strict=True):
        line = [GAIN * layers.Reshape((HALF, 2 * HEADS))(tooth), ops.log1p(total) / 2]
        mixed = mixed + ops.expand_dims(layers.Dense(FILTERS)(ops.concatenate(line, axis=-1)), axis)
    mixed = layers.Conv2D(FILTERS, 3, padding="same", activation="relu")(layers.ReLU()(mixed))
    return keras.Model({VIEW: view}, layers.Activation("sigmoid")(_unblocked(layers.Conv2D(4, 1)(mixed))))
