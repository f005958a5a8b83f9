"""One step of plain gradient descent on one example, with every number, on a copy."""

from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.explain.passes import sources
from glassnet.lab.messages import Json
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views.diagram import (
    activity,
    diagram,
    edges,
    source_name,
    strongest,
    weight_tiles,
)
from glassnet.model import Model
from glassnet.nn import Array, Network
from glassnet.nn.examples import wanted_outputs
from glassnet.nn.network import Trace

_SAME_INPUT = 1e-4


def lesson(workspace: Workspace, wanted: int | None, rate: float) -> Json:
    """`wanted` is the right class. Without it, that is the example's own, or the model's answer."""
    model = workspace.model()
    x, target = _example(workspace, model, wanted)
    network, loss = model.network, model.recipe.loss_for(model.decoder)
    y = wanted_outputs(target[None], model.decoder.size)
    before = network.backpropagate(x[None], y, loss)

    for layer, number in workspace.off:  # a neuron that is off takes no blame, and stays off
        gradient = before.gradients[layer]
        for amounts in (before.deltas[layer], gradient.w, gradient.b):
            amounts[..., number] = 0

    updated = network.copy()
    for layer in network.weighted:
        updated.weights[layer] -= rate * before.gradients[layer].w
        updated.biases[layer] -= rate * before.gradients[layer].b
    with np.errstate(all="ignore"):
        after = updated.backpropagate(x[None], y, loss)
    if not np.isfinite(after.costs).all():
        raise GlassnetError("That step is so large that the sums overflow. Try a lower rate.")

    return {
        "truth": model.decoder.show_target(target),
        "isNearest": not np.allclose(x, workspace.x, atol=_SAME_INPUT),
        "wanted": strongest(y[0]),
        "loss": loss,
        "rate": rate,
        "off": len(workspace.off),
        "before": _side(model, before, workspace.plane),
        "after": _side(replace(model, network=updated), after, workspace.plane),
        "layers": [_layer(model, layer, before, rate) for layer in sources(network)],
    }


def _example(workspace: Workspace, model: Model, wanted: int | None) -> tuple[Array, Array]:
    x, row = workspace.x, workspace.row
    examples: Any = workspace.examples
    if model.decoder.kind == "class":
        if wanted is None:
            wanted = model.outputs(x[None]).argmax() if row is None else examples.targets[row]
        if not 0 <= wanted < model.decoder.size:
            raise GlassnetError(f"This model has no class {wanted}.")
        return x, np.array(wanted)
    if not examples:
        raise GlassnetError("A step needs a right answer, and a saved model holds no examples.")
    if row is None:  # only the examples have right answers, so take the nearest
        distances = np.square(examples.inputs - x).reshape(len(examples), -1).sum(axis=1)
        row = distances.argmin()
    return examples.inputs[row], examples.targets[row]


def _side(model: Model, trace: Trace, plane: Array | None) -> Json:
    return {
        "cost": float(trace.costs[0]),
        "answer": model.decoder.show(trace.steps[-1].a[0]),
        "activity": activity(model.network, trace.steps),
        "diagram": diagram(model, plane),
    }


def _drawn(network: Network, layer: int, amounts: Array) -> Json:
    """An amount for each weight, as the network view draws the weights themselves."""
    tiles = weight_tiles(network, layer, amounts, float(np.abs(amounts).max()) / 2)
    return {"edges": edges(network, layer, amounts), "tiles": tiles}


def _layer(model: Model, layer: int, trace: Trace, rate: float) -> Json:
    """The layer's deltas and gradients, and the one weight that moves most as a worked example."""
    network, gradient = model.network, trace.gradients[layer].w
    step = trace.steps[layer]
    values = {"sums": strongest(step.z[0]), "deltas": strongest(trace.deltas[layer][0])}
    if not gradient.size:
        return values | {"steepest": None}
    by_neuron = gradient.reshape(-1, gradient.shape[-1])
    source, neuron = np.unravel_index(np.abs(by_neuron).argmax(), by_neuron.shape)
    weight = float(network.weights[layer].reshape(by_neuron.shape)[source, neuron])
    is_dense = gradient.ndim == 2
    return values | {
        "gradient": _drawn(network, layer, gradient),
        "change": _drawn(network, layer, -rate * gradient),
        "steepest": {
            "source": source_name(model, layer, int(source)),
            "neuron": int(neuron),
            "input": float(step.x[0, source]) if is_dense else None,
            "delta": float(trace.deltas[layer][0, neuron]) if is_dense else None,
            "gradient": float(by_neuron[source, neuron]),
            "weight": weight,
            "updated": weight - rate * float(by_neuron[source, neuron]),
        },
    }
