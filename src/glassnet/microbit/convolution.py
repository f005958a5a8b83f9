"""A network with convolutions on one board: the stages of the C export, as a file of weights."""

import math
import struct
from collections.abc import Iterator

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.export.quantise import Int8Layer, quantise
from glassnet.export.stages import Stage, stages_of
from glassnet.microbit.kit import Files
from glassnet.microbit.sources import ACTIVATION_FILES, Setting, source
from glassnet.model import Model
from glassnet.nn.quantised import Grid, Quantised
from glassnet.nn.window import Window
from glassnet.notes import Option

MAX_MULTIPLICATIONS = 1_000_000  # for one picture
# The firmware tests run the largest networks that these let through.
HEAP_FOR_DATA, MAX_WIDTH = 4_050, 1_200
_FLAT = Window((1, 1), (1, 1))


def network_files(model: Model) -> tuple[Files, list[Setting]]:
    """What takes the place of the dense network.py and its weights."""
    if model.network.multiplications > MAX_MULTIPLICATIONS:
        raise GlassnetError(
            f"This model makes {model.network.multiplications:,} multiplications for a picture,"
            f" and the limit on a micro:bit is {MAX_MULTIPLICATIONS:,}. For digits, build the"
            " model named tiny, with ",
            Option("mode", "single"),
            ".",
        )
    stages = stages_of(model.network, quantise(model), True, "A micro:bit")
    layers = tuple((stage.output_shape[-1], stage.step.activation) for stage in stages)
    files = {"network.py": source("single/convolution"), "window.py": source("single/window")}
    for _, activation in layers:
        entry_for(ACTIVATION_FILES, activation, "A micro:bit")
        files[f"{activation}.py"] = source(f"activations/{activation}")
    sizes = [math.prod(stage.step.input_shape) for stage in stages]
    longest = max(_rounded(stage).weights.values[..., 0].size for stage in stages)
    buffers = max(sizes[1::2], default=0), max(sizes[2::2], default=0), longest
    needed = sizes[0] + sum(buffers) + 16 * layers[-1][0] + 96 * (len(layers) + len(files))
    if (widest := max(sizes[0], *buffers)) > MAX_WIDTH or needed > HEAP_FOR_DATA:
        raise GlassnetError(
            f"The picture and layers of this network need about {needed:,} bytes of a V1's heap,"
            f" {widest:,} of them in one piece. It has {HEAP_FOR_DATA:,}, and {MAX_WIDTH:,} in one"
            " piece. Train it with smaller pictures, fewer filters or more pooling, such as ",
            Option("layers", "conv8:5x5,pool,conv16,pool"),
            " for digits.",
        )
    files["weights.bin"] = b"".join(part for stage in stages for part in _records(stage))
    return files, [Setting("LAYERS", layers), Setting("BUFFERS", buffers)]


def _records(stage: Stage) -> Iterator[bytes]:
    """What board/single/convolution.py reads for one layer."""
    step, rounded, grid = stage.step, _rounded(stage), stage.next_grid
    weights, places = rounded.weights, math.prod(stage.output_shape[:-1])
    counts = places, weights.values[..., 0].size, 4 if weights.is_narrow else 8
    yield struct.pack("<4hf", *counts, *((grid.zero, 1 / grid.step) if grid else (0, 0)))

    is_dense = step.kind == "dense"
    shape = (1, 1, math.prod(step.input_shape)) if is_dense else step.input_shape
    window = step.window if step.kind == "conv" else _FLAT
    assert rounded.grid is not None
    sizes = *shape, rounded.grid.zero, 1 if is_dense else stage.output_shape[1], *stage.pool
    geometry = *window.size, *window.stride, *window.dilation, *window.before
    yield struct.pack("<15h", *sizes, *geometry)

    rows = weights.rows() if weights.is_narrow else weights.rows().view(np.uint8) ^ 128
    biases = np.zeros(len(rows)) if step.kind == "pool" else step.biases
    for row, scale, bias in zip(rows, rounded.sum_scales, biases, strict=True):
        yield row.tobytes() + struct.pack("<ff", scale, bias)


def _rounded(stage: Stage) -> Int8Layer:
    """Pooling alone is done by filters that each copy one channel."""
    if stage.rounded:
        return stage.rounded
    channels = stage.output_shape[-1]
    copying = Quantised(np.eye(channels, dtype=np.int8), np.ones(channels, np.float32))
    return Int8Layer(copying, stage.next_grid or Grid(1, 0))
