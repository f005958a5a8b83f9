"""From photos' features to a dataset with an honest split, and the recipe that learns it."""

import math
from dataclasses import replace
from functools import reduce

import numpy as np

from glassnet.data.dataset import Dataset, Split, SplitKind, Subset
from glassnet.data.frozen import Tensor
from glassnet.data.splitting.duplicates import count_repeats
from glassnet.data.targets.answers import Targets
from glassnet.kinds.photos.base import Base
from glassnet.kinds.photos.encoder import PhotoEncoder
from glassnet.kinds.pictures.arrays import asked_plan
from glassnet.kinds.pictures.gathering import Pictures
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Examples
from glassnet.nn.layers import convolution
from glassnet.tasks.recipes.choices import Choices
from glassnet.training.splits import Plan
from glassnet.wording import listed

_MARGIN = 8  # a closer look leaves out an eighth at each edge
_NEAR_COPY = 2.0  # apart, in features. Frames of a burst are nearer, and separate photos further
_COMPARED_AT_ONCE = 500
_BATCH_SIZE, _FEWEST_UPDATES = 16, 600


def looks_at(base: Base, picture: Array, closer: bool) -> Array:
    """The features of a picture and, if wanted, of its middle, which is learned as one more."""
    pixels, edge = base.pixels(picture), base.side // _MARGIN
    more = [base.pixels(pixels[edge:-edge, edge:-edge])] if closer else []
    return base.features(np.stack([pixels, *more]))


def photos_dataset(
    base: Base, photos: Pictures, seed: int = 0, split: SplitKind | None = None
) -> Dataset:
    """The values of the `photos` are what `looks_at` gives."""
    looks, answers = photos.values, photos.answers
    takes = np.array([burst or f"/{row}" for row, burst in enumerate(photos.bursts)])

    def seen(rows: Array, centre: Array, view: int = 0) -> Array:
        features = np.array([looks[row][view] for row in rows], np.float32)
        features -= centre
        return features

    def build(train: Array, test: Array | None) -> Dataset:
        centre = reduce(np.add, (looks[row][0] for row in train)) / len(train)
        encoder = PhotoEncoder(base=base, centre=Tensor(centre))
        found = answers.dataset(encoder, lambda rows: seen(rows, centre), train, test)
        return replace(found, copies=closer_looks if max(map(len, looks)) > 1 else None)

    def closer_looks(learned: Subset) -> Examples:
        encoder, rows = learned.encoder, learned.rows
        if not isinstance(encoder, PhotoEncoder) or encoder.base != base or rows is None:
            return learned.take(np.arange(0))  # a model that goes on may see photos otherwise
        inputs = seen(rows, encoder.centre.array, -1)
        return Examples(inputs, learned.targets, learned.weights)

    def plan(rows: Array) -> Plan | Split:
        return asked_plan(rows, split) or _plan(answers, rows, groups[rows])

    groups = np.empty(len(looks), np.intp)
    for label in np.unique(answers.values):
        rows = np.flatnonzero(answers.values == label)
        groups[rows] = rows[_bursts(seen(rows, looks[rows[0]][0]), takes[rows])]
    return photos.split(build, groups, plan, seed)


def _plan(answers: Targets, rows: Array, groups: Array) -> Plan | Split:
    """Cross-validation, or no score at all if that would flatter it."""
    labels, classes = answers.values, answers.classes
    counts = np.bincount(labels[np.unique(groups)], minlength=len(classes))
    # A lone photo is no burst, only a rare class, as long as another class can be scored.
    is_rare = (np.bincount(labels[rows], minlength=len(classes)) == 1) & (counts.max() > 1)
    if single := [str(classes[label]) for label in np.flatnonzero((counts == 1) & ~is_rare)]:
        reason = (
            f"There is no honest score yet: all the photos of {listed(single)} are one burst, or"
            " near copies. Take another burst from a new angle, or in a new place."
        )
        return Split("group", reason)
    if not count_repeats(groups):
        return Plan(Split("random", "Split at random: no photo is a near copy of another."))
    reason = "The photos of a burst are near copies, so each burst is tested only as a whole."
    return Plan(Split("group", reason), groups)


def _bursts(x: Array, takes: Array) -> Array:
    """For each photo of a class, the first of its burst: a take, or takes joined by near copies."""
    _, firsts, members = np.unique(takes, return_index=True, return_inverse=True)
    squares, linked = np.vecdot(x, x), firsts[members]
    for end in range(_COMPARED_AT_ONCE, len(x) + _COMPARED_AT_ONCE, _COMPARED_AT_ONCE):
        block = slice(end - _COMPARED_AT_ONCE, end)
        products = convolution.matmul(x[:end], x[block].T).T  # a browser's own `@` is slow
        for near in squares[block, None] + squares[:end] - 2 * products < _NEAR_COPY**2:
            if np.ptp(joined := linked[:end][near]):
                linked[np.isin(linked, joined)] = joined.min()
    return linked


def photo_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    """The base has done the hard part, so one layer is enough."""
    examples = len(dataset.train) * (2 if dataset.copies else 1)
    return Recipe(
        layers=(),
        optimizer="sgd",
        momentum=0.9,
        learning_rate=0.2,
        batch_size=_BATCH_SIZE,
        epochs=max(math.ceil(_FEWEST_UPDATES * _BATCH_SIZE / examples), 5),
        label_smoothing=0.15,
        class_weights="balanced",  # holding the button for longer should not favour a class
    )
