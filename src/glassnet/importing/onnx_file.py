"""An ONNX file of the layers that glassnet has, as PyTorch, Keras and scikit-learn export them."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import external_data_helper, helper, numpy_helper

from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.importing.assembly import ImportedNetwork, assemble, model_of
from glassnet.importing.json_file import read_codecs
from glassnet.importing.onnx_operators import (
    FOR_ANSWERS,
    FOR_CONSTANTS,
    LAYER_OPERATORS,
    OPERATORS,
    Answer,
    exact_gelu,
)
from glassnet.importing.options import ImportOptions, activation_of
from glassnet.importing.tracing import (
    POINTS,
    PartialNetwork,
    Traced,
    UnknownCurveError,
    channels_first,
)
from glassnet.model import Model
from glassnet.nn import Array, Dense, Shape
from glassnet.nn.activations import gelu
from glassnet.nn.limits import MAX_PARAMETERS
from glassnet.notes import Option
from glassnet.wording import listed, quoted

MAX_NODES = 20_000
MAX_INPUTS = 4_000_000


def read_onnx(file: File, content: bytes, options: ImportOptions) -> Model:
    try:
        proto = onnx.load_model_from_string(content)
    except DecodeError:
        proto = onnx.ModelProto()
    if not proto.graph.node:
        raise GlassnetError(
            "It is damaged, or is not one of the kinds that glassnet imports: ONNX, .npz, JSON and"
            " safetensors."
        )
    if len(proto.graph.node) > MAX_NODES:
        raise GlassnetError(f"Its graph is past the limit of {MAX_NODES:,} nodes.")
    options.refuse("an ONNX file has its own layers", "layout", "order")
    rounds_gelu = options.activation is not None and activation_of(options.activation) == "gelu"
    if not rounds_gelu:
        options.refuse("an ONNX file names its own activations", "activation")
    graph = _Graph(proto, _constants(file, proto), rounds_gelu)
    metadata = {entry.key: entry.value for entry in proto.metadata_props}
    if "glassnet" in metadata:
        options.refuse("glassnet's own export says it all", *vars(options))
        return _own_export(graph, metadata["glassnet"])

    start, shape = _input(proto, graph.values)
    answer = graph.answer(start, [output.name for output in proto.graph.output])
    network = answer.outputs.in_order()
    *hidden, last = network.layers
    activation: str | None = last.layer.activation
    if activation == "linear" and options.output_activation:
        activation = activation_of(options.output_activation)
    else:
        options.refuse(f"the graph ends in {activation}", "output_activation")
        if activation == "linear" and len(last.biases) > 1 and proto.producer_name != "skl2onnx":
            activation = None  # PyTorch leaves the softmax to the loss
    if len(shape) == 2:  # without a convolution, a grid may as well be a row of readings
        shape = (math.prod(shape),) if isinstance(network.layers[0].layer, Dense) else (*shape, 1)
    task = answer.task or None
    if not task and activation == "sigmoid" and len(shape) == 1 and shape != (784,):
        task = None if options.classes else "bits"
    assert network.input_scaling is not None
    found = ImportedNetwork(
        shape, (*hidden, last.with_activation("linear")), activation, *network.input_scaling
    )
    return assemble(found, options.or_else(classes=answer.names, task=task))


def _own_export(graph: "_Graph", described: str) -> Model:
    """Its encoder and decoder are in its metadata, so only the network between is followed."""
    codecs = read_codecs(described)
    encoder, (first, end) = codecs.encoder, codecs.ends
    shape = encoder.shape
    indices = channels_first(shape) if len(shape) == 3 else np.arange(shape[0])[None]
    unscaled = PartialNetwork((), shape, input_scaling=(np.ones(1), np.zeros(1)))
    start = {first: Traced(unscaled, indices)}
    *hidden, last = graph.answer(start, [end]).outputs.in_order().layers
    return model_of(encoder, (*hidden, last.with_activation(codecs.activation)), codecs.decoder)


class _Graph:
    def __init__(self, proto: onnx.ModelProto, values: dict[str, Any], rounds_gelu: bool) -> None:
        self.proto, self.values, self.rounds_gelu = proto, values, rounds_gelu

    def answer(self, start: dict[str, Traced], outputs: list[str]) -> Answer:
        self.values |= start
        nodes = self._needed(outputs)
        known, domains = {*OPERATORS, *FOR_CONSTANTS}, ("", "ai.onnx", "ai.onnx.ml")
        unknown = [n.op_type for n in nodes if n.op_type not in known or n.domain not in domains]
        if unknown:
            raise GlassnetError(
                f"It uses the ONNX operator {listed([*dict.fromkeys(unknown)])}, which glassnet"
                " does not have. glassnet has dense layers, convolution, pooling and shortcuts."
            )
        forks = _forks(nodes, start)
        self.values |= {name: x.forked() for name, x in start.items() if name in forks}
        for node in nodes:
            self.values[node.output[0]] = self._run(node, node.output[0] in forks)
        results: list[Any] = [self.values.get(name) for name in outputs]
        answers = [Answer(each, task="") if isinstance(each, Traced) else each for each in results]
        if not answers or not all(isinstance(each, Answer) for each in answers):
            raise GlassnetError("Its outputs do not come from its input.")
        best: Answer = max(answers, key=lambda each: (bool(each.names), bool(each.task)))
        if any(each.task == "bits" for each in answers):  # though ZipMap names them as classes
            best = best._replace(task="bits")
        ends = [self._with_tanh_gelu(each.outputs).in_order().layers[-1] for each in answers]
        if not all(np.array_equal(end.weights, ends[0].weights, equal_nan=True) for end in ends):
            raise GlassnetError(f"It has outputs from several layers: {listed(outputs)}. Keep one.")
        return best._replace(outputs=self._with_tanh_gelu(best.outputs))

    def _needed(self, outputs: list[str]) -> list[onnx.NodeProto]:
        """The nodes between the values that are known and these outputs, in order."""
        wanted, nodes = set(outputs), []
        for node in reversed(self.proto.graph.node):
            if any(name in wanted and name not in self.values for name in node.output):
                wanted.update(node.input)
                nodes.append(node)
        return nodes[::-1]

    def _run(self, node: onnx.NodeProto, is_fork: bool) -> Any:
        try:
            inputs = [self.values[name] if name else None for name in node.input]
            with np.errstate(all="ignore"):
                if not any(isinstance(value, Traced | Answer) for value in inputs):
                    return self._constant(node, inputs)
                if isinstance(inputs[0], Answer) and node.op_type in FOR_ANSWERS:
                    return inputs[0]
                if node.op_type not in OPERATORS:
                    raise GlassnetError("glassnet has no layer that does that")
                inputs = [self._with_tanh_gelu(x) if isinstance(x, Traced) else x for x in inputs]
                attributes = {entry.name: _attribute(entry) for entry in node.attribute}
                result = OPERATORS[node.op_type](*inputs, **attributes)
                return self._with_tanh_gelu(result).forked() if is_fork else result
        except UnknownCurveError:
            raise
        except GlassnetError as error:
            reason = str(error).rstrip(".")
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RuntimeError):
            reason = "its inputs or its settings do not fit it"
        name = f" {quoted(node.name)}" * bool(node.name)
        raise GlassnetError(f"Its {node.op_type} node{name} cannot be imported: {reason}.")

    def _with_tanh_gelu(self, x: Traced) -> Traced:
        if x.curve is POINTS or not np.allclose(x.curve, exact_gelu(POINTS), atol=1e-6):
            return x
        if not self.rounds_gelu:
            raise UnknownCurveError(
                "It has the exact GELU. glassnet's gelu is the usual tanh form, which is up to"
                " 0.0005 away. If that will do, say ",
                Option("activation", "gelu"),
                ".",
            )
        return x.with_curve("Gelu", gelu(POINTS))

    def _constant(self, node: onnx.NodeProto, inputs: list[Any]) -> Any:
        if node.op_type == "Constant":
            return np.asarray(_attribute(node.attribute[0]))
        if node.op_type == "Identity":
            return inputs[0]
        sizes = [np.size(value) for value in inputs]
        is_huge = max(math.prod(sizes), sum(sizes)) > 10 * MAX_PARAMETERS
        if node.op_type not in FOR_CONSTANTS or is_huge:
            raise GlassnetError("it works on constants alone")
        from onnx.reference import ReferenceEvaluator  # slow to import, and seldom needed

        opsets = {entry.domain: entry.version for entry in self.proto.opset_import}
        evaluator: Any = ReferenceEvaluator(node, opsets=opsets)
        return evaluator.run(None, dict(zip(node.input, inputs, strict=True)))[0]


def _forks(nodes: list[onnx.NodeProto], starts: Iterable[str]) -> set[str]:
    """The tensors at which shortcuts start. One ends where inputs of different depths meet."""
    nodes = [node for node in nodes if node.op_type != "Shape"]
    uses = Counter(name for node in nodes for name in node.input)
    depths, forks = dict.fromkeys(starts, 0), set()
    last_shared = {name: name for name in depths}  # on the way to each tensor
    for node in nodes:
        traced = [name for name in node.input if name in depths]
        if inputs := sorted(traced, key=depths.__getitem__):
            output, depth = node.output[0], depths[inputs[-1]] + (node.op_type in LAYER_OPERATORS)
            is_join = len(inputs) > 1 and depths[inputs[0]] < depth
            forks |= {last_shared[inputs[0]]} if is_join else set()
            depths[output] = depth + is_join
            last_shared[output] = output if uses[output] > 1 else last_shared[inputs[0]]
    return forks


def _constants(file: File, proto: onnx.ModelProto) -> dict[str, Any]:
    values = {}
    if sum(math.prod(tensor.dims) for tensor in proto.graph.initializer) > 2 * MAX_PARAMETERS:
        raise GlassnetError(f"It is past the limit of {MAX_PARAMETERS:,} parameters.")
    for tensor in proto.graph.initializer:
        if external_data_helper.uses_external_data(tensor):  # PyTorch's habit, for all but a few
            name = next((e.value for e in tensor.external_data if e.key == "location"), "")
            try:
                if not isinstance(file, Path):
                    raise OSError
                external_data_helper.load_external_data_for_tensor(tensor, str(file.parent))
            except (OSError, ValueError, onnx.checker.ValidationError):
                raise GlassnetError(
                    f"Its weights are in the file {quoted(name)}, which must be whole, and in the"
                    " same folder."
                ) from None
            tensor.data_location = onnx.TensorProto.DEFAULT
        values[tensor.name] = _array(tensor)
    return values


def _array(tensor: onnx.TensorProto) -> Array:
    try:
        if external_data_helper.uses_external_data(tensor):
            raise ValueError
        return numpy_helper.to_array(tensor)
    except (ValueError, TypeError, KeyError):
        raise GlassnetError(f"Its tensor {quoted(tensor.name)} is damaged.") from None


def _attribute(entry: onnx.AttributeProto) -> Any:
    value = helper.get_attribute_value(entry)
    if isinstance(value, onnx.TensorProto):
        return _array(value)
    if isinstance(value, list):
        return [item.decode() if isinstance(item, bytes) else item for item in value]
    return value.decode() if isinstance(value, bytes) else value


def _input(proto: onnx.ModelProto, constants: dict[str, Any]) -> tuple[dict[str, Traced], Shape]:
    inputs = [value for value in proto.graph.input if value.name not in constants]
    if len(inputs) != 1:
        names = listed([value.name for value in inputs]) or "none"
        raise GlassnetError(f"glassnet imports graphs with one input, and this one has: {names}.")
    lengths = tuple(length.dim_value for length in inputs[0].type.tensor_type.shape.dim)
    shape = lengths[1:] or lengths  # a lone axis is one example, with no batch
    if not 0 < len(shape) <= 3 or min(shape) < 1 or math.prod(shape) > MAX_INPUTS:
        raise GlassnetError(
            f"Its input has the shape {tuple(n or 'any' for n in lengths)}. glassnet takes rows or"
            f" pictures of one size, with up to {MAX_INPUTS:,} values."
        )
    indices = np.arange(math.prod(shape)).reshape((1, *shape)[-len(lengths) :])
    if len(shape) == 3 and shape[0] in (1, 3) and shape[2] not in (1, 3):
        shape = (*shape[1:], shape[0])
        indices = channels_first(shape)
    elif len(shape) == 3 and shape[2] not in (1, 3):
        raise GlassnetError(f"Its input is {shape}, and glassnet's pictures have 1 or 3 channels.")
    network = PartialNetwork((), (*shape, 1)[:3] if shape[1:] else shape)
    return {inputs[0].name: Traced(network, indices)}, shape
