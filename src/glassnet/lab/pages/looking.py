"""Trying inputs on a page's network and looking inside it, which is the same on every page."""

import random
import sys
from functools import partial
from itertools import islice, pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from glassnet.explain import answers, neurons
from glassnet.explain.neurons import Arithmetic, Neuron, has_neuron, switched_off
from glassnet.explain.passes import responses
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json
from glassnet.lab.state import inputs
from glassnet.lab.state.inputs import Drawing
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import backprop, reports
from glassnet.lab.views.diagram import source_name
from glassnet.lab.views.pictures import numbers, pictures, signed_pictures
from glassnet.model import Model
from glassnet.nn import Array, Network
from glassnet.nn.activations import ACTIVATIONS
from glassnet.nn.arrays import as_floats
from glassnet.training.evaluation import evaluate_outputs
from glassnet.training.slices import NUMPY_FORWARD, Steps, in_slices

MAX_CONFUSION_CLASSES = 17  # the hexadecimal digits, and what is no digit
_TERMS = 4
_EXAMPLES = 24
_DARK = 0.05
_POINTS = 8  # on the way from a blank to the input, for the evidence
# These bound the search for a neuron's favourite examples.
_SEARCH_MULTIPLICATIONS = 150_000_000 if sys.platform == "emscripten" else 3_000_000_000
_SEARCHED_WHILE_TRAINING = 1_000


def try_drawing(workspace: Workspace, drawing: Drawing) -> Json:
    workspace.try_input(inputs.from_drawing(workspace.run.model.encoder, drawing))
    return reports.look(workspace)


def try_picture(workspace: Workspace, file: InMemoryFile) -> Json:
    from glassnet.data.pictures.files import ENOUGH_TO_READ, open_picture

    picture = open_picture(file.content, file.name, enough=ENOUGH_TO_READ)
    workspace.try_input(workspace.run.model.encoder.from_picture(picture))
    return reports.look(workspace)


def try_recording(workspace: Workspace, readings: inputs.Readings) -> Json:
    workspace.try_input(inputs.from_readings(workspace.run.model.encoder, readings))
    return reports.look(workspace)


def try_values(workspace: Workspace, values: list[str | float]) -> Json:
    model = workspace.model()
    encoded = inputs.from_values(model.encoder, values)
    model.outputs(encoded.inputs)  # numbers that overflow are refused, and the input before stays
    workspace.try_input(encoded.inputs[0], encoded.notes, values)
    return reports.look(workspace)


def try_example(workspace: Workspace, row: int | None = None) -> Json:
    """Without a row, one at random."""
    workspace.try_example(random.randrange(len(workspace.examples or [0])) if row is None else row)
    return reports.look(workspace)


def switch_off(workspace: Workspace, neurons: list[Neuron]) -> Json:
    switched_off(workspace.snapshot.network, neurons)  # refuses a neuron that is not there
    workspace.off = frozenset(neurons)
    return reports.state(workspace)


def lesson(
    workspace: Workspace, rate: Annotated[float, Field(gt=0, le=100)], wanted: int | None = None
) -> Json:
    return backprop.lesson(workspace, wanted, rate)


def score(workspace: Workspace) -> Steps[None]:
    """It ends when the state has its scores."""
    while workspace.is_scoring(workspace.scores()):
        yield


