"""The same network, arranged to run faster in LiteRT.

Its convolution kernels fill 16 output channels at a time, so a few filters on one channel waste most of the
work. Here each 2x2 block of outputs becomes channels of one convolution at stride 2.
"""

import numpy as np
from numpy.typing import NDArray

from agents.training.tf_setup import keras

_GROUP = 4  # filters, times four positions, fill the 16 channels


def _packed_kernel(kernel: NDArray) -> NDArray:
    """From (side, side, filters) to (side + 1, (side + 1) / 2, 2, 4 * filters), for pairs of columns."""
    side = len(kernel)
    shifted = np.zeros((side + 1, side + 1, 2, 2, kernel.shape[-1]), np.float32)
    for down, right in np.ndindex(2, 2):
        shifted[down : down + side, right : right + side, down, right] = kernel
    return shifted.reshape(side + 1, (side + 1) // 2, 2, -1)


def _packed_parts(
    image: keras.KerasTensor, convolution: keras.Layer, dense: keras.Layer
) -> list[keras.KerasTensor]:
    (kernel, bias), (weights, *dense_bias) = convolution.get_weights(), dense.get_weights()
    half, filters = convolution.output.shape[1] // 2, kernel.shape[-1]
    weights = weights.reshape(half, 2, half, 2, filters, -1).transpose(0, 2, 1, 3, 4, 5)
    pairs, parts = keras.layers.Reshape((image.shape[1], image.shape[2] // 2, 2))(image), []
    for first in range(0, filters, _GROUP):
        group = slice(first, first + _GROUP)
        packed = _packed_kernel(kernel[:, :, 0, group])
        convolve = keras.layers.Conv2D(packed.shape[-1], packed.shape[:2], strides=(2, 1), activation="relu")
        join = keras.layers.Dense(dense.units, use_bias=bool(dense_bias) and first == 0)
        parts.append(join(keras.layers.Flatten()(convolve(pairs))))
        convolve.set_weights([packed, np.tile(bias[group], 4)])
        join.set_weights([weights[..., group, :].reshape(-1, dense.units), *dense_bias][: len(join.weights)])
    return parts


def repacked(model: keras.Model) -> keras.Model:
    """A network from `layers.build`, with its odd convolutions on even, one-channel inputs packed."""
    layers, parts = {layer.name: layer for layer in model.layers}, []
    for name, image in model.input.items():
        convolution = layers.get(f"{name}_convolution")
        if convolution and image.shape[1] % 2 == 0 and image.shape[3] == 1 and convolution.kernel_size[0] % 2:
            parts += _packed_parts(image, convolution, layers[f"{name}_dense"])
        else:
            parts.append(layers[f"{name}_dense"].output)
    rest = keras.Model(layers["joined"].input, model.output)
    return keras.Model(model.input, rest(keras.layers.Add()(parts))) if len(parts) > 1 else model
