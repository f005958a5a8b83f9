"""Weights in JSON: as Nielsen's book saves them, as glassnet exports them, or as named lists."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from glassnet.data.encoder import StoredEncoder
from glassnet.data.targets.decoders import Decoder
from glassnet.errors import GlassnetError
from glassnet.importing.assembly import model_of
from glassnet.importing.layers import ImportedLayer
from glassnet.importing.options import ImportOptions
from glassnet.importing.sources import from_named
from glassnet.model import Model
from glassnet.model.file import MAX_FILE_BYTES
from glassnet.nn import Add, AvgPool, Conv, Dense, MaxPool

_POOLS = {"max-pool": MaxPool, "avg-pool": AvgPool}
_NIELSEN_LOSSES = {"QuadraticCost": "squared-error", "CrossEntropyCost": "binary-cross-entropy"}


class Codecs(BaseModel):
    encoder: StoredEncoder
    decoder: Annotated[Decoder, Field(discriminator="kind")]
    # Only in ONNX: the last activation, and the names of the network's input and last sums.
    activation: str = "linear"
    ends: tuple[str, str] = ("", "")


def read_json(content: bytes, options: ImportOptions) -> Model:
    document = _parsed(content, "It")
    if isinstance(document, list):  # as Keras's get_weights() gives them
        document = {f"arr_{number}": item for number, item in enumerate(document)}
    if not isinstance(document, dict):
        raise GlassnetError("It holds one value, and no lists of weights.")
    if document.get("format") == "glassnet":
        options.refuse("glassnet's own export says it all", *vars(options))
        return _own_export(document)
    loss = _NIELSEN_LOSSES.get(str(document.get("cost")))
    if {"sizes", "weights", "biases", "cost"} <= document.keys():
        options = options.or_else(layout="neurons-first", activation="sigmoid")
        options = options.or_else(output_activation="sigmoid")
    is_kept = options.output_activation == "sigmoid" and options.task != "regression"
    return from_named(document, options, loss if is_kept else None)


def read_gradients(file: Path) -> dict[str, Any]:
    """The arguments of `compare_gradients`, as a program in another language wrote them."""
    if file.stat().st_size > MAX_FILE_BYTES:
        raise GlassnetError(f"{file} is past the limit of {MAX_FILE_BYTES:,} bytes.")
    document = _parsed(file.read_bytes(), str(file))
    found = {k.lower(): v for k, v in document.items()} if isinstance(document, dict) else {}
    if missing := [name for name in ("x", "y", "weights") if found.get(name) is None]:
        raise GlassnetError(
            f"{file} lacks {', '.join(missing)}. It needs an example x, its answer y, and lists"
            " named weights and biases with each layer's gradients."
        )
    return {name: found.get(name) for name in ("x", "y", "weights", "biases")}


def _parsed(content: bytes, name: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise GlassnetError(f"{name} is not whole JSON: {error}.") from None


def read_codecs(described: str) -> Codecs:
    try:
        return Codecs.model_validate_json(described)
    except ValidationError as error:
        if isinstance(cause := error.errors()[0].get("ctx", {}).get("error"), GlassnetError):
            raise cause from None
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise GlassnetError(f"What it says of its {place or 'model'} is damaged.") from None


def _own_export(document: dict[str, Any]) -> Model:
    codecs = read_codecs(json.dumps({key: document.get(key) for key in ("encoder", "decoder")}))
    layers: list[ImportedLayer] = []
    try:
        for entry in document["layers"]:
            layers.append(_layer(entry, len(layers)))
        return model_of(codecs.encoder, tuple(layers), codecs.decoder)
    except GlassnetError:
        raise
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise GlassnetError(f"Its layer {len(layers) + 1} is damaged.") from None


def _layer(entry: dict[str, Any], earlier: int) -> ImportedLayer:
    kind, (first, *others) = entry["kind"], map(int, entry.get("inputs", [earlier]))
    if first != earlier:
        raise GlassnetError(f"Its layer {earlier + 1} does not take the output of the one before.")
    if kind == "add":
        return ImportedLayer(Add(earlier - others[0], entry["activation"]))
    if kind in _POOLS:
        return ImportedLayer(_POOLS[kind](tuple(entry["size"])))
    weights, biases = np.array(entry["weights"], np.float32), np.array(entry["biases"], np.float32)
    if kind == "dense":
        return ImportedLayer(Dense(len(biases), entry["activation"]), weights, biases)
    names = "size", "stride", "dilation", "padding_before", "padding_after"
    size, stride, dilation, before, after = (tuple(entry[name]) for name in names)
    padding: Any = before if before == after else "same"
    layer = Conv(len(biases), size, entry["activation"], stride, padding, dilation)
    return ImportedLayer(layer, weights, biases)
