"""How closely the 8-bit form of a model follows the original."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glassnet.data.decoders import NumberDecoder
from glassnet.data.encoders import NumbersEncoder, PixelsEncoder
from glassnet.data.tables.encoder import CategoryColumn
from glassnet.export.columns import columns_of
from glassnet.export.quantise import quantise
from glassnet.model import Model
from glassnet.nn import Array, Examples

MAX_EXAMPLES = 10_000
CLOSE_ENOUGH = 0.05  # for a predicted number, as a fraction of the target's spread
_MADE_UP_EXAMPLES = 1_000
_BATCH = 250


class Agreement(NamedTuple):
    examples: int
    fraction: float  # of the examples on which both give the same answer
    original_score: float | None = None  # the decoder's metric, where right answers are known
    int8_score: float | None = None


def measure_agreement(
    model: Model,
    examples: Examples | None,
    on_progress: Callable[[float], None] = lambda fraction: None,
) -> Agreement:
    """A model keeps no training rows, so without `examples`, this makes up some inputs."""
    rng = np.random.default_rng(0)
    if examples is not None and len(examples) > MAX_EXAMPLES:
        examples = examples.take(rng.choice(len(examples), MAX_EXAMPLES, replace=False))
    inputs = _made_up_inputs(model, rng) if examples is None else np.asarray(examples.inputs)
    int8, batches = quantise(model), []
    for start in range(0, len(inputs), _BATCH):
        on_progress(start / len(inputs))
        batches.append(int8.predict(inputs[start : start + _BATCH]))
    decoder, original, rounded = model.decoder, model.outputs(inputs), np.concatenate(batches)

    assert decoder.kind != "sequence"
    if isinstance(decoder, NumberDecoder):
        is_same = np.abs(rounded - original) <= CLOSE_ENOUGH
    else:
        is_same = decoder.decode(rounded) == decoder.decode(original)
    fraction = float(is_same.reshape(len(inputs), -1).all(axis=1).mean())
    if examples is None:
        return Agreement(len(inputs), fraction)
    targets = np.asarray(examples.targets)
    scores = (decoder.score(outputs, targets) for outputs in (original, rounded))
    return Agreement(len(inputs), fraction, *scores)


def _made_up_inputs(model: Model, rng: np.random.Generator) -> Array:
    """Blotchy pictures, or rows whose columns each vary about as they did in training."""
    encoder, count = model.encoder, _MADE_UP_EXAMPLES
    if isinstance(encoder, PixelsEncoder):
        blotches = rng.integers(0, 256, (count, 4, 4, encoder.channels), np.uint8)
        rows, columns = (np.arange(length) * 4 // length for length in encoder.shape[:2])
        return blotches[:, rows][:, :, columns]
    if isinstance(encoder, NumbersEncoder) and encoder.switches:
        return encoder.encode(rng.integers(0, 2, (count, *encoder.shape)))
    parts = [
        rng.integers(column.width, size=(count, 1)) == np.arange(column.width)
        if isinstance(column, CategoryColumn)
        else rng.normal(size=(count, 1))
        for column in columns_of(encoder)
    ]
    inputs: Array = np.clip(np.hstack(parts), *model.ranges[0]).astype(np.float32)
    return inputs
