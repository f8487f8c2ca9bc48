"""Cutting an exported network into branches, each fed by one input, and the trunk that joins them.

The operators and weights stay as they were exported, so the parts give the whole's outputs bit for bit.
"""

from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

import flatbuffers  # type: ignore[import-untyped]
import numpy as np
from ai_edge_litert import schema_py_generated as schema


class Part(NamedTuple):
    weights: bytes  # a LiteRT file
    shapes: dict[str, tuple[int, ...]]  # of one state's inputs


def _fix_reshapes(model: Any) -> None:
    """Keras works out each shape at run time, which makes LiteRT copy the data. A constant does not."""
    graph = model.subgraphs[0]
    for operator in graph.operators:
        if model.operatorCodes[operator.opcodeIndex].builtinCode == schema.BuiltinOperator.RESHAPE:
            shape, tensor, buffer = (
                graph.tensors[operator.outputs[0]].shape,
                schema.TensorT(),
                schema.BufferT(),
            )
            buffer.data = np.array([-1, *shape[1:]], "<i4").view(np.uint8)
            tensor.shape, tensor.type, tensor.buffer = (
                [len(shape)],
                schema.TensorType.INT32,
                len(model.buffers),
            )
            operator.inputs = [operator.inputs[0], len(graph.tensors)]
            model.buffers.append(buffer)
            graph.tensors.append(tensor)


def _changed(original: Any, **fields: object) -> Any:
    changed = copy(original)
    vars(changed).update(fields)
    return changed


def _part(model: Any, inputs: dict[str, int], output: int) -> Part:
    """What it takes to get from these tensors to that one."""
    graph, needed = model.subgraphs[0], {output}
    operators: list[Any] = []
    for operator in reversed(graph.operators):
        if needed.difference(inputs.values()).intersection(operator.outputs):
            operators.insert(0, operator)
            needed.update(operator.inputs, operator.outputs)
    kept = sorted(needed.union(inputs.values()) - {-1})  # -1 stands for an absent bias
    number = {-1: -1} | {old: new for new, old in enumerate(kept)}

    def renumbered(step: Any, inputs: Any, outputs: Any) -> Any:
        return _changed(step, inputs=[number[i] for i in inputs], outputs=[number[i] for i in outputs])

    def named(tensors: dict[str, int]) -> list[Any]:
        return [
            _changed(schema.TensorMapT(), name=name, tensorIndex=number[i]) for name, i in tensors.items()
        ]

    subgraph = renumbered(graph, inputs.values(), [output])
    subgraph.operators = [renumbered(operator, operator.inputs, operator.outputs) for operator in operators]
    subgraph.tensors = [_changed(graph.tensors[i], buffer=number[i] + 1) for i in kept]
    buffers = [schema.BufferT(), *(model.buffers[graph.tensors[i].buffer] for i in kept)]
    signature = _changed(model.signatureDefs[0], inputs=named(inputs), outputs=named({"output": output}))
    part = _changed(model, subgraphs=[subgraph], buffers=buffers, signatureDefs=[signature], metadata=None)
    builder = flatbuffers.Builder(2**14 + sum(len(b.data) for b in buffers if b.data is not None))
    builder.Finish(part.Pack(builder), b"TFL3")
    return Part(
        bytes(builder.Output()), {name: tuple(graph.tensors[i].shape[1:]) for name, i in inputs.items()}
    )


@lru_cache(maxsize=8)
def cut(weights: bytes, whole: str) -> tuple[list[Part], Part]:
    """The branches of every input but `whole`, and the trunk, which takes their outputs and then that input."""
    model = schema.ModelT.InitFromPackedBuf(weights, 0)
    _fix_reshapes(model)
    graph = model.subgraphs[0]
    inputs = {entry.name.decode(): entry.tensorIndex for entry in model.signatureDefs[0].inputs}
    sources = {tensor: {name} for name, tensor in inputs.items()}  # the inputs that each tensor depends on
    ends: dict[int, str] = {}  # where a branch meets another: the tensor, and its input
    for operator in graph.operators:
        fed = {tensor: sources[tensor] for tensor in operator.inputs if sources.get(tensor)}
        joined = set().union(*fed.values())
        sources |= dict.fromkeys(operator.outputs, joined)
        if len(joined) > 1:
            ends |= {
                tensor: min(names) for tensor, names in fed.items() if len(names) == 1 and whole not in names
            }
    branches = [_part(model, {name: inputs[name]}, tensor) for tensor, name in ends.items()]
    joints = {f"branch {index}": tensor for index, tensor in enumerate(ends)}
    return branches, _part(model, joints | {whole: inputs[whole]}, graph.outputs[0])
