"""Models from arrays that a Python program holds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.importing.assembly import ImportedNetwork, assemble
from glassnet.importing.matrices import Pair, dense_layers, listed_pairs, named_pairs
from glassnet.importing.options import ImportOptions
from glassnet.model import Model
from glassnet.notes import Option, warn
from glassnet.wording import listed

_DEEPEST = 20
_SETTINGS = ("activation", "output_activation", "classes")  # that a file may give beside its arrays
_TRAINING_RECORDS = {"sizes", "cost", "loss", "losses", "history", "epochs", "accuracy"}
_TRAINING_RECORDS |= {"lr", "learning_rate"}


def from_weights(weights: Any, biases: Any = None, **options: Any) -> Model:
    """A model from a list of matrices and a list of biases, one of each for each dense layer.

    The `options` are those of `glassnet import`, such as activation="sigmoid". In place of the
    lists, give a dict of named arrays, such as a state dict, or a fitted scikit-learn MLP.
    """
    chosen = ImportOptions.of(options).or_else(no_biases=True)  # the caller left them out
    if hasattr(weights, "coefs_"):
        model = _from_scikit_learn(weights, chosen)
    elif isinstance(weights, Mapping) and biases is None:
        model = from_named(weights, chosen)
    else:
        chosen.refuse("a list is in order already", "order")
        model = _from_pairs(listed_pairs(weights, biases), chosen)
    warn(model.notes)
    return model


def from_named(named: Mapping[str, Any], options: ImportOptions, loss: str | None = None) -> Model:
    named = {str(k): v for k, v in named.items() if str(k).lower() not in _TRAINING_RECORDS}
    said = {name.lower(): named.pop(name) for name in [*named] if name.lower() in _SETTINGS}
    options = options.or_else(**{name: _plain(value) for name, value in said.items()})
    named = dict(_flattened(named))
    of_layers = [named.pop(name) for name in [*named] if name.lower().endswith(".activation")]
    options = options.or_else(activation=of_layers or None)
    named = {name: value for name, value in named.items() if not _is_remark(value)}
    lists = {name.lower(): value for name, value in named.items()}
    if _is_list(lists.get("weights")):
        if others := sorted(lists.keys() - {"weights", "biases"}):
            raise GlassnetError(
                f"Beside its weights and biases it has {listed(others)}, which may change its"
                " answers. Leave that out if it does not."
            )
        return _from_pairs(listed_pairs(lists["weights"], lists.get("biases")), options, loss)
    return _from_pairs(*named_pairs(named, options), loss)


def _from_pairs(pairs: list[Pair], options: ImportOptions, loss: str | None = None) -> Model:
    lacking = [number for number, (_, biases) in enumerate(pairs, 1) if biases is None]
    if len(lacking) == len(pairs) and not options.no_biases:
        raise GlassnetError(
            "It has no biases. If they are in another file, name that too. If the network has"
            " none, say ",
            Option("no_biases", True),
            ".",
        )
    layers, last = dense_layers(pairs, options)
    model = assemble(ImportedNetwork((len(layers[0].weights),), layers, last, loss=loss), options)
    note = f"It has no biases for layer {listed(lacking)}, so those are zeros."
    return replace(model, notes=(*model.notes, note)) if 0 < len(lacking) < len(pairs) else model


def _from_scikit_learn(network: Any, options: ImportOptions) -> Model:
    if network.out_activation_ == "exp":
        raise GlassnetError("It ends in the activation exp, which glassnet does not have.")
    has_bits = network.out_activation_ == "logistic" and network.n_outputs_ > 1
    options = options.or_else(
        activation=[network.activation] * (len(network.coefs_) - 1),
        output_activation=network.out_activation_,
        layout="inputs-first",
        task="bits" if has_bits else None,
        classes=getattr(network, "classes_", None),
    )
    return _from_pairs(listed_pairs(network.coefs_, network.intercepts_), options)


def _flattened(named: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Layers that are records of their own get names such as layers.0.weights."""
    if prefix.count(".") > _DEEPEST:
        raise GlassnetError(f"Its records are nested past the limit of {_DEEPEST}.")
    for name, value in named.items():
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            value = dict(enumerate(value))
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _is_remark(value: Any) -> bool:
    return isinstance(value, str | None) or (
        isinstance(value, np.ndarray) and value.dtype.kind == "U"
    )


def _is_list(weights: Any) -> bool:
    """Whether these are the matrices of several layers, and not the rows of one."""
    try:
        return isinstance(weights[0][0], list | np.ndarray)
    except (LookupError, TypeError):
        return False


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value
