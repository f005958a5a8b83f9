"""Weights in JSON: as Nielsen's book saves them, as glassnet exports them, or as named lists."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from glassnet.data.codecs import AnyEncoder, Decoder
from glassnet.errors import GlassnetError
from glassnet.importing.assembly import model_of
from glassnet.importing.options import ImportOptions
from glassnet.importing.sources import from_named
from glassnet.importing.stages import Stage
from glassnet.model import Model
from glassnet.model.file import MAX_FILE_BYTES
from glassnet.nn import Conv, Dense, Flatten, MaxPool

_NIELSEN_LOSSES = {"QuadraticCost": "squared-error", "CrossEntropyCost": "binary-cross-entropy"}


class Codecs(BaseModel):
    encoder: Annotated[AnyEncoder, Field(discriminator="kind")]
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
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise GlassnetError(f"What it says of its {place or 'model'} is damaged.") from None


def _own_export(document: dict[str, Any]) -> Model:
    codecs = read_codecs(json.dumps({key: document.get(key) for key in ("encoder", "decoder")}))
    stages: list[Stage] = []
    try:
        for entry in document["layers"]:
            stage = _stage(entry)
            is_picture = stages and not isinstance(stages[-1].layer, Dense)
            stages += (
                [Stage(Flatten()), stage] if is_picture and entry["kind"] == "dense" else [stage]
            )
        return model_of(codecs.encoder, tuple(stages), codecs.decoder)
    except GlassnetError:
        raise
    except (LookupError, TypeError, ValueError):
        raise GlassnetError(f"Its layer {len(stages) + 1} is damaged.") from None


def _stage(entry: dict[str, Any]) -> Stage:
    if entry["kind"] == "max-pool":
        return Stage(MaxPool(tuple(entry["size"])))
    weights, biases = np.array(entry["weights"], np.float32), np.array(entry["biases"], np.float32)
    if entry["kind"] == "dense":
        return Stage(Dense(len(biases), entry["activation"]), weights, biases)
    before, after = entry["padding_before"], entry["padding_after"]
    stride, dilation, padding = tuple(entry["stride"]), tuple(entry["dilation"]), tuple(before)
    layer = Conv(
        len(biases),
        tuple(entry["size"]),
        entry["activation"],
        stride,
        padding if before == after else "same",
        dilation,
    )
    return Stage(layer, weights, biases)
