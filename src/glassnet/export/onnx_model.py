"""A model as ONNX: its encoder, its network and its decoder, all inside one graph."""

import json
import math
from collections.abc import Callable, Sequence

import numpy as np
import onnx

from glassnet.data.columns import CategoryColumn
from glassnet.data.targets.decoders import ClassName, NumberDecoder
from glassnet.export.columns import NEVER, precision
from glassnet.export.lowering import Operation
from glassnet.export.onnx_graph import Graph
from glassnet.export.onnx_layers import activate, last_sums
from glassnet.model import Model
from glassnet.model.familiar import Familiar
from glassnet.nn import Shape


def onnx_model(
    model: Model,
    operations: Sequence[Operation],
    name: str,
    strings: bool,
    onnx_input: Callable[..., str],
) -> onnx.ModelProto:
    columns, decoder = model.encoder.fields, model.decoder
    graph = Graph(reserved=(column.name for column in columns))
    # `glassnet import` follows the graph between these two names, and reads the rest in metadata.
    x = graph.named("network_input", onnx_input(model.encoder, graph, strings))
    z = graph.named("network_sums", last_sums(graph, x, operations))

    activation = model.network.layers[-1].activation
    metadata = {"columns": json.dumps([column.name for column in columns])} if columns else {}
    codecs = {"encoder": model.encoder, "decoder": decoder}
    described = {key: value.model_dump(mode="json") for key, value in codecs.items()}
    metadata["glassnet"] = json.dumps(described | {"activation": activation, "ends": [x, z]})
    if categories := {c.name: c.categories for c in columns if isinstance(c, CategoryColumn)}:
        metadata["categories"] = json.dumps(categories)
    if decoder.kind == "text":
        z = graph.reshape(graph.Gather(z, np.int64(-1), axis=3), decoder.size)  # its last place
    names = decoder.names if decoder.kind == "class" else decoder.output_names()
    if decoder.kind == "number":
        metadata["target"] = decoder.name
    else:
        metadata["targets" if decoder.quantities else "classes"] = json.dumps(names)
    if decoder.quantities:
        _number_output(graph, activate(graph, z, activation), decoder.quantities)
    elif decoder.kind == "bits":
        _bit_outputs(graph, activate(graph, z, activation), decoder.size)
    else:
        _class_outputs(graph, z, activation, names, strings)
    if model.familiar:
        _unfamiliar_output(graph, x, model.familiar, model.encoder.shape)
    return graph.finish(name, metadata)


def _unfamiliar_output(graph: Graph, x: str, familiar: Familiar, shape: Shape) -> None:
    x = graph.Transpose(x, perm=[0, 2, 3, 1]) if len(shape) > 1 else x
    gaps = graph.Sub(graph.reshape(x, 1, math.prod(shape)), familiar.centres.array)
    distances = graph.ReduceSum(graph.Mul(gaps, gaps), [2], keepdims=0)
    is_near = graph.LessOrEqual(distances, np.float32(familiar.reach**2))
    near = graph.ReduceSum(graph.cast(is_near, np.float32), [1], keepdims=0)
    graph.add_output("unfamiliar", graph.Less(near, 1), np.bool_, [])


def _class_outputs(
    graph: Graph, z: str, activation: str, names: Sequence[ClassName], strings: bool
) -> None:
    if activation == "sigmoid":
        # Sigmoids divided by their total are the softmax of their logarithms. The division itself
        # would magnify the error of a runtime's approximate sigmoid whenever all are small.
        floored = graph.Max(z, -80)
        z = graph.Neg(graph.Softplus(graph.Neg(floored)))
    probabilities = graph.Softmax(z)
    graph.add_output("probabilities", probabilities, np.float32, [len(names)])
    labels = np.array(names)
    if labels.dtype.kind not in "bif":
        labels = np.array([str(name) for name in names], dtype=object)
    best = graph.ArgMax(probabilities, axis=1, keepdims=0)
    if strings:
        graph.add_output("prediction", graph.Gather(labels, best), labels.dtype, [])
    else:
        graph.add_output("prediction", best, np.int64, [])


def _bit_outputs(graph: Graph, a: str, count: int) -> None:
    graph.add_output("probabilities", a, np.float32, [count])
    bits = graph.cast(graph.Greater(a, 0.5), np.int64)
    graph.add_output("prediction", bits, np.int64, [count])


def _number_output(graph: Graph, a: str, quantities: Sequence[NumberDecoder]) -> None:
    dtype, shape = precision(quantities), [len(quantities)] * (len(quantities) > 1)
    scales, centres = np.array([(q.scale, q.centre) for q in quantities], dtype).T
    values = graph.Add(graph.Mul(graph.cast(a, dtype), scales), centres)
    if any(quantity.limits for quantity in quantities):
        lows, highs = np.array([q.limits or (-NEVER, NEVER) for q in quantities], dtype).T
        values = graph.Min(graph.Max(values, lows), highs)
    graph.add_output("prediction", graph.reshape(values, *shape), dtype, shape)
