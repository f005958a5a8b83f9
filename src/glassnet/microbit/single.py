"""The whole network on one board: its weights as a file, and a program that suits its inputs."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glassnet.data.targets.decoders import ClassName
from glassnet.data.targets.segments import SEGMENTS
from glassnet.errors import GlassnetError
from glassnet.export.lowering import lower
from glassnet.export.quantise import Int8Network
from glassnet.microbit import learning
from glassnet.microbit.hexfile import FILE_SPACE, space_needed
from glassnet.microbit.kit import Files, Kit
from glassnet.microbit.layers import (
    DenseLayer,
    dense_layers,
    layer_sizes,
    shape_in_words,
    shortcuts,
)
from glassnet.microbit.sources import (
    Setting,
    activation_files,
    modules,
    only_for,
    program_files,
    settings_file,
)
from glassnet.model import Model
from glassnet.nn.quantised import quantise_weights
from glassnet.notes import Note, Option

# Of a V1's 9,376 bytes of heap, what the largest program leaves after 1 KB is set aside.
HEAP_FOR_DATA = 2_300
MAX_WIDTH = 128  # That heap is in pieces, and a longer list may find no gap.

_HEADING = "The settings of a network that runs on one board."
DOTS = 15  # The outputs are drawn on three columns of five LEDs, counted along each row.
_SEGMENT_DOTS = ((0, 1, 2), (2, 5, 8), (8, 11, 14), (12, 13, 14), (6, 9, 12), (0, 3, 6), (6, 7, 8))
_INT8 = ("To fit, the weights are rounded to one byte each (int8).",)


class Program(NamedTuple):
    """What a kind of input puts on a board, and the heap that it takes beside a dense network."""

    name: str
    files: Files
    settings: list[Setting]
    steps: tuple[str, ...]
    held: int = 0  # bytes, for as long as the network runs
    passing: int = 0  # and those that are free again by then
    input_step: float = 1.0  # what the network sees for an input of 1
    needs: tuple[str, ...] = ()  # which of the files' optional lines


def kit_of(model: Model, program: Program, own_main: bytes | None) -> Kit:
    needs = [*program.needs, *["hashing"] * ("hashing.py" in program.files)]
    needs += ["amounts"] * (model.decoder.kind == "numbers")
    files = {n: only_for(needs, c) if n.endswith(".py") else c for n, c in program.files.items()}
    files |= settings_file(_HEADING, program.settings)
    if own_main is None:
        return Kit(program.name, {"board": files}, model, steps=program.steps)
    files["main.py"] = own_main
    return Kit("own", {"board": files}, model, steps=("It runs your own program.",))


def check_space(kit: Kit, model: Model, *advice: str | Option) -> None:
    if (needed := space_needed(kit.boards["board"])) > FILE_SPACE:
        raise GlassnetError(
            f"This {model.network.name} network and its program need {needed:,} bytes of file"
            f" space, and a micro:bit V2 has {FILE_SPACE:,}. ",
            Note(*advice, "."),
        )


def dense_kit(model: Model, program: Program, own_main: bytes | None) -> Kit:
    """Weights stay floats if there is room, and otherwise take one byte each."""
    layers = dense_layers(model)
    _check_heap(model, layers, program)
    if shortcuts(layers):
        files = program.files | modules("single/shortcuts")
        program = program._replace(files=files, needs=("shortcuts",))
    if model.encoder.takes_pixels and 0 in shortcuts(layers).values():
        program = program._replace(input_step=1, needs=("shortcuts", "a shortcut from the pixels"))
    for weight_type in "fb":
        files = program.files | _network_files(layers)
        files["weights.bin"] = b"".join(_weight_rows(layers, weight_type, program.input_step))
        if model.decoder.kind == "class":
            files["classes.txt"] = class_lines(model.decoder.names)
        settings = [*_network_settings(layers, weight_type), *program.settings]
        kit = kit_of(model, program._replace(files=files, settings=settings), own_main)
        if space_needed(kit.boards["board"]) <= FILE_SPACE:
            return kit if weight_type == "f" else replace(kit, model=_rounded(model), notes=_INT8)
    raise GlassnetError(_no_file_space(layers, kit.boards["board"]))


def _rounded(model: Model) -> Model:
    """The model that a board runs when its weights take one byte each."""
    rounded = Int8Network(model.network, lower(model.network, weight_bits=8))
    return replace(model, network=rounded.network, evaluation=None)


def learning_kit(model: Model, layers: list[DenseLayer]) -> Kit:
    hidden, output = (np.vstack([layer.weights, layer.biases]).T for layer in layers)
    settings = [
        Setting("HIDDEN", [list(row) for row in hidden], "each neuron's weights, then its bias"),
        Setting("OUTPUT", list(output[0])),
        *learning.STEP_SETTINGS,
        *learning.STOP_SETTINGS,
        *_network_settings(layers, "f"),
        *switch_settings(2, (0, 1), strokes_for(1, seven_segment=False)),
    ]
    names = ("single/learning_main", "single/learning", "single/backprop", "single/switches")
    files = program_files(*names) | _network_files(layers)
    learns = "Four LEDs brighten as it learns the four rows. Hold A at the start to learn again."
    program = Program("switches", files, settings, (learns, *switch_steps(2)))
    return replace(kit_of(model, program, None), learns=True)


def switch_steps(inputs: int) -> tuple[str, ...]:
    return (
        "The two left columns of LEDs are the inputs, downwards. The other three draw the answer.",
        "Press A to switch the first input, and B to switch the second."
        if inputs == 2
        else "Press B to move the blinking cursor, and A to switch the input under it.",
    )


def _network_files(layers: list[DenseLayer]) -> Files:
    return modules("single/network") | activation_files(*(layer.activation for layer in layers))


def shortcut_settings(layers: list[DenseLayer]) -> list[Setting]:
    about = "for a layer that is one, the layer whose output it adds"
    return [Setting("SHORTCUTS", found, about)] if (found := shortcuts(layers)) else []


def _network_settings(layers: list[DenseLayer], weight_type: str) -> list[Setting]:
    shapes = Setting("LAYERS", tuple((len(layer.biases), layer.activation) for layer in layers))
    return [shapes, Setting("WEIGHT_TYPE", weight_type), *shortcut_settings(layers)]


def switch_settings(
    inputs: int, levels: tuple[float, float], strokes: tuple[int, ...]
) -> list[Setting]:
    return [
        Setting("INPUTS", inputs),
        Setting("LEVELS", levels, "what the network sees for 0 and for 1"),
        Setting("STROKES", strokes, "one bit for each of 15 dots, along the rows from the top"),
    ]


def strokes_for(outputs: int, seven_segment: bool) -> tuple[int, ...]:
    """For each output, the dots that it lights when off and when on."""

    def mask(segments: str) -> int:
        lit = (dots for dots, bit in zip(_SEGMENT_DOTS, segments, strict=True) if bit == "1")
        return sum(1 << dot for dot in set().union(*lit))

    if outputs == 1:
        return (mask(SEGMENTS["0"]), mask(SEGMENTS["1"]))
    if seven_segment:
        return tuple(dots for i in range(7) for dots in (0, mask(f"{64 >> i:07b}")))
    return tuple(dots for i in range(outputs) for dots in (0, 1 << i))


def _weight_rows(layers: list[DenseLayer], weight_type: str, input_step: float) -> Iterator[bytes]:
    for weights, biases, _, earlier in layers:
        if earlier is not None:
            rows, steps = weights[:0], np.ones_like(biases)
        elif weight_type == "b":
            rows, steps = quantise_weights(weights)
        else:
            rows, steps = weights.astype("<f4"), np.ones_like(biases)
        yield rows.tobytes()
        yield np.column_stack([steps * input_step, biases]).astype("<f4").tobytes()
        input_step = 1


def class_lines(names: Iterable[ClassName]) -> bytes:
    lines = (f"{type(name).__name__} {' '.join(str(name).splitlines())}\n" for name in names)
    return "".join(lines).encode()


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
    kept = {*shortcuts(layers).values()}
    if kept:  # The program for pictures is smaller, and leaves some room for shortcuts.py.
        settings += 200 if model.encoder.takes_pixels else 600
        settings += sum(4 * sizes[layer] + 96 for layer in kept)
    settings += 200 * len(model.decoder.quantities) * (model.decoder.kind == "numbers")
    return settings + program.held + max(working, program.passing)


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
    needed, weights = space_needed(files), sum(x.weights.size for x in layers if x.earlier is None)
    room = max(0, weights - (needed - FILE_SPACE) - 128) // 100 * 100  # less one chunk of a file
    return Note(
        f"Even at one byte a weight, this {shape_in_words(layers)} network and its program need"
        f" {needed:,} bytes of file space, and a micro:bit V2 has {FILE_SPACE:,}. It has"
        f" {weights:,} weights, and about {room:,} would fit. Train it with smaller layers,"
        " such as ",
        Option("layers", "16,16"),
        ".",
    )
