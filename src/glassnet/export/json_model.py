"""A model as JSON, for a program of one's own, and as a JavaScript module that runs it."""

import base64
import json
import re
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np

from glassnet import nn
from glassnet.errors import entry_for
from glassnet.export.c_text import object_name, template
from glassnet.export.lowering import Operation, lower
from glassnet.model import Model
from glassnet.nn.activations import ACTIVATIONS
from glassnet.nn.layers.attention import SLOWEST_TURN
from glassnet.nn.layers.normalisation import EPSILON

_HOW = (
    "A layer's inputs are numbered: 0 is the network's input, and n is the nth layer's output. An"
    " add layer computes activation(one input + the other)."
    " A dense layer computes activation(x @ weights + biases), where weights[i][j] joins input i to"
    " neuron j. Pictures are [row][column][channel], and a convolution's weights are"
    " [row][column][channel][filter]. An amount is output * scale + centre, clipped to any limits."
)
_EXPORT = re.compile(r"^export ((?:const|function\*?|async function) )(\w+)", re.MULTILINE)
_HEADING = "A neural network, exported by glassnet. It needs nothing else."


def json_text(model: Model, inputs_in_words: str) -> str:
    document = _document(model, "JSON", _numbers) | {"how": f"{_HOW} {inputs_in_words}"}
    layers = ",\n  ".join(_compact(layer) for layer in document.pop("layers"))
    lines = [f" {_compact(key)}: {_compact(value)}," for key, value in document.items()]
    return "\n".join(["{", *lines, f' "layers": [\n  {layers}\n ]', "}\n"])


def js_usage(model: Model, name: str, only_module: bool) -> list[str]:
    file = json.dumps(f"./{name}.{'mjs' if only_module else 'js'}").replace("<", "\\u003c")
    function, argument = "predict", "example"
    takes = "An example is what it learned from: a row, a canvas, an image, a video or a list."
    if model.encoder.entry.writing:
        function, argument = "generate", '""'
        takes = "It takes a prompt and { temperature, count, length, seed }, and gives a list."
    call = f"{function}({argument})"
    as_script = f"In a page, load this file with a script tag, and call {object_name(name)}.{call}."
    as_module = f"In a module, write: import {{ {function} }} from {file};"
    return (
        [as_module, f"Then call {call}.", takes] if only_module else [as_script, as_module, takes]
    )


def js_text(model: Model, inputs_code: str, name: str, only_module: bool) -> str:
    """What lets a module be a plain script too is an `await`, which not every tool allows."""
    # With no "<" in it, the module is safe inside a page's <script> too.
    described = _compact(_document(model, "JavaScript", _base64)).replace("<", "\\u003c")
    runtime = files("glassnet.export").joinpath("model.js").read_text("utf-8")
    runtime = re.sub("// INPUTS.*\n", lambda _: inputs_code, runtime)
    heading = "\n// ".join([f"// {_HEADING}", *js_usage(model, name, only_module)]) + "\n\n"
    if only_module:
        return heading + runtime.replace('JSON.parse("{}")', described, 1)
    code = _EXPORT.sub(r"\1\2", runtime).replace('JSON.parse("{}")', described, 1)
    offered = ", ".join(offered for _, offered in _EXPORT.findall(runtime))
    script = template(__file__, "script.js.txt", name=object_name(name), code=code, offered=offered)
    return f"{heading}{script}\n"


def _document(model: Model, back_end: str, write: Callable[[nn.Array], Any]) -> dict[str, Any]:
    return {
        "format": "glassnet",
        "version": 1,
        "how": _HOW,
        "encoder": model.encoder.model_dump(mode="json"),
        "decoder": model.decoder.model_dump(mode="json"),
        "familiar": model.familiar and model.familiar.model_dump(mode="json"),
        "layers": [_layer(each, back_end, write) for each in lower(model.network)],
    }


def _layer(operation: Operation, back_end: str, write: Callable[[nn.Array], Any]) -> dict[str, Any]:
    numbers = {"weights": operation.weights, "biases": operation.biases}
    written = {name: write(array) for name, array in numbers.items() if array.size}
    return layer_settings(operation, back_end) | written


def layer_settings(operation: Operation, back_end: str) -> dict[str, Any]:
    layer, inputs = operation.layer, operation.inputs
    settings = entry_for(_SETTINGS, type(layer), back_end)(layer)
    entry_for(ACTIVATIONS, layer.activation, back_end)
    return {
        "kind": layer.kind,
        "inputs": [value.number for value in inputs],
        "input_shape": inputs[0].shape,
        "output_shape": operation.output.shape,
        **settings,
        "activation": layer.activation,
    }


def _window(layer: nn.Conv | nn.Depthwise | nn.MaxPool | nn.AvgPool) -> dict[str, Any]:
    window = layer.window()
    padding = {"padding_before": window.before, "padding_after": window.after}
    return {"size": window.size, "stride": window.stride, "dilation": window.dilation, **padding}


# The layers that model.js runs, and what it needs to know of each beside its shapes and weights.
_SETTINGS: dict[type[nn.Layer], Callable[[Any], dict[str, Any]]] = {
    nn.Dense: lambda layer: {},
    nn.Conv: _window,
    nn.Depthwise: _window,  # only in a base, which the JavaScript for photos runs
    nn.MaxPool: _window,
    nn.AvgPool: _window,
    nn.Add: lambda layer: {},
    nn.Embedding: lambda layer: {"span": layer.span, "gain": layer.gain},
    nn.RMSNorm: lambda layer: {"epsilon": EPSILON},
    nn.Attention: lambda layer: {"heads": layer.heads, "slowest": SLOWEST_TURN},
}


def _numbers(array: nn.Array) -> Any:
    """Nine significant digits tell any two float32 numbers apart."""
    values = array.astype(np.float64)
    exponents = np.floor(np.log10(np.abs(values), where=values != 0, out=np.zeros_like(values)))
    scales = 10.0 ** (8 - exponents)
    return (np.rint(values * scales) / scales).tolist()


def _base64(array: nn.Array) -> str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode()


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)
