"""The whole network on one board: its weights as a file, and a program that suits its inputs."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from glassnet.data.columns import Column
from glassnet.data.tables.cells.spelling import differ_by_case
from glassnet.data.targets.decoders import ClassName
from glassnet.data.targets.segments import SEGMENTS
from glassnet.errors import GlassnetError
from glassnet.export.columns import inputs_of, missing_code
from glassnet.kinds.recordings import board as gestures
from glassnet.microbit import convolution, learning
from glassnet.microbit.hexfile import FILE_SPACE, space_needed
from glassnet.microbit.kit import Files, Program
from glassnet.microbit.layers import DenseLayer, layer_sizes, shape_in_words, switches
from glassnet.microbit.sources import Setting, answer_settings, program_files, settings_file
from glassnet.model import Model
from glassnet.nn.quantised import quantise_weights
from glassnet.notes import Note, Option

# Of a V1's 9,376 bytes of heap, what the largest program leaves after 1 KB is set aside.
HEAP_FOR_DATA = 2_300
MAX_WIDTH = 128  # That heap is in pieces, and a longer list may find no gap.
ACCELEROMETER_COLUMNS = ("x", "y", "z")

_MODULES: dict[Program, tuple[str, ...]] = {
    "switches": ("single/switches_main", "single/switches", "single/model"),
    "rows": ("single/rows", "single/model", "single/lines"),
    "pictures": ("single/pictures", "single/lines"),
}
_HEADING = "The settings of a network that runs on one board."
_DOTS = 15  # The outputs are drawn on three columns of five LEDs, counted along each row.
_SEGMENT_DOTS = ((0, 1, 2), (2, 5, 8), (8, 11, 14), (12, 13, 14), (6, 9, 12), (0, 3, 6), (6, 7, 8))
_FLOAT_STEP = 2**-21  # the relative gap between neighbouring floats on a V1


class Single(NamedTuple):
    program: Program
    files: Files
    is_int8: bool = False


def trained_board(model: Model, layers: list[DenseLayer], own_main: bytes | None = None) -> Single:
    """Weights stay floats if there is room, and otherwise take one byte each."""
    if model.encoder.kind == "recording":
        files = gestures.board_files(model, layers, own_main)
        return Single("gestures" if own_main is None else "own", files)
    program = _program_for(model)
    runs = program if own_main is None else "own"
    _check_heap(model, layers, runs)
    for weight_type in "fb":
        settings = [*_network_settings(layers, weight_type), *_model_settings(model, program)]
        settings += [Setting("BUFFERS", ())] * (program == "pictures")
        files = program_files(*_MODULES[program], *_network_modules(layers))
        files |= settings_file(_HEADING, settings)
        files["weights.bin"] = b"".join(_weight_rows(model, layers, weight_type))
        if program != "pictures":
            files["columns.txt"] = "".join(map(_column_lines, model.encoder.fields)).encode()
        if model.decoder.kind == "class":
            files["classes.txt"] = "".join(map(_class_line, model.decoder.names)).encode()
        if own_main is not None:
            files["main.py"] = own_main
        if space_needed(files) <= FILE_SPACE:
            return Single(runs, files, weight_type == "b")
    raise GlassnetError(_no_file_space(layers, files))


def convolution_board(model: Model, own_main: bytes | None = None) -> Single:
    """Weights take a byte or half of one, and the values between layers a byte."""
    program = _program_for(model)
    files, settings = convolution.network_files(model)
    files |= program_files(*_MODULES[program])
    files |= settings_file(_HEADING, [*settings, *_model_settings(model, program)])
    files["classes.txt"] = "".join(map(_class_line, model.decoder.output_names())).encode()
    if own_main is not None:
        files["main.py"] = own_main
    if (needed := space_needed(files)) > FILE_SPACE:
        raise GlassnetError(
            f"This network and its program need {needed:,} bytes of file space, and a micro:bit V2"
            f" has {FILE_SPACE:,}. Train it with fewer filters, or with ",
            Option("weight_bits", 4),
            ".",
        )
    return Single(program if own_main is None else "own", files)


def rounded(model: Model) -> Model:
    """The model that a board runs when its weights take one byte each."""
    weights = list(model.network.weights)
    for position in model.network.weighted:
        rows, steps = quantise_weights(weights[position])
        weights[position] = rows * steps
    network = dataclasses.replace(model.network, weights=weights)
    return dataclasses.replace(model, network=network, evaluation=None)


def learning_board(layers: list[DenseLayer]) -> Single:
    hidden, output = (np.vstack([layer.weights, layer.biases]).T for layer in layers)
    settings = [
        Setting("HIDDEN", [list(row) for row in hidden], "each neuron's weights, then its bias"),
        Setting("OUTPUT", list(output[0])),
        *learning.STEP_SETTINGS,
        *learning.STOP_SETTINGS,
        *_network_settings(layers, "f"),
        *_switch_settings(2, (0, 1), _strokes(1, seven_segment=False)),
    ]
    modules = ("single/learning_main", "single/learning", "single/backprop", "single/switches")
    files = program_files(*modules, *_network_modules(layers))
    files |= settings_file(_HEADING, settings)
    return Single("switches", files)


def _program_for(model: Model) -> Program:
    encoder, decoder = model.encoder, model.decoder
    if encoder.takes_pixels and decoder.kind == "class":
        return "pictures"
    if encoder.fields:
        can_draw = decoder.kind == "bits" and decoder.size <= _DOTS
        return "switches" if encoder.has_switches and can_draw else "rows"
    raise GlassnetError(
        "A micro:bit runs models of switches, of a table's rows, or of pictures to classes."
        f" This one goes from {encoder.kind} to {decoder.kind}."
    )


def _network_modules(layers: list[DenseLayer]) -> list[str]:
    return ["single/network", *(f"activations/{layer.activation}" for layer in layers)]


def _network_settings(layers: list[DenseLayer], weight_type: str) -> list[Setting]:
    shapes = tuple((len(layer.biases), layer.activation) for layer in layers)
    return [Setting("LAYERS", shapes), Setting("WEIGHT_TYPE", weight_type)]


def _model_settings(model: Model, program: Program) -> list[Setting]:
    encoder, decoder = model.encoder, model.decoder
    if encoder.kind == "pixels":
        picture = " ".join(map(str, (*encoder.shape, encoder.style)))
        return [Setting("PICTURE", picture), Setting("PIXELS", math.prod(encoder.shape))]
    names = [column.name for column in encoder.fields]
    settings = [*answer_settings(decoder), Setting("COLUMNS", len(names))]
    if program == "switches" and decoder.kind == "bits":
        strokes = _strokes(decoder.size, decoder.seven_segment)
        return [*settings, *_switch_settings(len(names), switches(model)[0][1:], strokes)]
    senses = tuple(sorted(names)) == ACCELEROMETER_COLUMNS
    return [*settings, Setting("INPUTS", encoder.shape[0]), Setting("USES_ACCELEROMETER", senses)]


def _switch_settings(
    inputs: int, levels: tuple[float, float], strokes: tuple[int, ...]
) -> list[Setting]:
    return [
        Setting("INPUTS", inputs),
        Setting("LEVELS", levels, "what the network sees for 0 and for 1"),
        Setting("STROKES", strokes, "one bit for each of 15 dots, along the rows from the top"),
    ]


def _strokes(outputs: int, seven_segment: bool) -> tuple[int, ...]:
    """For each output, the dots that it lights when off and when on."""

    def mask(segments: str) -> int:
        lit = (dots for dots, bit in zip(_SEGMENT_DOTS, segments, strict=True) if bit == "1")
        return sum(1 << dot for dot in set().union(*lit))

    if outputs == 1:
        return (mask(SEGMENTS["0"]), mask(SEGMENTS["1"]))
    if seven_segment:
        return tuple(dots for i in range(7) for dots in (0, mask(f"{64 >> i:07b}")))
    return tuple(dots for i in range(outputs) for dots in (0, 1 << i))


def _weight_rows(model: Model, layers: list[DenseLayer], weight_type: str) -> Iterator[bytes]:
    # Pixels stay whole numbers, which a V1 multiplies far faster than floats.
    input_step = 1 / 255 if model.encoder.takes_pixels else 1
    for weights, biases, _ in layers:
        if weight_type == "b":
            rows, steps = quantise_weights(weights)
        else:
            rows, steps = weights.astype("<f4"), np.ones_like(biases)
        yield rows.tobytes()
        yield np.column_stack([steps * input_step, biases]).astype("<f4").tobytes()
        input_step = 1


def _column_lines(column: Column) -> str:
    name = " ".join(column.name.split())
    if column.kind == "category":
        is_cased = differ_by_case(column.categories)
        lines = [_spellings(" ".join(text.split()), is_cased) for text in column.categories]
        return "\n".join([f"{name}\t{len(lines)}\t{'A' if is_cased else 'a'}", *lines, ""])
    if abs(column.centre) * _FLOAT_STEP > column.scale / 100:
        raise GlassnetError(
            f"The column {column.name!r} is about {column.centre:g} but varies by only"
            f" {column.scale:g}, which a micro:bit's six digits cannot follow. Subtract a round"
            " number from it, or leave it out, and train again."
        )
    lines = []
    for period, empty, base, pieces in inputs_of(column, np.dtype(np.float64)):
        for i, piece in enumerate(pieces.tolist() or [[0, 0, 0, 0]]):
            start = "+0 0" if i else f"{empty:.6g} {base:.6g}"
            lines.append(" ".join([start, *(f"{figure:.7g}" for figure in (period, *piece))]))
    return "\n".join([f"{name}\t{len(lines)}\t{missing_code(column):.8g}", *lines, ""])


def _spellings(category: str, is_cased: bool) -> str:
    """Each between tabs, as a board has them: it puts only A to Z in lower case."""
    forms = [category, category + ".0"] if category.lstrip("-").isdecimal() else [category]
    forms += [category.removesuffix(".0")]
    if not is_cased:
        cases = (*forms, category.lower(), category.upper(), category.title())
        forms = [text.encode().lower().decode() for text in cases]
    return "".join(f"\t{text}" for text in dict.fromkeys(forms) if text) + "\t"


def _class_line(name: ClassName) -> str:
    return f"{type(name).__name__} {' '.join(str(name).splitlines())}\n"


def _heap_needed(model: Model, layers: list[DenseLayer], program: Program) -> int:
    """Bytes of a V1's heap that grow with the model, beyond the program itself.

    The firmware tests run the largest model of each kind that this lets through.
    """
    sizes = layer_sizes(layers)
    names = model.decoder.names if model.decoder.kind == "class" else ()
    settings = 128 * len(layers) + 3 * max((len(str(name).encode()) for name in names), default=0)
    # A layer's inputs, its sums and a row of weights take 4 bytes a value.
    working = max(4 * before + 8 * size for before, size in itertools.pairwise((0, *sizes[1:])))
    working += 16 * sizes[-1]  # The last answer's outputs may linger, and split the heap.
    if model.encoder.takes_pixels:
        return settings + 5 * sizes[0] // 4 + working  # The pixels need one unbroken gap.
    columns = model.encoder.fields
    longest = max(len(line) for c in columns for line in _column_lines(c).encode().splitlines())
    row = (48 if program == "rows" else 8) * len(columns)  # A typed row is held as text, too.
    return settings + 8 * sizes[0] + max(working, row + 5 * longest)


def _check_heap(model: Model, layers: list[DenseLayer], program: Program) -> None:
    sizes, needed = layer_sizes(layers), _heap_needed(model, layers, program)
    widest = max(sizes[1:] if model.encoder.takes_pixels else sizes)
    if widest > MAX_WIDTH:
        raise GlassnetError(
            f"This {shape_in_words(layers)} network has {widest:,} values side by side, and a V1's"
            f" heap has room for {MAX_WIDTH}. Train it with narrower layers, or with fewer columns"
            " and categories."
        )
    if needed > HEAP_FOR_DATA:
        raise GlassnetError(
            f"This {shape_in_words(layers)} network needs about {needed:,} bytes of a V1's heap,"
            f" and {HEAP_FOR_DATA:,} are free beside the program. About 30 columns, 80 classes or"
            " 1,400 pixels fit with one small hidden layer, such as ",
            Option("layers", 16),
            " makes. More columns fit with a ",
            Option("own_main"),
            " of your own.",
        )


def _no_file_space(layers: list[DenseLayer], files: Files) -> str:
    needed, weights = space_needed(files), sum(layer.weights.size for layer in layers)
    room = max(0, weights - (needed - FILE_SPACE) - 128) // 100 * 100  # less one chunk of a file
    return Note(
        f"Even at one byte a weight, this {shape_in_words(layers)} network and its program need"
        f" {needed:,} bytes of file space, and a micro:bit V2 has {FILE_SPACE:,}. It has"
        f" {weights:,} weights, and about {room:,} would fit. Train it with smaller layers,"
        " such as ",
        Option("layers", "16,16"),
        ".",
    )
