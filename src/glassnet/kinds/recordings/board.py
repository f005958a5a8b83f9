"""A model of gestures on one board, which watches its own accelerometer."""

from collections.abc import Iterator

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import watching
from glassnet.kinds.recordings.collection import RATE
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.microbit import icons
from glassnet.microbit.hexfile import FILE_SPACE, space_needed
from glassnet.microbit.kit import Files
from glassnet.microbit.layers import DenseLayer, layer_sizes, shape_in_words
from glassnet.microbit.sources import Setting, program_files, settings_file
from glassnet.model import Model
from glassnet.notes import Note, Option
from glassnet.wording import listed

# What fits a V1, with 1 KB of heap to spare. The firmware tests run the largest model.
LONGEST = 2 * RATE
WIDEST, MOST_NEURONS, MOST_LAYERS = 32, 56, 3
_LONGEST_NAME = 60  # bytes
_LEVELS = 4095  # on each side of 0, so that 55 products add up within a V1's 31 bits
_MODULES = ("main", "gestures", "sensor", "features", "layers", "judge", "dot")


def board_files(model: Model, layers: list[DenseLayer], own_main: bytes | None = None) -> Files:
    encoder = model.encoder
    assert isinstance(encoder, RecordingEncoder)
    _check_fits(encoder, layers)
    files = program_files(
        *(f"gestures/{name}" for name in _MODULES),
        *(f"activations/{layer.activation}" for layer in layers),
    )
    settings = [
        Setting("LENGTH", encoder.length, "the readings that one answer is about"),
        Setting("HOP", watching.HOP, "the readings from one answer to the next"),
        Setting("SURE", watching.SURE, "the least probability at which a gesture is named"),
        Setting("MOVING", watching.MOVING, "the least change that is a movement, in milli-g"),
        Setting("CALM", watching.CALM, "the readings without one, after which a movement is over"),
        Setting("LAGS", encoder.lags),
        Setting("LAYERS", tuple((len(layer.biases), layer.activation) for layer in layers)),
        Setting("WIDEST", max(layer_sizes(layers))),
    ]
    files |= settings_file("The settings of a network that recognises gestures.", settings)
    files["weights.bin"] = b"".join(_weights(encoder, layers))
    files["classes.txt"] = "".join(_class_lines(model, encoder)).encode()
    if own_main is not None:
        files["main.py"] = own_main
    if (needed := space_needed(files)) > FILE_SPACE:
        raise GlassnetError(
            f"This {shape_in_words(layers)} network and its program need {needed:,} bytes of file"
            f" space, and a micro:bit V2 has {FILE_SPACE:,}. Shorten your own program, if you have"
            " one, or train with smaller ",
            Option("layers"),
            ".",
        )
    return files


def icons_of(model: Model) -> list[str]:
    assert isinstance(model.encoder, RecordingEncoder)
    gestures = watching.gestures_of(model.encoder, model.decoder.size)
    return icons.filled_in([gesture.icon for gesture in gestures])


def name_on_board(name: str) -> str:
    return " ".join(name.split()).encode()[:_LONGEST_NAME].decode(errors="ignore").strip()


def _check_fits(encoder: RecordingEncoder, layers: list[DenseLayer]) -> None:
    if not encoder.is_accelerometer:
        raise GlassnetError(
            f"This model takes recordings of {listed(encoder.channels)}, and a micro:bit gives it"
            " only an accelerometer's x, y and z. Train on those alone, or export it to C."
        )
    if encoder.length > LONGEST:
        raise GlassnetError(
            f"This model takes {encoder.length:,} readings, and a micro:bit has room for {LONGEST}:"
            f" {LONGEST // RATE} seconds, at {RATE} a second. Train on shorter recordings. If they"
            " were made at a higher rate, give them a time column, and they are resampled."
        )
    sizes = layer_sizes(layers)[1:]
    if max(sizes) > WIDEST or sum(sizes) > MOST_NEURONS or len(sizes) > MOST_LAYERS:
        limits = f"{MOST_NEURONS} neurons in {MOST_LAYERS} layers, and {WIDEST} in one"
        raise GlassnetError(
            f"This {shape_in_words(layers)} network is too large for a V1 that watches for"
            f" gestures. The limit is {limits}. ",
            Note("Train it with ", Option("layers", 16), "."),
        )


def _weights(encoder: RecordingEncoder, layers: list[DenseLayer]) -> Iterator[bytes]:
    yield np.column_stack([encoder.centres, encoder.scales]).astype("<f4").tobytes()
    for weights, biases, _ in layers:
        for row, bias in zip(weights.T, biases, strict=True):
            step = float(np.abs(row).max()) / _LEVELS or 1.0
            yield (row / step).round().astype("<i2").tobytes()
            yield np.array([step, bias], "<f4").tobytes()


def _class_lines(model: Model, encoder: RecordingEncoder) -> Iterator[str]:
    rules = watching.rules_of(encoder, model.decoder.size)
    for name, icon, rule in zip(model.decoder.output_names(), icons_of(model), rules, strict=True):
        figures = [f"{figure:g}" for figure in rule]
        yield "\t".join([name_on_board(name), icons.picture_of(icon), *figures]) + "\n"