def portrait(workspace: Workspace, neuron: Neuron) -> Steps[Json | None]:
    """What a neuron looks for, whether or not it is switched off."""
    model, network = workspace.model(), workspace.snapshot.network
    if not has_neuron(network, neuron):  # the layers changed while the question was on its way
        return None
    report: Json = {"pictures": [], "favourites": None, "searched": 0}
    examples: Any = workspace.examples
    if examples:
        searched = examples.inputs[: max(_SEARCH_MULTIPLICATIONS // network.multiplications, 100)]
        searched = searched[:_SEARCHED_WHILE_TRAINING] if workspace.run.is_busy else searched
        respond = partial(responses, network, neuron.layer)
        found = yield from in_slices(respond, network, searched, NUMPY_FORWARD)
        rows = np.argsort(-found[:, neuron.number], kind="stable")[: 12 if searched.ndim > 2 else 7]
        report |= {
            "favourites": reports.examples_report(workspace, model, rows),
            "searched": len(searched),
        }
    if len(network.input_shape) > 1:
        sample = examples.inputs[:16] if examples else workspace.x[None]
        weights = np.zeros(network.input_shape)
        for x in sample:
            weights += neurons.effective_weights(network, neuron, x[None]) / len(sample)
            yield
        for climbed in neurons.ascent(network, neuron.layer, [neuron.number]):
            preferred = climbed / max(climbed.max(), _DARK)
            yield
        if len(network.shapes[neuron.layer + 1]) > 1:
            preferred = _close_up(preferred)
        report["pictures"] = [signed_pictures(weights[None]), pictures(preferred)]
    return report


def sums(workspace: Workspace, neuron: Neuron) -> Json | None:
    """A neuron's arithmetic for the current input, as it would be if it were on."""
    if not has_neuron(workspace.snapshot.network, neuron):
        return None
    model, x = workspace.model(), workspace.x
    network = switched_off(workspace.snapshot.network, workspace.off - {neuron})
    worked = neurons.arithmetic(network, neuron, x)
    products = (worked.inputs * worked.weights).ravel()
    largest = np.argsort(-np.abs(products), kind="stable")[:_TERMS]
    return {
        "terms": [
            {
                "name": source_name(model, neuron.layer, int(i)),
                "input": float(worked.inputs.flat[i]),
                "weight": float(worked.weights.flat[i]),
                "product": float(products[i]),
            }
            for i in largest
        ],
        "others": len(products) - len(largest),
        "rest": float(np.delete(products, largest).sum()),
        "bias": worked.bias if neuron.layer in network.weighted else None,
        "z": worked.z,
        "a": worked.a,
        "activation": worked.activation,
        "place": worked.place,
        "curve": _curve(network, neuron, x, worked),
    }


def evidence(workspace: Workspace, output: int | None = None) -> Steps[Json]:
    """How each pixel or field argues for an output, which is the winning one unless named."""
    model, x = workspace.model(), workspace.x
    output = int(model.outputs(x[None]).argmax()) if output is None else output
    examples: Any = workspace.examples
    # Against the average picture, ink that is missing counts too.
    blank = as_floats(examples.inputs[:200]).mean(axis=0) if examples and x.ndim > 1 else 0 * x
    credits = np.zeros(x.shape)
    for start, end in pairwise(np.linspace(blank, as_floats(x), _POINTS + 1, dtype=np.float32)):
        yield
        credits += answers.evidence(model.network, end, output, start, points=1)
    if x.ndim > 1:
        return {"output": output, "picture": signed_pictures(credits[None]), "fields": []}
    by_field = np.array([part.sum() for part in model.encoder.by_field(credits)])
    cells = zip(
        model.encoder.fields,
        workspace.typed or model.encoder.show(x),
        model.encoder.by_field(credits),
        strict=True,
    )
    words = [field.by_word(text, part) for field, text, part in cells if field.kind == "text"]
    return {"output": output, "picture": None, "fields": numbers(by_field), "words": words}


def mistakes(workspace: Workspace, cell: tuple[str, str] | None = None) -> Steps[Json]:
    """The confusion matrix, with the examples in one cell (truth, answer), or else the hardest."""
    model = workspace.model()
    examples: Any = workspace.examples
    evaluation, listed = model.evaluation, None
    if examples:
        outputs = yield from workspace.outputs(model)
        evaluation = evaluate_outputs(model.decoder, outputs, examples.targets)
        if cell is None:
            rows = answers.hardest_of(model, outputs, examples.targets, _EXAMPLES).rows
        else:
            rows = _rows_in_cell(model, outputs, examples.targets, cell)
        listed = reports.examples_report(workspace, model, rows)
    if evaluation is None or len(evaluation.classes) > MAX_CONFUSION_CLASSES:
        return {"classes": [], "confusion": [], "examples": listed}
    return {"classes": evaluation.classes, "confusion": evaluation.confusion, "examples": listed}


def _close_up(pictures: Array) -> Array:
    """Without the dark border, as a filter sees only a patch near the middle."""
    lit = np.argwhere(pictures.max(axis=(0, 3)) > _DARK)
    if not len(lit):
        return pictures
    size = np.array(pictures.shape[1:3])
    border = max(min(lit.min(), (size - 1 - lit).min()) - 1, 0)
    return pictures[:, border : size[0] - border, border : size[1] - border]


def _rows_in_cell(model: Model, outputs: Array, targets: Array, cell: tuple[str, str]) -> Array:
    rows = (
        row
        for row, target in enumerate(targets)
        if model.decoder.show_target(target) == cell[0]
        and model.decoder.show(outputs[row]) == cell[1]
    )
    return np.fromiter(islice(rows, _EXAMPLES), np.int64)


def _curve(network: Network, neuron: Neuron, x: Array, worked: Arithmetic) -> Any:
    """Points of the activation around this sum. For softmax, the other sums stay as they are."""
    rivals = np.zeros(0)
    if worked.activation == "softmax":
        rivals = np.delete(network.forward(x[None])[-1].z[0], neuron.number)
    reach = max(5, 1.2 * abs(worked.z), np.abs(rivals.max(initial=0)) + 5)
    z = np.linspace(-reach, reach, 81)
    rows = np.column_stack([z, np.broadcast_to(rivals, (len(z), len(rivals)))])
    return numbers(np.column_stack([z, ACTIVATIONS[worked.activation].function(rows)[:, 0]]))
