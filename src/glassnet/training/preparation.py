"""What happens to the examples around a run: weighting, copies, hints and ranges."""

from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset, Subset
from glassnet.data.pictures.parts import SIDE, find_parts
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.training.slices import NUMPY_FORWARD, Steps, finished, slice_rows

Ranges = tuple[tuple[float, float], ...]

_HINTED = 1_200  # pictures in a slice
_RANGE_EXAMPLES = 1024
_RANGE_STRIPS = 16


def weighted_examples(dataset: Dataset, recipe: Recipe) -> Examples:
    """The training examples, with the recipe's class weights multiplied in."""
    examples, labels = dataset.train, dataset.train.targets
    if recipe.class_weights is None:
        return examples
    if not isinstance(dataset.decoder, ClassDecoder) or isinstance(labels, Ragged):
        raise GlassnetError("Class weights need data whose answers are classes.")
    classes = dataset.decoder.size
    if isinstance(recipe.class_weights, str):
        counts = np.bincount(labels, minlength=classes)
        per_class = len(labels) / np.count_nonzero(counts) / np.maximum(counts, 1)
    else:
        per_class = np.array(recipe.class_weights, np.float64)
    if per_class.shape != (classes,) or not (per_class >= 0).all() or not per_class.any():
        raise GlassnetError(f"Give {classes} class weights of 0 or more, one for each class.")
    weights = per_class[labels] * (1 if examples.weights is None else examples.weights)
    return replace(examples, weights=weights.astype(np.float32))


def with_copies(dataset: Dataset, examples: Examples, rows: Array) -> tuple[Examples, Array]:
    """The examples and the rows to learn from, with whatever the dataset makes up from those."""
    if dataset.copies is None or not isinstance(examples, Subset):
        return examples, rows
    learned = examples.take(rows)
    both = (learned, dataset.copies(learned))
    joined = Examples(
        np.concatenate([part.inputs for part in both]),
        np.concatenate([part.targets for part in both]),
        None if learned.weights is None else np.r_[learned.weights, both[1].weights],
    )
    return joined, np.arange(len(joined))


def hinted(examples: Examples, parts: tuple[str, ...]) -> Steps[Examples]:
    """The examples, each with a hint for each of the parts: whether it has that part."""
    pictures = examples.inputs
    if getattr(pictures, "shape", ())[1:] != (SIDE, SIDE, 1) or pictures.dtype != np.uint8:
        raise GlassnetError(f"Parts are found only in grey pictures of {SIDE} by {SIDE} pixels.")
    hints = np.empty((len(pictures), len(parts)), np.float32)
    for at in range(0, len(pictures), _HINTED):
        found = find_parts(pictures[at : at + _HINTED, ..., 0])
        hints[at : at + _HINTED] = np.stack([found[part] for part in parts], 1)
        yield
    return replace(examples, hints=hints)


def activation_ranges(network: Network, inputs: Array | Ragged) -> Ranges:
    """The extremes of the input and of each layer's output, over a sample of the examples."""
    return finished(ranges_in_steps(network, inputs))


def ranges_in_steps(network: Network, inputs: Array | Ragged) -> Steps[Ranges]:
    rows = np.random.default_rng(0).choice(len(inputs), min(len(inputs), _RANGE_EXAMPLES), False)
    if isinstance(inputs, Ragged):
        batches = [inputs[row][None, None] for row in rows[:_RANGE_STRIPS]]
    else:
        if inputs.ndim == 2:  # a table's outliers are too rare to leave to the sample
            rows = np.r_[rows, inputs.min(axis=1).argmin(), inputs.max(axis=1).argmax()]
        count = slice_rows(network, NUMPY_FORWARD)
        parts = (inputs[rows[start : start + count]] for start in range(0, len(rows), count))
        batches = [batch for part in parts for batch in network.batches(part)]
    extremes = []
    for passed in map(network.forward, batches):
        extremes.append([(x.min(), x.max()) for x in (passed[0].x, *(step.a for step in passed))])
        yield
    lows, highs = np.min(extremes, axis=0)[:, 0], np.max(extremes, axis=0)[:, 1]
    if not isinstance(inputs, Ragged) and inputs.ndim == 2:
        # An exact extreme would give back the cell that it came from, such as the top salary.
        steps = 2 ** np.floor(np.log2(np.maximum(highs - lows, 1e-6) / 32))
        lows, highs = np.floor(lows / steps) * steps, np.ceil(highs / steps) * steps
    return tuple(zip(lows.tolist(), highs.tolist(), strict=True))
