"""Giving a bare network an encoder and a decoder, which make it a model."""

import math
import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.encoder import Encoder
from glassnet.data.pictures import idx
from glassnet.data.targets.decoders import (
    BitsDecoder,
    ClassDecoder,
    Decoder,
    NumberDecoder,
    NumbersDecoder,
)
from glassnet.errors import GlassnetError
from glassnet.importing.layers import (
    ImportedLayer,
    Layers,
    after_scaling,
    as_two_classes,
    network_of,
)
from glassnet.importing.options import ImportOptions, as_list
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Dense, Shape
from glassnet.notes import Note, Option
from glassnet.training.preparation import activation_ranges
from glassnet.wording import counted, quoted

_DIGIT = (28, 28, 1)
_TRIAL_DIGITS = 500


class ImportedNetwork(NamedTuple):
    """A network as a file has it. Its first layer takes x * scale + shift."""

    shape: Shape  # of an input
    layers: Layers  # the last one is left linear
    last_activation: str | None
    scale: Array = np.ones(1)
    shift: Array = np.zeros(1)
    loss: str | None = None


def assemble(found: ImportedNetwork, options: ImportOptions) -> Model:
    notes: list[str] = []
    decoder, last = _decoder(found, options, notes)
    found = found._replace(layers=(*found.layers[:-1], last))
    if shape := _picture_shape(found.shape, options):
        encoder, layers = _for_pictures(found, shape, options, notes)
    else:
        options.refuse("the inputs are not a picture", "pixels", "mean", "std")
        encoder, layers = _for_numbers(found)
    model = model_of(encoder, layers, decoder, found.loss)
    return replace(_tried_on_digits(model, notes), notes=tuple(notes))


def model_of(encoder: Encoder, layers: Layers, decoder: Decoder, loss: str | None = None) -> Model:
    network = network_of(encoder.shape, layers)
    if network.shapes[-1] != (decoder.size,):
        raise GlassnetError("Its last layer does not fit its answers.")
    if decoder.kind == "class" and network.layers[-1].activation == "sigmoid":
        loss = loss or "binary-cross-entropy"
    hidden: Any = network.layers[:-1]
    return Model(encoder, network, decoder, Recipe(layers=hidden, loss=loss))


def _decoder(
    found: ImportedNetwork, options: ImportOptions, notes: list[str]
) -> tuple[Decoder, ImportedLayer]:
    last, activation = found.layers[-1], found.last_activation
    size, names = len(last.biases), as_list(options.classes)
    task = options.task or _task(activation, size, names, notes)
    if task == "classification" and size == 1 and activation in (None, "linear", "sigmoid"):
        last, size, activation = as_two_classes(last), 2, "softmax"
    if names and (len(names) != size or len(set(map(str, names))) < size):
        raise GlassnetError(
            Option("classes"), f" needs {size:,} different names, one for each output."
        )
    if not all(isinstance(name, bool | int | float | str) and name == name for name in names):
        raise GlassnetError(Option("classes"), " takes texts or numbers.")
    if task == "regression":
        labels = names or (["value"] if size == 1 else [f"y{i + 1}" for i in range(size)])
        parts = tuple(NumberDecoder(name=str(name)) for name in labels)
        amounts: Decoder = parts[0] if size == 1 else NumbersDecoder(parts=parts)
        return amounts, last.with_activation(activation or "linear")

    fitting = ("softmax", "sigmoid") if task == "classification" else ("sigmoid",)
    activation = fitting[0] if activation in (None, "linear") else activation
    if activation not in fitting:
        raise GlassnetError(
            f"A last layer of {activation} gives no probabilities. For the same choices, say ",
            Option("output_activation", fitting[0]),
            ".",
        )
    last = last.with_activation(activation)
    if task == "bits":
        bits = tuple(map(str, names or (f"y{i + 1}" for i in range(size))))
        return BitsDecoder(names=bits), last
    return ClassDecoder(names=tuple(names or range(size))), last


def _task(activation: str | None, size: int, names: list[Any], notes: list[str]) -> str:
    if activation not in (None, "softmax", "sigmoid"):
        return "regression"
    if size == 1 and len(names) != 2:
        if activation == "sigmoid":
            return "bits"
        raise GlassnetError(
            "The one output could be a yes or no, or an amount. Say ",
            Option("output_activation", "sigmoid"),
            " or ",
            Option("output_activation", "linear"),
            ".",
        )
    if activation is None and size > 1:
        notes.append(
            Note(
                f"The {size:,} outputs are taken as classes, with softmax. If they are not, give ",
                Option("output_activation"),
                " or ",
                Option("task"),
                ".",
            )
        )
    return "classification"


