"""Own layers, activations and losses in a model file, which keeps their names and never code."""

import inspect
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.model.recipe import Recipe
from glassnet.nn import ANY_WIDTH, BUILT_IN_LAYERS, Layer, Network
from glassnet.nn.own import Activation, Loss, SavedLayer

OwnPart = Activation | Loss | Layer | type[Layer]

_PROBED_SUMS = 16
_BUILT_IN = {kind.__name__: kind for kind in BUILT_IN_LAYERS}


def is_own(layer: Layer) -> bool:
    return type(layer) not in BUILT_IN_LAYERS or isinstance(layer.activation, Activation)


def saved(layers: Iterable[Layer]) -> Any:
    """The layers as a file describes them."""
    return tuple(_saved(layer) if is_own(layer) else layer for layer in layers)


def probe(network: Network) -> tuple[float, ...]:
    """Some sums for a made-up input, by which to know the user's code again."""
    if ANY_WIDTH in network.input_shape:
        return ()
    x = 2 * np.sin(np.arange(4 * math.prod(network.input_shape), dtype=np.float64) ** 2)
    x = x.astype(np.float32).reshape(4, *network.input_shape)
    with np.errstate(all="ignore"):
        first, second = (network.forward(x)[-1].z[:, : _PROBED_SUMS // 4] for _ in range(2))
    is_steady = np.isfinite(first).all() and np.array_equal(first, second)
    return tuple(first.ravel().tolist()) if is_steady else ()


def check_same_code(network: Network, stored: Sequence[float], names: Iterable[str]) -> None:
    if not stored:
        return
    found, tolerance = probe(network), 1e-3 * max([1, *map(abs, stored)])
    if not (len(found) == len(stored) and np.allclose(found, stored, 0, tolerance)):
        raise GlassnetError(
            f"It gives other answers than when it was saved, so the code of {' or '.join(names)}"
            " has changed. Give the code that it was trained with."
        )


def needed(layers: Iterable[Layer]) -> list[str]:
    """The names of the parts that a file's layers ask for."""
    found = [(x.name, x.own_activation) for x in layers if isinstance(x, SavedLayer)]
    return [*dict.fromkeys(n for pair in found for n in pair if n and n not in _BUILT_IN)]


class Parts:
    """What a user gave to `load`, by name."""

    def __init__(self, parts: Iterable[OwnPart] | OwnPart) -> None:
        is_many = isinstance(parts, Iterable) and not isinstance(parts, str)
        self._named: dict[str, list[Any]] = {name: [kind] for name, kind in _BUILT_IN.items()}
        part: Any
        for part in parts if is_many else [parts]:  # type: ignore[union-attr]
            kind = part if isinstance(part, type) else type(part)
            if not (isinstance(part, Activation | Loss) or issubclass(kind, Layer)):
                raise GlassnetError(f"{part!r} is not an Activation, a Loss or a Layer.")
            self._named.setdefault(part if isinstance(part, str) else _name(kind), []).append(part)

    def restore(self, layers: Sequence[Layer]) -> Any:
        if missing := [name for name in needed(layers) if name not in self._named]:
            names = ", ".join(name.removeprefix("own-") for name in missing)
            raise GlassnetError(
                f"It has your own {names} in it, and a model file holds no code. Open it in Python"
                f" with glassnet.load(path, parts=[{names}])."
            )
        met: Counter[str] = Counter()
        return tuple(self._layer(x, met) if isinstance(x, SavedLayer) else x for x in layers)

    def recipe(self, recipe: Recipe) -> Recipe:
        """Only training needs the loss, so it may be missing."""
        loss = self._named.get(recipe.loss or "", [recipe.loss])[0]
        return replace(recipe, layers=self.restore(recipe.layers), loss=loss)

    def _layer(self, layer: SavedLayer, met: Counter[str]) -> Any:
        given = self._named[layer.name]
        part = given[min(met[layer.name], len(given) - 1)]
        met[layer.name] += 1
        if layer.settings is None and isinstance(part, type):
            raise GlassnetError(
                f"The settings of its layer {layer.name} could not be saved. Give the layer itself"
                f" among the parts, as {layer.name}(...), and not its class."
            )
        if layer.settings is None:
            return part
        own = {"activation": self._named[layer.own_activation][0]} if layer.own_activation else {}
        try:
            return (part if isinstance(part, type) else type(part))(**layer.settings | own)
        except TypeError as error:
            raise GlassnetError(f"Its layer {layer.name} had other settings: {error}.") from error


def _name(kind: type[Layer]) -> str:
    """A user's class may share its name with one of glassnet's."""
    return "own-" * (_BUILT_IN.get(kind.__name__, kind) is not kind) + kind.__name__


def _saved(layer: Layer) -> SavedLayer:
    kind = type(layer)
    names = [name for name in inspect.signature(kind).parameters if name != "kind"]
    settings = {name: getattr(layer, name) for name in names if hasattr(layer, name)}
    activation = settings.get("activation")
    own = {"activation": activation} if isinstance(activation, Activation) else {}
    try:
        plain = json.loads(json.dumps(settings, allow_nan=False, default=_number))
        is_made_again = _state(kind(**plain | own)) == _state(layer)
    except (TypeError, ValueError):
        is_made_again = False
    if not is_made_again:
        return SavedLayer(_name(kind), None)
    return SavedLayer(_name(kind), plain, str(activation) if own else None)


def _state(layer: Layer) -> str:
    return json.dumps(vars(layer), default=_number, sort_keys=True)


def _number(value: object) -> object:
    if not isinstance(value, np.generic):
        raise TypeError
    return value.item()
