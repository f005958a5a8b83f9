"""A model as ONNX: its encoder, its network and its decoder, all inside one graph."""

import json
from collections.abc import Sequence

import numpy as np
import onnx

from glassnet.data.columns import CategoryColumn, Column, NumberColumn
from glassnet.data.targets.decoders import (
    BitsDecoder,
    ClassDecoder,
    ClassName,
    NumberDecoder,
    NumbersDecoder,
)
from glassnet.export.columns import NEVER, inputs_of, missing_code, number_columns, precision
from glassnet.export.lowering import Operation
from glassnet.export.onnx_graph import Graph
from glassnet.export.onnx_layers import activate, last_sums
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.tables.to_onnx import patterns
from glassnet.model import Model


def onnx_model(
    model: Model, operations: Sequence[Operation], name: str, strings: bool
) -> onnx.ModelProto:
    columns, decoder = model.encoder.fields, model.decoder
    graph = Graph(reserved=(column.name for column in columns))
    if isinstance(model.encoder, PixelsEncoder):
        x = _pixels(graph, model.encoder)
    elif any(isinstance(column, CategoryColumn) for column in columns):
        x = _named_columns(graph, columns, strings)
    else:
        x = _matrix(graph, number_columns(columns))
    # `glassnet import` follows the graph between these two names, and reads the rest in metadata.
    x = graph.named("network_input", x)
    z = graph.named("network_sums", last_sums(graph, x, operations))

    activation = model.network.layers[-1].activation
    metadata = {"columns": json.dumps([column.name for column in columns])} if columns else {}
    codecs = {"encoder": model.encoder, "decoder": decoder}
    described = {key: value.model_dump(mode="json") for key, value in codecs.items()}
    metadata["glassnet"] = json.dumps(described | {"activation": activation, "ends": [x, z]})
    if categories := {c.name: c.categories for c in columns if isinstance(c, CategoryColumn)}:
        metadata["categories"] = json.dumps(categories)
    match decoder:
        case ClassDecoder():
            _class_outputs(graph, z, activation, decoder.names, strings)
            metadata["classes"] = json.dumps(decoder.names)
        case BitsDecoder():
            _bit_outputs(graph, activate(graph, z, activation), decoder.size)
            metadata["classes"] = json.dumps(decoder.names)
        case NumberDecoder():
            _number_output(graph, activate(graph, z, activation), [decoder])
            metadata["target"] = decoder.name
        case NumbersDecoder():
            _number_output(graph, activate(graph, z, activation), decoder.parts)
            metadata["targets"] = json.dumps(decoder.output_names())
    return graph.finish(name, metadata)


def _pixels(graph: Graph, encoder: PixelsEncoder) -> str:
    """ONNX's pictures have their channels first, where glassnet's have them last."""
    is_grey = encoder.channels == 1
    shape = encoder.shape[:2] if is_grey else encoder.shape
    pixels = graph.add_input(graph.fresh_name("pixels"), np.float32, shape, "From 0 to 255")
    x = graph.apply("Mul", pixels, np.float32(1 / 255))
    return (
        graph.reshape(x, 1, *shape) if is_grey else graph.apply("Transpose", x, perm=[0, 3, 1, 2])
    )


def _matrix(graph: Graph, columns: Sequence[NumberColumn]) -> str:
    dtype, name = precision(columns), graph.fresh_name("numbers")
    values = graph.add_input(name, dtype, [len(columns)], "In the order of the metadata's columns")
    return _scaled(graph, values, columns, dtype)


def _named_columns(graph: Graph, columns: Sequence[Column], strings: bool) -> str:
    dtype, parts = precision(number_columns(columns)), []
    for column in columns:
        name = column.name or graph.fresh_name("unnamed")
        if isinstance(column, NumberColumn):
            about = "Days since 1970-01-01" if column.kind == "date" else "A number"
            values = graph.add_input(name, dtype, [1], f"{about}, or NaN if empty")
            parts.append(_scaled(graph, values, [column], dtype))
        else:
            parts.append(_one_hot(graph, name, column, strings))
    return graph.apply("Concat", *parts, axis=1)


