"""How closely the 8-bit form of a model follows the original."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glassnet.export.quantise import quantise
from glassnet.model import Model
from glassnet.nn import Examples

MAX_EXAMPLES = 10_000
CLOSE_ENOUGH = 0.05  # for a predicted number, as a fraction of the target's spread
_MADE_UP_EXAMPLES = 1_000
_BATCH = 1_000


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
    inputs = examples.inputs if examples else model.encoder.sample(rng, _MADE_UP_EXAMPLES)
    if not examples and model.encoder.fields:
        inputs = np.clip(inputs, *model.ranges[0])
    int8, batches = quantise(model), []
    for start in range(0, len(inputs), _BATCH):
        on_progress(start / len(inputs))
        batches.append(int8.predict(inputs[start : start + _BATCH]))
    decoder, original, rounded = model.decoder, model.outputs(inputs), np.concatenate(batches)

    assert decoder.kind != "sequence"
    if decoder.quantities:
        is_same = np.abs(rounded - original) <= CLOSE_ENOUGH
    else:
        is_same = decoder.decode(rounded) == decoder.decode(original)
    fraction = float(is_same.reshape(len(inputs), -1).all(axis=1).mean())
    if examples is None:
        return Agreement(len(inputs), fraction)
    targets = np.asarray(examples.targets)
    scores = (decoder.score(outputs, targets) for outputs in (original, rounded))
    return Agreement(len(inputs), fraction, *scores)
