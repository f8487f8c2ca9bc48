"""Running an exported network with LiteRT, on one thread."""

from collections.abc import Callable, Mapping, Sequence
from math import prod

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from agents.quiet import quiet
from simulator.errors import InputError

Writer = Callable[[slice, list[NDArray[np.float32]]], None]


class _Runner:
    """An interpreter for one batch size: resizing one costs more than a batch."""

    def __init__(self, weights: bytes, shapes: Mapping[str, tuple[int, ...]], size: int) -> None:
        with quiet():
            self.interpreter = Interpreter(model_content=weights, num_threads=1)
            tensors = self.interpreter.get_signature_runner().get_input_details()
            if {name: tuple(tensor["shape"][1:]) for name, tensor in tensors.items()} != dict(shapes):
                raise ValueError("its inputs are not those that its card describes")
            for name, shape in shapes.items():
                self.interpreter.resize_tensor_input(tensors[name]["index"], (size, *shape))
            self.interpreter.allocate_tensors()
        self.inputs = [self.interpreter.tensor(tensors[name]["index"]) for name in shapes]
        self.output = self.interpreter.get_output_details()[0]["index"]


class Runtime:
    def __init__(self, weights: bytes, shapes: Mapping[str, tuple[int, ...]], sizes: Sequence[int]) -> None:
        """`sizes` are the batch sizes to run at, rising from 1."""
        self._weights, self._shapes, self._sizes = weights, shapes, sizes
        self._first_run = True
        try:
            self._runners = {1: _Runner(weights, shapes, 1)}
        except (ValueError, RuntimeError) as error:
            raise InputError(f"A model cannot be run: {error}. Train it again.") from None
        self.output_shape = tuple(self._runners[1].interpreter.get_output_details()[0]["shape"][1:])

    def run(self, count: int, write: Writer) -> NDArray[np.float32]:
        """The outputs for `count` states. `write(part, arrays)` puts those states in the arrays' first rows.

        The arrays are the interpreter's own memory, one flat row a state, and must not be kept.
        """
        if (
            self._first_run
        ):  # compiling a kernel leaves references to its arguments, which LiteRT would refuse
            write(slice(1), [np.empty((1, prod(shape)), np.float32) for shape in self._shapes.values()])
            self._first_run = False
        outputs, done = [], 0
        while done < count:
            size = max(size for size in self._sizes if size * 3 <= (count - done) * 4)
            if size not in self._runners:
                self._runners[size] = _Runner(self._weights, self._shapes, size)
            runner, taken = self._runners[size], min(size, count - done)
            write(slice(done, done + taken), [view().reshape(size, -1) for view in runner.inputs])
            runner.interpreter.invoke()
            outputs.append(runner.interpreter.get_tensor(runner.output)[:taken])
            done += taken
        return np.concatenate(outputs)