def _scaled(
    graph: Graph, values: str, columns: Sequence[NumberColumn], dtype: np.dtype[np.floating]
) -> str:
    inputs = [each for column in columns for each in inputs_of(column, dtype)]
    sources = np.repeat(np.arange(len(columns), dtype=np.int64), [c.width for c in columns])
    periods, empty, base = np.array([each[:3] for each in inputs], dtype).T
    lines = np.zeros((len(inputs), max(len(each.lines) for each in inputs), 4), dtype)
    for row, each in zip(lines, inputs, strict=True):
        row[: len(each.lines)] = each.lines

    x = graph.apply("Gather", values, sources, axis=1) if len(inputs) > len(columns) else values
    is_empty = graph.apply("IsNaN", x)
    if any(column.missing is not None for column in columns):
        codes = np.array([missing_code(column) for column in columns], dtype)[sources]
        is_empty = graph.apply("Or", is_empty, graph.apply("Equal", x, codes))
    if periods.any():
        turns = graph.apply("Floor", graph.apply("Div", x, np.where(periods, periods, 1)))
        x = graph.apply("Sub", x, graph.apply("Mul", turns, periods))
    low, high, start, slope = (np.ascontiguousarray(part) for part in lines.transpose(2, 0, 1))
    x = graph.apply("Min", graph.apply("Max", graph.reshape(x, len(inputs), 1), low), high)
    x = graph.apply("Mul", graph.apply("Sub", x, start), slope)
    x = graph.apply("Add", graph.apply("ReduceSum", x, np.array([2], np.int64), keepdims=0), base)
    return graph.apply("Where", is_empty, empty.astype(np.float32), graph.cast(x, np.float32))


def _one_hot(graph: Graph, name: str, column: CategoryColumn, strings: bool) -> str:
    about = f"One of {json.dumps(column.categories)}"
    if not strings:
        cells = graph.add_input(name, np.float32, [1], f"{about}, by position, or -1 if empty")
        positions = np.arange(len(column.categories), dtype=np.float32)
        return graph.cast(graph.apply("Equal", cells, positions), np.float32)
    cells = graph.add_input(name, object, [1], about)
    matches = [graph.apply("RegexFullMatch", cells, pattern=p) for p in patterns(column.categories)]
    return graph.cast(graph.apply("Concat", *matches, axis=1), np.float32)


def _class_outputs(
    graph: Graph, z: str, activation: str, names: Sequence[ClassName], strings: bool
) -> None:
    if activation == "sigmoid":
        # Sigmoids divided by their total are the softmax of their logarithms. The division itself
        # would magnify the error of a runtime's approximate sigmoid whenever all are small.
        floored = graph.apply("Max", z, np.float32(-80))
        z = graph.apply("Neg", graph.apply("Softplus", graph.apply("Neg", floored)))
    probabilities = graph.apply("Softmax", z)
    graph.add_output("probabilities", probabilities, np.float32, [len(names)])
    labels = np.array(names)
    if labels.dtype.kind not in "bif":
        labels = np.array([str(name) for name in names], dtype=object)
    best = graph.apply("ArgMax", probabilities, axis=1, keepdims=0)
    if strings:
        graph.add_output("prediction", graph.apply("Gather", labels, best), labels.dtype, [])
    else:
        graph.add_output("prediction", best, np.int64, [])


def _bit_outputs(graph: Graph, a: str, count: int) -> None:
    graph.add_output("probabilities", a, np.float32, [count])
    bits = graph.cast(graph.apply("Greater", a, np.float32(0.5)), np.int64)
    graph.add_output("prediction", bits, np.int64, [count])


def _number_output(graph: Graph, a: str, quantities: Sequence[NumberDecoder]) -> None:
    dtype, shape = precision(quantities), [len(quantities)] * (len(quantities) > 1)
    scales, centres = np.array([(q.scale, q.centre) for q in quantities], dtype).T
    values = graph.apply("Add", graph.apply("Mul", graph.cast(a, dtype), scales), centres)
    if any(quantity.limits for quantity in quantities):
        lows, highs = np.array([q.limits or (-NEVER, NEVER) for q in quantities], dtype).T
        values = graph.apply("Min", graph.apply("Max", values, lows), highs)
    graph.add_output("prediction", graph.reshape(values, *shape), dtype, shape)
