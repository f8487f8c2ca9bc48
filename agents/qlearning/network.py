"""The Q-network, with each of its extensions."""

import numpy as np

from agents.qlearning.task import Task
from agents.settings import DQNSettings
from agents.training.tf_setup import keras

ops = keras.ops
NOISE = 0.5  # at first, over the root of a layer's inputs


class NoisyDense(keras.layers.Dense):
    """In training, each row meets the weights under factorised Gaussian noise, of a size that is learned."""

    def build(self, input_shape: tuple[int, ...]) -> None:
        super().build(input_shape)
        start = keras.initializers.Constant(NOISE / np.sqrt(input_shape[-1]))
        self.kernel_noise = self.add_weight(shape=self.kernel.shape, initializer=start)
        self.bias_noise = self.add_weight(shape=self.bias.shape, initializer=start)
        self.seeds = keras.random.SeedGenerator()

    def _noise(self, like: keras.KerasTensor) -> keras.KerasTensor:
        normal = keras.random.normal(ops.shape(like), seed=self.seeds)
        return ops.sign(normal) * ops.sqrt(ops.abs(normal))

    def call(self, inputs: keras.KerasTensor, training: bool = False) -> keras.KerasTensor:
        outputs = ops.matmul(inputs, self.kernel) + self.bias
        if training:
            spread = ops.matmul(inputs * self._noise(inputs), self.kernel_noise) + self.bias_noise
            outputs += spread * self._noise(outputs)
        return self.activation(outputs)


def build(settings: DQNSettings, task: Task) -> keras.Model:
    """Named inputs to (n, actions, atoms): logits if categorical, and otherwise one atom, the Q-value."""
    inputs = {name: keras.Input(shape, name=name) for name, shape in task.shapes.items()}
    parts = []
    for features in inputs.values():
        if task.standard is not None:
            features = (features - task.standard[0]) / task.standard[1]
        for filters, side in settings.convolutions if len(features.shape) == 4 else ():
            side = min(side, *features.shape[1:3])
            features = keras.layers.Conv2D(filters, side, activation="relu")(features)
        parts.append(keras.layers.Flatten()(features))
    hidden = keras.layers.Concatenate()(parts) if len(parts) > 1 else parts[0]
    for units in settings.dense:
        hidden = keras.layers.Dense(units, activation="relu", kernel_initializer="he_uniform")(hidden)
        hidden = keras.layers.Dropout(settings.dropout)(hidden) if settings.dropout else hidden
    atoms, dense = (
        settings.atoms if settings.categorical else 1,
        NoisyDense if settings.noisy else keras.layers.Dense,
    )

    def head(rows: int) -> keras.KerasTensor:
        features = dense(settings.head, activation="relu")(hidden) if settings.head else hidden
        last = dense(rows * atoms, kernel_initializer=keras.initializers.VarianceScaling(0.01))
        return keras.layers.Reshape((rows, atoms))(last(features))

    outputs = head(task.actions)
    if settings.dueling:
        outputs = head(1) + outputs - ops.mean(outputs, axis=1, keepdims=True)
    return keras.Model(inputs, outputs)


def q_values(outputs: keras.KerasTensor, settings: DQNSettings) -> keras.KerasTensor:
    """(n, actions), in scaled rewards."""
    if not settings.categorical:
        return outputs[:, :, 0]
    return ops.sum(ops.softmax(outputs) * (settings.returns * settings.reward_scale), axis=2)


def for_play(network: keras.Model, settings: DQNSettings, distributions: bool) -> keras.Model:
    """The same weights, giving Q-values in the arena's own rewards and then, if asked, each distribution."""
    outputs = q_values(network.output, settings) / settings.reward_scale
    if distributions and settings.categorical:
        outputs = ops.concatenate([outputs, keras.layers.Flatten()(ops.softmax(network.output))], axis=1)
    return keras.Model(network.input, outputs)
