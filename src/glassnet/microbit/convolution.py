"""A network with convolutions on one board: its fused operations, as a file of weights."""

import math
import struct
from collections.abc import Iterator

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.export.fusion import FusedOperation, fuse
from glassnet.export.lowering import Operation
from glassnet.export.quantise import quantise
from glassnet.microbit.kit import Files
from glassnet.microbit.sources import Setting, activation_files, modules, source
from glassnet.model import Model
from glassnet.nn import AvgPool, Conv, MaxPool
from glassnet.nn.layers.window import Window
from glassnet.nn.quantised import Quantised
from glassnet.notes import Option

MAX_MULTIPLICATIONS = 1_000_000  # for one picture
# The firmware tests run the largest networks that these let through.
HEAP_FOR_DATA, MAX_WIDTH = 4_050, 1_200
_HEAP_FOR_BLOCKS = 500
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
    if not model.ranges:
        raise GlassnetError(
            "A micro:bit runs convolutions in 8 bits, which needs the ranges that the model's"
            " activations had in training. Train it further, even for one epoch."
        )
    fused = fuse(quantise(model).operations)
    is_plain = all(map(_is_plain, fused))
    layers = tuple(layer for each in fused for layer in _activations(each))
    files = {"network.py": source("single/convolution" if is_plain else "single/blocks")}
    files |= modules("single/window") | activation_files(*(name for _, name in layers))
    where, (pixels, *buffers) = _buffers(fused)
    buffers.append(max(_weights(each.parts[0]).values[..., 0].size for each in fused))
    needed = pixels + sum(buffers) + 16 * layers[-1][0] + 96 * (len(layers) + len(files))
    needed += 0 if is_plain else _HEAP_FOR_BLOCKS
    if (widest := max(pixels, *buffers)) > MAX_WIDTH or needed > HEAP_FOR_DATA:
        raise GlassnetError(
            f"The picture and layers of this network need about {needed:,} bytes of a V1's heap,"
            f" {widest:,} of them in one piece. It has {HEAP_FOR_DATA:,}, and {MAX_WIDTH:,} in one"
            " piece. Train it with smaller pictures, fewer filters or more pooling, such as ",
            Option("layers", "conv8:5x5,pool,conv16,pool"),
            " for digits.",
        )
    records = (part for each in fused for part in _records(each, None if is_plain else where))
    files["weights.bin"] = b"".join(records)
    return files, [Setting("LAYERS", layers), Setting("BUFFERS", tuple(buffers))]


def _is_plain(fused: FusedOperation) -> bool:
    """Whether it pools nothing but the largest sums, and has no shortcut."""
    is_bare = fused.tile == (1, 1) if fused.head else isinstance(fused.parts[-1].layer, MaxPool)
    return fused.pools_sums or (is_bare and not fused.add)


def _activations(fused: FusedOperation) -> Iterator[tuple[int, str]]:
    """With the number of filters, which is 0 for the one that comes before a shortcut."""
    if fused.add:
        yield 0, fused.head.layer.activation if fused.head else "linear"
    yield fused.output.shape[-1], (fused.add or fused.parts[0]).layer.activation


def _buffers(fused: list[FusedOperation]) -> tuple[dict[int, int], list[int]]:
    """Which buffer holds each value, by its number, and their lengths. The first has the pixels."""
    last_use = {value.number: i for i, each in enumerate(fused) for value in each.inputs}
    where, lengths = {0: 0}, {0: math.prod(fused[0].inputs[0].shape), 1: 0, 2: 0}
    for i, each in enumerate(fused[:-1]):
        taken = {buffer for number, buffer in where.items() if last_use[number] >= i}
        free = where[each.output.number] = min({*range(1, len(taken) + 2)} - taken)
        lengths[free] = max(lengths.get(free, 0), math.prod(each.output.shape))
    return where, [*lengths.values()]


def _records(fused: FusedOperation, where: dict[int, int] | None) -> Iterator[bytes]:
    """What board/single/convolution.py reads for one layer, or given the buffers, blocks.py."""
    first, source, kept = fused.parts[0], fused.inputs[0], fused.inputs[-1]
    assert source.grid is not None and kept.grid is not None
    number, shape, grid = fused.output
    weights, is_row = _weights(first), len(shape) == 1
    averages = isinstance(fused.parts[-1].layer, AvgPool)
    counts = math.prod(shape[:-1]), weights.values[..., 0].size, 4 if weights.is_narrow else 8
    summed = math.prod(fused.tile) if averages else 1
    levels = (grid.zero, 1 / (summed * grid.step)) if grid else (0, 0)
    yield struct.pack("<4hf", *counts, *levels)

    window = first.layer.window() if isinstance(first.layer, Conv) else _FLAT
    picture = (1, 1, math.prod(source.shape)) if is_row else source.shape
    geometry = *window.size, *window.stride, *window.dilation, *window.before
    if where is None:
        tiles = 1 if is_row else shape[1], *fused.tile
        yield struct.pack("<15h", *picture, source.grid.zero, *tiles, *geometry)
    else:  # It asks for each sum by itself, and does its own pooling.
        width = 1 if is_row else (first.output if fused.head else source).shape[1]
        yield struct.pack("<15h", *picture, source.grid.zero, width, 1, 1, *geometry)
        shortcut = where[kept.number], kept.grid.zero, kept.grid.step if fused.add else 0
        yield struct.pack("<6hf", where.get(number, 0), *fused.tile, averages, *shortcut)

    rows = weights.rows() if weights.is_narrow else weights.rows().view(np.uint8) ^ 128
    biases = first.biases if fused.head else np.zeros(len(rows))
    for row, scale, bias in zip(rows, weights.scales * source.grid.step, biases, strict=True):
        yield row.tobytes() + struct.pack("<ff", scale, bias)


def _weights(operation: Operation) -> Quantised:
    """A pooling or a shortcut alone is done by filters that each copy one channel."""
    channels = operation.output.shape[-1]
    return operation.quantised or Quantised(np.eye(channels, dtype=np.int8), np.ones(channels))
