"""A model as the lab draws it: a column for the input, each layer of neurons and Add."""

import math

import numpy as np

from glassnet.explain.parts import stroke_ranges
from glassnet.explain.passes import sources
from glassnet.explain.summary import layer_name
from glassnet.lab.messages import Json
from glassnet.lab.views.pictures import brightest, extremes, pictures, signed_pictures
from glassnet.model import Model
from glassnet.nn import Array, Network
from glassnet.nn.network import Step

MAX_SHOWN = 256  # neurons drawn in a column. The others can be reached by number
_MAX_EDGES = 320  # between two columns: the strongest into each neuron
_MAX_PICTURE_EDGES = 128  # from pixels or feature maps, which say more than their edges do
_PALER = 1.25  # maps are drawn paler than edges, which would be lost beside them
_YOUNG = 6  # in spreads of untrained weights: drawn against this, weights visibly grow


def diagram(model: Model, plane: Array | None = None, acting: Network | None = None) -> Json:
    """With `plane`, a (side, side, 2) grid of inputs, each neuron gets a map of its activation.

    The maps are those of `acting`, if that is given: the same network with some neurons off.
    """
    network = model.network
    feeding = {-1: [], **sources(network)}
    columns: list[Json] = [
        _column(model, layer) | {"sources": [[*feeding].index(start) for start in starts]}
        for layer, starts in feeding.items()
    ]
    if model.recipe.strokes:
        columns[1]["ranges"] = stroke_ranges(network)[:MAX_SHOWN].tolist()
    if plane is not None:
        for column, values in zip(columns, _column_arrays(acting or network, plane), strict=True):
            maps = np.moveaxis(values, -1, 0)[:MAX_SHOWN, ..., None]
            column["planes"] = _plane_tiles(maps, column["activation"])
    return {"columns": columns}


def activity(network: Network, steps: list[Step]) -> Json:
    """What each column does in a forward pass of one example."""
    x, arrays = steps[0].x, [steps[layer].a[0] for layer in sources(network)]
    is_picture = x.ndim > 2
    return {
        "picture": pictures(x) if is_picture else None,
        "values": [[] if is_picture else strongest(x[0]), *map(strongest, arrays)],
        "maps": [None, *map(_feature_maps, arrays)],
    }


def strongest(values: Array) -> list[float]:
    """One number for each drawn neuron. A filter counts where it is furthest from zero."""
    places = values.reshape(-1, values.shape[-1])[:, :MAX_SHOWN]
    chosen = np.take_along_axis(places, np.abs(places).argmax(axis=0)[None], axis=0)
    listed: list[float] = np.nan_to_num(chosen[0]).tolist()
    return listed


