"""A photo in each export, which holds the base too."""

import base64
import json
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glassnet.export.json_model import layer_settings
from glassnet.export.lowering import lower
from glassnet.kinds import pictures
from glassnet.kinds.photos.base import POWER, SHORTEST
from glassnet.kinds.photos.encoder import PhotoEncoder
from glassnet.model import Model
from glassnet.nn import Array

if TYPE_CHECKING:
    from glassnet.export.onnx_graph import Graph

_CREDIT = "Its base is {}, from the Hugging Face hub, under the Apache License 2.0."


def onnx_input(encoder: PhotoEncoder, graph: "Graph", strings: bool) -> str:
    from glassnet.export.onnx_layers import activate, last_sums

    base, features = encoder.base, []
    about = f"From 0 to 255, of the whole photo, stretched. {_CREDIT.format(base.name)}"
    x = graph.add_input(graph.fresh_name("pixels"), np.float32, (base.side, base.side, 3), about)
    x = graph.apply("Sub", x, np.array(base.mean, np.float32))
    x = graph.apply("Transpose", x, perm=[0, 3, 1, 2])
    for stage, network, pooling, span in base.parts:
        x = activate(graph, last_sums(graph, x, lower(network)), network.layers[-1].activation)
        maps = graph.reshape(x, channels := network.shapes[-1][2], pooling.shape[1])
        left: str | Array
        if stage.paired:
            maps = graph.apply("Sub", maps, graph.apply("MatMul", maps, pooling[:1].T))
            left, right = (
                graph.apply("Gather", maps, some, axis=1)
                for some in np.split(np.arange(channels), [stage.paired])
            )
        else:
            left, right = pooling, graph.apply("Mul", maps, maps)
        moments = graph.apply("MatMul", left, graph.apply("Transpose", right, perm=[0, 2, 1]))
        moments = graph.reshape(moments, span.stop - span.start)
        squares = graph.apply("Pow", graph.apply("Abs", moments), np.float32(POWER))
        total = graph.apply("ReduceSum", squares, np.array([1], np.int64))
        shares = graph.apply("Div", squares, graph.apply("Max", total, np.float32(SHORTEST**2)))
        signed = graph.apply("Mul", graph.apply("Sqrt", shares), graph.apply("Sign", moments))
        features.append(graph.apply("Mul", signed, np.float32(stage.length)))
    return graph.apply("Sub", graph.apply("Concat", *features, axis=1), encoder.centre.array)


def javascript(model: Model) -> str:
    assert isinstance(model.encoder, PhotoEncoder)
    base = model.encoder.base
    stages = [
        {
            "layers": [layer_settings(operation, "JavaScript") for operation in lower(network)],
            "cells": [np.flatnonzero(cell).tolist() for cell in pooling],
            "paired": stage.paired,
            "length": stage.length,
        }
        for stage, network, pooling, _ in base.parts
    ]
    values = base64.b64encode(base.values.array.astype("<f2").tobytes()).decode()
    described = {"credit": _CREDIT.format(base.name), "side": base.side, "mean": base.mean}
    described |= {"power": POWER, "stages": stages, "values": values}
    text = json.dumps(described).replace("<", "\\u003c")
    files = Path(__file__).with_name("inputs.js"), Path(pictures.__file__).with_name("canvas.js")
    return "\n".join([f"const BASE = {text};\n", *(file.read_text("utf-8") for file in files)])