def _picture_shape(shape: Shape, options: ImportOptions) -> Shape | None:
    named = options.picture and str(options.picture).lower()
    if named is None:
        return shape if len(shape) == 3 else _DIGIT if shape == (math.prod(_DIGIT),) else None
    if named == "none" and len(shape) == 1:
        return None
    size = re.fullmatch(r"(\d{1,5})x(\d{1,5})", "28x28" if named == "digit" else named)
    wanted = size and (int(size[1]), int(size[2]), shape[2] if len(shape) == 3 else 1)
    if not wanted or shape not in (wanted, (math.prod(wanted),)):
        raise GlassnetError(
            Option("picture"),
            f" takes digit, none or a size such as 8x8, and {quoted(named)} does not fit the"
            f" network's {counted(math.prod(shape), 'input')}.",
        )
    return wanted


def _for_pictures(
    found: ImportedNetwork, shape: Shape, options: ImportOptions, notes: list[str]
) -> tuple[Encoder, Layers]:
    """glassnet's networks see pixels from 0 to 1, so any other scale goes into the weights."""
    style = "picture"
    if shape == _DIGIT and (options.picture or "digit").lower() == "digit":
        style = "digit" if len(found.layers[-1].biases) == 10 else "drawing"
    encoder = PixelsEncoder.model_validate(
        dict(zip(("height", "width", "channels"), shape, strict=True), style=style)
    )
    divides = bool((abs(found.scale) < 0.05).all())  # no other scaling of pixels is that strong
    black, white = _pixel_range(options.pixels or ("0..255" if divides else "0..1"))
    mean, std = _by_channel(options, "mean", 0, shape[2]), _by_channel(options, "std", 1, shape[2])
    if not (options.pixels or options.mean is not None or divides):
        notes.append(
            Note(
                "The network is taken to have learned from pixels of 0 to 1. If not, give ",
                Option("pixels"),
                ", or ",
                Option("mean"),
                " and ",
                Option("std"),
                ".",
            )
        )
    own_scale, own_shift = (
        part if part.size == 1 else part.reshape(shape) for part in (found.scale, found.shift)
    )
    scale = np.broadcast_to((white - black) / std * own_scale, shape)
    shift = np.broadcast_to((black - mean) / std * own_scale + own_shift, shape)
    if isinstance(found.layers[0].layer, Dense):
        scale, shift = scale.ravel(), shift.ravel()
    elif (scale != scale[0, 0]).any() or (shift != shift[0, 0]).any():
        raise GlassnetError(
            "It scales each pixel in its own way, which a convolution cannot take in."
        )
    else:
        scale, shift = scale[0, 0], shift[0, 0]
    return encoder, after_scaling(found.layers, scale, shift)


def _pixel_range(text: object) -> tuple[float, float]:
    try:
        black, white = map(float, str(text).split(".."))
    except ValueError:
        black = white = 0
    if black == white or not math.isfinite(black - white):
        raise GlassnetError(
            Option("pixels"), f" takes a range such as 0..1, 0..255 or -1..1, not {quoted(text)}."
        )
    return black, white


def _by_channel(options: ImportOptions, name: str, default: float, channels: int) -> Array:
    try:
        values = np.array(as_list(getattr(options, name)) or [default], np.float64)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape not in ((1,), (channels,)) or (name == "std" and not (values > 0).all()):
        above = " above 0" * (name == "std")
        raise GlassnetError(Option(name), f" takes a number{above}, or one for each channel.")
    return values


def _for_numbers(found: ImportedNetwork) -> tuple[Encoder, Layers]:
    names = tuple(f"x{i + 1}" for i in range(found.shape[0]))
    scale, shift = (
        np.broadcast_to(part.ravel(), found.shape) for part in (found.scale, found.shift)
    )
    if not shift.any() or not (scale > 0).all():
        return NumbersEncoder(names=names), after_scaling(found.layers, scale, shift)
    # In float32 weights, a large centre such as a year would swamp what varies around it.
    columns = tuple(
        NumberColumn(name=name, fill=-b / a, centre=-b / a, scale=1 / a)
        for name, a, b in zip(names, scale.tolist(), shift.tolist(), strict=True)
    )
    return TableEncoder(columns=columns, header=names), found.layers


def _tried_on_digits(model: Model, notes: list[str]) -> Model:
    """A wrong activation or scale shows at once in a network that was meant to read digits."""
    encoder, digits = model.encoder, [*"0123456789"]
    if not (encoder.is_drawable and model.decoder.output_names() == digits):
        return model
    test = idx.read_split(idx.MNIST_FOLDER, "test")
    assert test is not None
    inputs = test.images[:_TRIAL_DIGITS, ..., None]
    score = model.decoder.score(model.outputs(inputs), test.labels[:_TRIAL_DIGITS])  # type: ignore[arg-type]
    doubt = " If it should read digits, check the activation and the pixels' scale." * (score < 0.8)
    notes.append(f"It reads {score:.0%} of MNIST's first {_TRIAL_DIGITS} test digits.{doubt}")
    return replace(model, ranges=activation_ranges(model.network, inputs))
