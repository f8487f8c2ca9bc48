"""Running an exported network with LiteRT, on one thread."""

from collections.abc import Callable, Mapping
from math import prod

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from agents.quiet import quiet
from simulator.errors import InputError

Writer = Callable[[slice, list[NDArray[np.float32]]], None]


class Runtime:
    def __init__(self, weights: bytes, shapes: Mapping[str, tuple[int, ...]], batch: int) -> None:
        """`batch` is the most states to run at once."""
        self._most, self._size, self._first_run = batch, 0, True
        try:
            with quiet():
                self._interpreter = Interpreter(model_content=weights, num_threads=1)
                tensors = self._interpreter.get_signature_runner().get_input_details()
                if {name: tuple(tensor["shape"][1:]) for name, tensor in tensors.items()} != dict(shapes):
                    raise ValueError("its inputs are not those that its card describes")
                self._shapes = {tensors[name]["index"]: shape for name, shape in shapes.items()}
                self._resize(1)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"A model cannot be run: {error}. Train it again.") from None
        self._inputs = [self._interpreter.tensor(index) for index in self._shapes]
        output = self._interpreter.get_output_details()[0]
        self._output, self.output_shape = output["index"], tuple(output["shape"][1:])

    def _resize(self, size: int) -> None:
        if size != self._size:
            for index, shape in self._shapes.items():
                self._interpreter.resize_tensor_input(index, (size, *shape))
            self._interpreter.allocate_tensors()
            self._size = size

    def run(self, count: int, write: Writer) -> NDArray[np.float32]:
        """The outputs for `count` states. `write(part, arrays)` puts those states in the arrays' first rows.

        The arrays are the interpreter's own memory, one flat row a state, and must not be kept.
        """
        if self._first_run:
            # Compiling a kernel leaves references to its arguments, which LiteRT would refuse.
            write(slice(1), [np.empty((1, prod(shape)), np.float32) for shape in self._shapes.values()])
            self._first_run = False
        outputs = np.empty((count, *self.output_shape), np.float32)
        for first in range(0, count, self._most):
            self._resize(min(self._most, count - first))
            part = slice(first, first + self._size)
            write(part, [view().reshape(self._size, -1) for view in self._inputs])
            self._interpreter.invoke()
            outputs[part] = self._interpreter.get_tensor(self._output)
        return outputs
