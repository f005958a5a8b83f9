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
from glassnet.microbit.sources import Setting, source
from glassnet.model import Model
from glassnet.nn import Conv, Dense
from glassnet.nn.layers.window import Window
from glassnet.nn.quantised import Quantised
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
    fused = [part for each in fuse(quantise(model).operations) for part in _for_board(each)]
    layers = tuple((each.output.shape[-1], each.parts[0].layer.activation) for each in fused)
    files = {"network.py": source("single/convolution"), "window.py": source("single/window")}
    files |= {f"{activation}.py": source(f"activations/{activation}") for _, activation in layers}
    sizes = [math.prod(each.inputs[0].shape) for each in fused]
    longest = max(_weights(each.parts[0]).values[..., 0].size for each in fused)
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
    files["weights.bin"] = b"".join(part for each in fused for part in _records(each))
    return files, [Setting("LAYERS", layers), Setting("BUFFERS", buffers)]


def _for_board(fused: FusedOperation) -> list[FusedOperation]:
    """A board pools sums. After an activation that can fall, it must pool in a pass of its own."""
    if not fused.head or fused.pools_sums or len(fused.parts) == 1:
        return [fused]
    head, pool, *others = fused.parts
    between = head.output._replace(grid=fused.output.grid)
    pools = (pool._replace(inputs=(between,)), *others)
    return [FusedOperation((head._replace(output=between),)), FusedOperation(pools)]


def _records(fused: FusedOperation) -> Iterator[bytes]:
    """What board/single/convolution.py reads for one layer."""
    first, [source], (_, output_shape, grid) = fused.parts[0], fused.inputs, fused.output
    weights, places = _weights(first), math.prod(output_shape[:-1])
    counts = places, weights.values[..., 0].size, 4 if weights.is_narrow else 8
    yield struct.pack("<4hf", *counts, *((grid.zero, 1 / grid.step) if grid else (0, 0)))

    is_dense = isinstance(first.layer, Dense)
    shape = (1, 1, math.prod(source.shape)) if is_dense else source.shape
    window = first.layer.window() if isinstance(first.layer, Conv) else _FLAT
    assert source.grid is not None
    sizes = *shape, source.grid.zero, 1 if is_dense else output_shape[1], *fused.tile
    geometry = *window.size, *window.stride, *window.dilation, *window.before
    yield struct.pack("<15h", *sizes, *geometry)

    rows = weights.rows() if weights.is_narrow else weights.rows().view(np.uint8) ^ 128
    biases = first.biases if fused.head else np.zeros(len(rows))
    for row, scale, bias in zip(rows, weights.scales * source.grid.step, biases, strict=True):
        yield row.tobytes() + struct.pack("<ff", scale, bias)


def _weights(operation: Operation) -> Quantised:
    """Pooling alone is done by filters that each copy one channel."""
    channels = operation.output.shape[-1]
    return operation.quantised or Quantised(np.eye(channels, dtype=np.int8), np.ones(channels))
