"""A transformer's layers as ONNX nodes, for texts of (batch, channels, 1, any number of places)."""

import numpy as np

from glassnet.export.lowering import Operation
from glassnet.export.onnx_graph import Graph
from glassnet.nn.layers.attention import turns
from glassnet.nn.layers.normalisation import EPSILON


def embedding(graph: Graph, operation: Operation, tokens: str) -> str:
    """It takes (batch, places)."""
    tables = operation.weights * np.float32(operation.layer.gain)
    z = graph.Gather(tables[0] + operation.biases, tokens)
    for back in range(1, len(tables)):
        later = graph.Pad(graph.Gather(tables[back], tokens), [0, back, *[0] * 4])
        z = graph.Add(z, graph.Slice(later, [0], [-back], [1]))
    return graph.Unsqueeze(graph.Transpose(z, perm=[0, 2, 1]), [2])


def rms_norm(graph: Graph, operation: Operation, x: str) -> str:
    square = graph.ReduceMean(graph.Mul(x, x), axes=[1])
    size = graph.Sqrt(graph.Add(square, EPSILON))
    scaled = graph.Mul(graph.Div(x, size), operation.weights[:, None, None])
    return graph.Add(scaled, operation.biases[:, None, None])


def attention(graph: Graph, operation: Operation, x: str) -> str:
    heads, (_, context, width) = operation.layer.heads, operation.output.shape
    size, places = width // heads, graph.Gather(graph.Shape(x), [3])

    def cut(table: object, axis: int = -1) -> str:
        return graph.Slice(table, [0], places, [axis])

    parts = graph.Reshape(x, [0, 3, heads, size, -1])
    q, k, v = (graph.Gather(parts, np.int64(i), axis=1) for i in range(3))
    cos, sin = (table.T / np.float32(size**0.25) for table in turns(0, context, size))
    straight, crossed = cut(np.vstack([cos, cos])), cut(np.vstack([-sin, sin]))

    def rotated(x: str) -> str:
        partners = graph.Gather(x, np.roll(range(size), size // 2).tolist(), axis=2)
        return graph.Add(graph.Mul(x, straight), graph.Mul(partners, crossed))

    scores = graph.MatMul(graph.Transpose(rotated(k), perm=[0, 1, 3, 2]), rotated(q))
    numbers = cut([*range(context)])
    is_later = graph.Greater(graph.Unsqueeze(numbers, [1]), numbers)
    weights = graph.Softmax(graph.Where(is_later, -1e30, scores), axis=2)
    return graph.Reshape(graph.MatMul(v, weights), [0, width, 1, -1])