def edges(network: Network, layer: int, weights: Array, least_scale: float = 0) -> Json:
    """The strongest of a layer's weights, or of their gradients, as [source, neuron, weight]."""
    matrix = _edge_matrix(network, layer, weights)[:, :MAX_SHOWN]
    is_from_pixels = sources(network)[layer] == [-1] and len(network.input_shape) > 1
    matrix = matrix if is_from_pixels else matrix[:MAX_SHOWN]
    budget = _MAX_PICTURE_EDGES if is_from_pixels or weights.ndim > 2 else _MAX_EDGES
    rows = _extreme_rows(matrix, max(budget // (2 * matrix.shape[1]), 1))
    neurons = np.broadcast_to(np.arange(matrix.shape[1]), rows.shape)
    chosen = [float(f"{weight:.3g}") for weight in matrix[rows, neurons].ravel().tolist()]
    return {
        "lines": list(zip(rows.ravel().tolist(), neurons.ravel().tolist(), chosen, strict=True)),
        "scale": max(float(np.abs(matrix).max()), least_scale, 1e-30),
    }


def weight_tiles(network: Network, layer: int, weights: Array, least: float = 0) -> Json | None:
    """Each neuron's weights as a picture, if it is a filter or looks straight at pixels."""
    if network.layers[layer].has_filters:
        tiles = np.moveaxis(weights, -1, 0)
    elif _sees_every_pixel(network, layer):
        tiles = weights.T.reshape(-1, *network.input_shape)
    else:
        return None
    tiles = tiles[:MAX_SHOWN].sum(axis=3, keepdims=True)
    return signed_pictures(tiles, np.maximum(brightest(tiles), least))


def source_name(model: Model, layer: int, index: int) -> str:
    """What is at this flat index of a neuron's inputs."""
    network = model.network
    source, *shortcut = starts = sources(network)[layer]
    if shortcut:
        return layer_name(network, starts[index]) + " (shortcut)" * index
    if len(network.shapes[source + 1]) == 1:
        noun = "neuron" if source in network.weighted else "sum"
        return model.encoder.input_names()[index] if source < 0 else f"{noun} {index + 1}"
    shape = network.weights[layer].shape[:-1]  # a filter's window
    if len(shape) == 1:
        shape = next(shape for shape in reversed(network.shapes[: layer + 1]) if len(shape) > 1)
    row, column, channel = np.unravel_index(index, shape)
    pixel = f"{('red', 'green', 'blue')[channel]} pixel" if shape[2] == 3 else "pixel"
    return f"{pixel if source < 0 else f'map {channel + 1}'} ({row + 1}, {column + 1})"


def _column(model: Model, layer: int) -> Json:
    """The input's is that of layer -1."""
    network, shape = model.network, model.network.shapes[layer + 1]
    names = model.encoder.input_names() if layer < 0 else model.neuron_names(layer)
    column: Json = {
        "kind": "sums",
        "layer": layer,
        "size": shape[-1],
        "shown": min(shape[-1], MAX_SHOWN),
        "shape": shape,
        "activation": "linear" if layer < 0 else network.layers[layer].activation,
        "names": names[:MAX_SHOWN],
        "edges": None,
        "tiles": None,
        "planes": None,
    }
    if layer < 0:
        picture = {"kind": "picture", "size": math.prod(shape), "shown": 1}
        return column | (picture if len(shape) > 1 else {"kind": "inputs"})
    weights, is_conv = network.weights[layer], network.layers[layer].has_filters
    if not weights.size:
        return column
    young = 0 if is_conv else _YOUNG / math.sqrt(len(weights))  # filters turn, but hardly grow
    return column | {
        "kind": "filters" if is_conv else "neurons",
        "edges": edges(network, layer, weights, young),
        "tiles": weight_tiles(network, layer, weights, young / 1.5),
    }


def _extreme_rows(matrix: Array, count: int) -> Array:
    """Each column's lowest and highest. By size alone, a ReLU network would show only red."""
    if len(matrix) <= 2 * count:
        return np.argsort(matrix, axis=0)
    order = np.argpartition(matrix, [count - 1, -count], axis=0)
    return np.concatenate([order[:count], order[-count:]])


def _edge_matrix(network: Network, layer: int, weights: Array) -> Array:
    """One weight from each drawn source. A feature map's many weights are added up."""
    [source], neurons = sources(network)[layer], weights.shape[-1]
    shape = weights.shape[:-1] if weights.ndim > 2 else network.shapes[source + 1]
    if _sees_every_pixel(network, layer):
        by_pixel: Array = weights.reshape(-1, shape[2], neurons).sum(axis=1)
        return by_pixel
    count = 1 if source < 0 and len(shape) > 1 else shape[-1]
    summed: Array = weights.reshape(-1, count, neurons).sum(axis=0)
    return summed


def _sees_every_pixel(network: Network, layer: int) -> bool:
    shape, weights = network.input_shape, network.weights[layer]
    is_first = sources(network)[layer] == [-1]
    return is_first and len(shape) > 1 and weights.shape[:-1] == (math.prod(shape),)


def _feature_maps(values: Array) -> Json | None:
    if values.ndim == 1:
        return None
    maps = np.moveaxis(values, -1, 0)[:MAX_SHOWN, ..., None]
    # Partly against its own extreme, so that a quiet map is dimmer but still has a shape.
    scale = np.sqrt(extremes(maps) * np.abs(maps).max())
    return pictures(maps / np.maximum(scale, 1e-30))


def _column_arrays(network: Network, plane: Array) -> list[Array]:
    steps = network.forward(plane.reshape(-1, plane.shape[-1]))
    return [plane, *(steps[layer].a.reshape(*plane.shape[:2], -1) for layer in sources(network))]


def _plane_tiles(maps: Array, activation: str) -> Json:
    if activation in ("sigmoid", "softmax"):
        return signed_pictures(maps - 0.5, 0.5 * _PALER)
    return signed_pictures(maps, np.maximum(extremes(maps), 1) * _PALER)
