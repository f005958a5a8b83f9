"""A transformer's layers as ONNX nodes, for texts of (batch, channels, 1, any number of places)."""

import numpy as np

from glassnet.export.lowering import Operation
from glassnet.export.onnx_graph import Graph
from glassnet.nn import Array
from glassnet.nn.layers.attention import turns
from glassnet.nn.layers.normalisation import EPSILON


def longs(*numbers: int) -> Array:
    return np.array(numbers, np.int64)


def embedding(graph: Graph, operation: Operation, tokens: str) -> str:
    """It takes (batch, places)."""
    tables = operation.weights * np.float32(operation.layer.gain)
    z = graph.apply("Gather", tables[0] + operation.biases, tokens)
    for back in range(1, len(tables)):
        later = graph.apply(
            "Pad", graph.apply("Gather", tables[back], tokens), longs(0, back, *[0] * 4)
        )
        z = graph.apply("Add", z, graph.apply("Slice", later, longs(0), longs(-back), longs(1)))
    return graph.apply("Unsqueeze", graph.apply("Transpose", z, perm=[0, 2, 1]), longs(2))


def rms_norm(graph: Graph, operation: Operation, x: str) -> str:
    square = graph.apply("ReduceMean", graph.apply("Mul", x, x), axes=[1])
    size = graph.apply("Sqrt", graph.apply("Add", square, np.float32(EPSILON)))
    scaled = graph.apply("Mul", graph.apply("Div", x, size), operation.weights[:, None, None])
    return graph.apply("Add", scaled, operation.biases[:, None, None])


def attention(graph: Graph, operation: Operation, x: str) -> str:
    heads, (_, context, width) = operation.layer.heads, operation.output.shape
    size, places = width // heads, graph.apply("Gather", graph.apply("Shape", x), longs(3))

    def cut(table: str | Array, axis: int = -1) -> str:
        return graph.apply("Slice", table, longs(0), places, longs(axis))

    parts = graph.apply("Reshape", x, longs(0, 3, heads, size, -1))
    q, k, v = (graph.apply("Gather", parts, np.int64(i), axis=1) for i in range(3))
    cos, sin = (table.T / np.float32(size**0.25) for table in turns(0, context, size))
    straight, crossed = cut(np.vstack([cos, cos])), cut(np.vstack([-sin, sin]))

    def rotated(x: str) -> str:
        partners = graph.apply("Gather", x, np.roll(longs(*range(size)), size // 2), axis=2)
        return graph.apply(
            "Add", graph.apply("Mul", x, straight), graph.apply("Mul", partners, crossed)
        )

    scores = graph.apply(
        "MatMul", graph.apply("Transpose", rotated(k), perm=[0, 1, 3, 2]), rotated(q)
    )
    numbers = cut(longs(*range(context)))
    is_later = graph.apply("Greater", graph.apply("Unsqueeze", numbers, longs(1)), numbers)
    weights = graph.apply(
        "Softmax", graph.apply("Where", is_later, np.float32(-1e30), scores), axis=2
    )
    return graph.apply("Reshape", graph.apply("MatMul", v, weights), longs(0, width, 1, -1))
