"""An ONNX graph, built a node at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import helper, numpy_helper

from glassnet.nn import Array

# The oldest operator sets that will do, so that older runtimes can open the file.
_OPSET = 13
_OPSET_WITH_PATTERNS = 20


class Graph:
    """`graph.Add(x, 1)` adds a node of that operator, and gives the name of its result.

    An operand is such a name, or a constant. A plain number is float32, and a list has int64s.
    """

    def __init__(self, reserved: Iterable[str]) -> None:
        """`reserved` are the user's own names, which no other value may have."""
        self._taken = set(reserved)
        self._counts: Counter[str] = Counter()
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def fresh_name(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._counts[stem] += 1
            name = f"{stem}_{self._counts[stem] + 1}"
        self._taken.add(name)
        return name

    def add_input(self, name: str, dtype: DTypeLike, shape: Sequence[int | str], about: str) -> str:
        self._inputs.append(_batch_of(name, dtype, shape, about))
        return name

    def add_output(self, stem: str, value: str, dtype: DTypeLike, shape: Sequence[int]) -> None:
        self._outputs.append(_batch_of(self.named(stem, value), dtype, shape, ""))

    def named(self, stem: str, value: str) -> str:
        name = self.fresh_name(stem)
        self._nodes.append(helper.make_node("Identity", [value], [name], name))
        return name

    def __getattr__(self, operator: str) -> Callable[..., str]:
        return partial(self.apply, operator)

    def apply(self, operator: str, *operands: Any, **attributes: Any) -> str:
        name = self.fresh_name(operator)
        inputs = [x if isinstance(x, str) else self._constant(name, x) for x in operands]
        self._nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def cast(self, value: str | Array, dtype: DTypeLike) -> str:
        return self.Cast(value, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def reshape(self, value: str, *shape: int) -> str:
        """Give each example of a batch this shape."""
        return self.Reshape(value, [-1, *shape])

    def finish(self, name: str, metadata: dict[str, str]) -> onnx.ModelProto:
        has_patterns = any(node.op_type == "RegexFullMatch" for node in self._nodes)
        opset = helper.make_opsetid("", _OPSET_WITH_PATTERNS if has_patterns else _OPSET)
        graph = helper.make_graph(self._nodes, name, self._inputs, self._outputs, self._constants)
        model = helper.make_model_gen_version(
            graph, opset_imports=[opset], producer_name="glassnet"
        )
        helper.set_model_props(model, metadata)
        return model

    def _constant(self, user: str, values: Any) -> str:
        dtype = {int: np.float32, float: np.float32, list: np.int64}.get(type(values))
        name = self.fresh_name(f"{user}_constant")
        self._constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name


def interface(model: onnx.ModelProto) -> dict[str, list[dict[str, Any]]]:
    """The name, type and shape of each input and output."""

    def describe(value: onnx.ValueInfoProto) -> dict[str, Any]:
        tensor = value.type.tensor_type
        dtype = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        return {
            "name": value.name,
            "type": "string" if dtype.kind == "O" else dtype.name,
            "shape": [length.dim_param or length.dim_value for length in tensor.shape.dim],
        }

    graph = model.graph
    return {"inputs": [*map(describe, graph.input)], "outputs": [*map(describe, graph.output)]}


def _batch_of(
    name: str, dtype: DTypeLike, shape: Sequence[int | str], about: str
) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, ["batch", *shape], about)
