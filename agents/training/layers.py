"""The policy networks, defined once."""

import numpy as np

from agents.networks.encoding import Encoding
from agents.networks.published import PLACES, SIDE
from agents.settings import NetworkSettings
from agents.training.tf_setup import keras


def build(network: NetworkSettings, encoding: Encoding) -> keras.Model:
    """At most one convolution for each input, then dense layers; the output is logits.

    The first dense layer is written as a sum over the inputs. That is the same layer as on their
    concatenation, but needs no copy, and in int8 gives each input a scale of its own.
    """
    inputs = {name: keras.Input(shape, name=name) for name, shape in encoding.shapes.items()}
    parts: list[keras.KerasTensor] = []
    for name, features in inputs.items():
        if name in network.convolutions:
            filters, side = network.convolutions[name]
            side = min(side, features.shape[1])
            features = keras.layers.Conv2D(filters, side, activation="relu", name=f"{name}_convolution")(
                features
            )
        features = keras.layers.Flatten(name=f"{name}_features")(features)
        has_bias = len(parts) == len(inputs) - 1
        parts.append(keras.layers.Dense(network.dense[0], use_bias=has_bias, name=f"{name}_dense")(features))
    hidden = keras.layers.ReLU(name="joined")(keras.layers.Add()(parts) if len(parts) > 1 else parts[0])
    for depth, units in enumerate(network.dense[1:]):
        hidden = keras.layers.Dense(units, activation="relu", name=f"hidden_{depth}")(hidden)
    model = keras.Model(inputs, keras.layers.Dense(encoding.outputs, name="logits")(hidden))
    if "local" in inputs and "local" in network.convolutions:
        _pass_through(
            model.get_layer("local_convolution"), taps=(network.convolutions["local"][1] // 2, -1, 0)
        )
    return model


def _pass_through(convolution: keras.Layer, taps: tuple[int, ...]) -> None:
    """Make filters copy one cell of their diagonal: on inputs that are never negative, random ones may be dead."""
    kernel, bias = convolution.get_weights()
    kernel = np.abs(kernel) * 0.2
    for index, tap in enumerate(taps[: kernel.shape[-1]]):
        kernel[tap, tap, 0, index] = 1
    convolution.set_weights([kernel, bias])


def graft(near: keras.Model, full: keras.Model) -> None:
    """Make a network on all the published inputs act as one trained on `NearSighted` does."""
    trained = {layer.name: layer.get_weights() for layer in near.layers if layer.weights}
    bias = trained["local_dense"].pop()
    for layer in full.layers:
        if layer.name.endswith("_dense"):
            kernel = trained[layer.name][0] if layer.name in trained else np.zeros(layer.kernel.shape)
            layer.set_weights([kernel, bias][: len(layer.weights)])
        elif layer.name in trained:
            layer.set_weights(trained[layer.name])
        elif layer.name == "position_convolution":
            _pass_through(layer, taps=(-1, 0))
    # Ridge regression, so that each of the 2,500 positions adds to the first layer what its `place` did.
    branch = keras.Model(full.input["position"], full.get_layer("position_features").output)
    features = np.asarray(branch(np.eye(SIDE * SIDE, dtype=np.float32).reshape(-1, SIDE, SIDE, 1)))
    gram = features @ features.T
    gram += np.eye(len(gram), dtype=np.float32) * 1e-4 * gram.diagonal().mean()
    wanted = PLACES @ trained["place_dense"][0]
    full.get_layer("position_dense").set_weights([features.T @ np.linalg.solve(gram, wanted)])
