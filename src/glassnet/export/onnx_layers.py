"""The network as ONNX nodes. Their pictures have the channels first, and glassnet's last."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from glassnet import nn
from glassnet.errors import entry_for
from glassnet.export import onnx_transformer
from glassnet.export.lowering import Operation, Value
from glassnet.export.onnx_graph import Graph
from glassnet.nn.activations import GELU_C, GELU_K, LEAK

# Weights are unsigned, since onnxruntime's unsigned-by-signed products saturate without VNNI.
_WEIGHT_ZERO = np.uint8(128)


def last_sums(graph: Graph, x: str, operations: Sequence[Operation]) -> str:
    """Every operation, short of the last one's activation."""
    names = [x]  # of the values
    for operation in operations:
        write = entry_for(_LAYERS, type(operation.layer), "ONNX")
        is_row = len(operation.output.shape) == 1
        inputs = [
            _as_row(graph, names[value.number], value) if is_row else names[value.number]
            for value in operation.inputs
        ]
        z = write(graph, operation, *inputs)
        is_last = operation is operations[-1]
        names.append(z if is_last else activate(graph, z, operation.layer.activation))
    return names[-1]


def activate(graph: Graph, z: str, activation: str) -> str:
    return entry_for(_ACTIVATIONS, activation, "ONNX")(graph, z)


def _gelu(graph: Graph, z: str) -> str:
    """Spelled out, as the Gelu operator needs a newer runtime."""
    square = graph.Mul(graph.Mul(z, z), GELU_C)
    inner = graph.Mul(z, graph.Add(square, GELU_K))
    return graph.Mul(z, graph.Sigmoid(inner))


def _as_row(graph: Graph, x: str, value: Value) -> str:
    if len(value.shape) == 1:
        return x
    x = graph.Transpose(x, perm=[0, 2, 3, 1]) if value.shape[-1] > 1 else x
    return graph.reshape(x, math.prod(value.shape))


def _rounded(graph: Graph, x: str, value: Value) -> str:
    if value.grid is None:
        return x
    grid = np.float32(value.grid.step), np.uint8(value.grid.zero)
    return graph.DequantizeLinear(graph.QuantizeLinear(x, *grid), *grid)


def _weighted_sums(
    graph: Graph,
    operation: Operation,
    x: str,
    operators: tuple[str, str],
    axes: tuple[int, ...],
    **settings: Any,
) -> str:
    """`operators` are for floats and for integers. They take the weights' axes in this order."""
    grid, quantised, biases = operation.inputs[0].grid, operation.quantised, operation.biases
    if quantised is None:
        return graph.apply(operators[0], x, operation.weights.transpose(axes), biases, **settings)
    values, scales = quantised.values.transpose(axes), operation.sum_scales
    if grid is None:
        by_neuron = np.array(scales, ndmin=len(axes)).transpose(axes)
        weights = graph.Mul(graph.cast(values, np.float32), by_neuron)
        return graph.apply(operators[0], x, weights, biases, **settings)
    zero, unsigned = np.uint8(grid.zero), values.view(np.uint8) ^ _WEIGHT_ZERO
    levels = graph.QuantizeLinear(x, np.float32(grid.step), zero)
    z = graph.apply(operators[1], levels, unsigned, zero, _WEIGHT_ZERO, **settings)
    by_channel = (-1, *[1] * (len(axes) - 2))
    z = graph.Mul(graph.cast(z, np.float32), scales.reshape(by_channel))
    return graph.Add(z, biases.reshape(by_channel))


def _conv(graph: Graph, operation: Operation, x: str, **settings: Any) -> str:
    window = operation.layer.window()
    settings |= {"kernel_shape": window.size, "strides": window.stride}
    settings |= {"dilations": window.dilation, "pads": (*window.before, *window.after)}
    return _weighted_sums(graph, operation, x, ("Conv", "ConvInteger"), (3, 2, 0, 1), **settings)


def _depthwise(graph: Graph, operation: Operation, x: str) -> str:
    """A convolution in which each channel is a group by itself."""
    filters = operation._replace(weights=operation.weights[:, :, None])
    return _conv(graph, filters, x, group=len(operation.biases))


def _pool(operator: str, graph: Graph, operation: Operation, x: str) -> str:
    x, size = _rounded(graph, x, operation.inputs[0]), operation.layer.window().size
    return graph.apply(operator, x, kernel_shape=size, strides=size)


def _add(graph: Graph, operation: Operation, *inputs: str) -> str:
    return graph.Add(*map(partial(_rounded, graph), inputs, operation.inputs))


# Each takes the graph, an operation and the names of its inputs, and gives the name of its sums.
_LAYERS: dict[type[nn.Layer], Callable[..., str]] = {
    nn.Dense: partial(_weighted_sums, operators=("Gemm", "MatMulInteger"), axes=(0, 1)),
    nn.Conv: _conv,
    nn.Depthwise: _depthwise,
    nn.MaxPool: partial(_pool, "MaxPool"),
    nn.AvgPool: partial(_pool, "AveragePool"),
    nn.Add: _add,
    nn.Embedding: onnx_transformer.embedding,
    nn.RMSNorm: onnx_transformer.rms_norm,
    nn.Attention: onnx_transformer.attention,
}
_ACTIVATIONS: dict[str, Callable[[Graph, str], str]] = {
    "sigmoid": lambda graph, z: graph.Sigmoid(z),
    "tanh": lambda graph, z: graph.Tanh(z),
    "relu": lambda graph, z: graph.Relu(z),
    "leaky-relu": lambda graph, z: graph.LeakyRelu(z, alpha=LEAK),
    "gelu": _gelu,
    "linear": lambda graph, z: z,
    "softmax": lambda graph, z: graph.Softmax(z),
}
