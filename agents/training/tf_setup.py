"""TensorFlow and Keras, imported without their banners. Training code takes them from here."""

import errno
import gc
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from agents.quiet import quiet

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault(
    "TF_ENABLE_ONEDNN_OPTS", "1"
)  # off by default on some processors; convolutions gain sevenfold
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
if sys.platform == "win32" and not tempfile.gettempdir().isascii():
    # An export passes through the temporary folder, and there TensorFlow fails on a path with accents.
    tempfile.tempdir = os.environ["PUBLIC"]

# TensorFlow and Keras import these if they are installed, for audio, galleries, and inputs that we never give.
_UNUSED = ("scipy.signal", "scipy.sparse", "matplotlib.pyplot", "matplotlib", "pandas")


@contextmanager
def _lean_imports() -> Iterator[None]:
    """Hide those libraries, and spare the collector its passes over objects that will all stay."""
    hidden = dict.fromkeys(name for name in _UNUSED if name not in sys.modules)
    sys.modules.update(hidden)  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        for name in hidden:
            del sys.modules[name]


with quiet(), _lean_imports():
    import keras
    import tensorflow as tf

for _name in ("tensorflow", "absl"):
    logging.getLogger(_name).setLevel(logging.ERROR)

__all__ = ["compiled", "export_int8", "keras", "start", "tf"]


def start(threads: int, seed: int) -> None:
    with suppress(RuntimeError):  # fixed for good once this process has run TensorFlow
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        tf.config.threading.set_inter_op_parallelism_threads(1)
    with quiet():  # finding devices and first using the compiler each print a notice
        tf.function(tf.square, jit_compile=True, autograph=False)(tf.zeros(1))
    keras.utils.set_random_seed(seed % 2**32)


def compiled(function: Callable[..., Any], fixed_batch: bool = False) -> Callable[..., Any]:
    """`function` as a graph over NumPy arrays, or dicts of them, without `tf.function`'s cost for each call.

    With `fixed_batch` it is compiled by XLA, once for each batch size; otherwise one graph serves all sizes.
    """
    graphs: dict[object, Any] = {}

    def call(*arguments: Any) -> Any:
        tensors = [tf.constant(array) for array in tf.nest.flatten(arguments)]
        key = tensors[0].shape[0] if fixed_batch else None
        if key not in graphs:
            specs = [
                tf.TensorSpec(t.shape if fixed_batch else (None, *t.shape[1:]), t.dtype) for t in tensors
            ]
            flat = tf.function(
                lambda *flat: function(*tf.nest.pack_sequence_as(arguments, flat)),
                jit_compile=fixed_batch,
                autograph=False,
            )
            graphs[key] = flat.get_concrete_function(*specs)
        return graphs[key](*tensors)

    return call


def export_int8(model: keras.Model) -> bytes:
    """The model, whose inputs are a dict, as a LiteRT file with 8-bit weights."""
    with tempfile.TemporaryDirectory() as folder, quiet(), warnings.catch_warnings(action="ignore"):
        path = Path(folder, "model.tflite")
        try:
            model.export(path, format="litert", verbose=False, optimizations=[tf.lite.Optimize.DEFAULT])
        except tf.errors.ResourceExhaustedError:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir()) from None
        return path.read_bytes()
