"""From photos' features to a dataset with an honest split, and the recipe that learns it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Split, SplitKind, Subset
from glassnet.data.frozen import Tensor
from glassnet.data.splitting.duplicates import count_repeats
from glassnet.data.targets.answers import Targets
from glassnet.kinds.photos.base import Base
from glassnet.kinds.photos.encoder import PhotoEncoder
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Examples
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.splitting import AS_ASKED, GIVEN
from glassnet.training.splits import Plan, hold_out
from glassnet.wording import counted, listed

_MARGIN = 8  # a closer look leaves out an eighth at each edge
_NEAR_COPY = 2.0  # apart, in features. Frames of a burst are nearer, and separate photos further
_COMPARED_AT_ONCE = 500
_BATCH_SIZE, _FEWEST_UPDATES = 16, 600


@dataclass(frozen=True, eq=False)
class Photos:
    base: Base
    looks: Array  # for each photo, what `looks_at` gives
    answers: Targets
    takes: Array  # a name for each photo, which those of one burst share
    is_test: Array


def looks_at(base: Base, pixels: Array, closer: bool) -> Array:
    """The features of a picture and, if wanted, of its middle, which is learned as one more."""
    edge = base.side // _MARGIN
    more = [base.pixels(pixels[edge:-edge, edge:-edge])] if closer else []
    return base.features(np.stack([pixels, *more]))


def photos_dataset(photos: Photos, seed: int = 0, split: SplitKind | None = None) -> Dataset:
    """Scored on the test photos, or by cross-validation, or not at all if that would flatter it."""
    answers, is_test = photos.answers, photos.is_test
    build, labels, train = _builder(photos), answers.values, np.flatnonzero(~is_test)
    groups = _bursts(photos.looks[:, 0], labels, photos.takes)
    test = np.flatnonzero(is_test & ~np.isin(groups, groups[train]))
    notes = tuple(answers.notes_on_rare_classes(train))
    if copies := int(is_test.sum()) - len(test):
        notes += (f"Left out {counted(copies, 'test photo')} that training has a near copy of.",)
    groups = groups[train]
    counts = np.bincount(labels[np.unique(groups)], minlength=len(answers.classes))
    # A lone photo is no burst, only a rare class, as long as another class can be scored.
    is_rare = (np.bincount(labels[train], minlength=len(counts)) == 1) & (counts.max() > 1)
    single = [str(answers.classes[label]) for label in np.flatnonzero((counts == 1) & ~is_rare)]
    if test.size:
        dataset = replace(build(train, test), split=GIVEN, groups=groups)
    elif single and split is None:
        reason = (
            f"There is no honest score yet: all the photos of {listed(single)} are one burst, or"
            " near copies. Take another burst from a new angle, or in a new place."
        )
        dataset = replace(build(train, None), split=Split("group", reason), groups=groups)
    else:
        dataset = hold_out(build, train, labels, seed, _plan(groups, split))
    return replace(dataset, notes=notes)


def _plan(groups: Array, split: SplitKind | None) -> Plan:
    if split == "time":
        reason = "Scored on the last fifth of the photos, as you asked."
        return Plan(Split("time", reason), moments=np.arange(len(groups)))
    if split == "random":
        return AS_ASKED
    if not count_repeats(groups):
        return Plan(Split("random", "Split at random: no photo is a near copy of another."))
    reason = "The photos of a burst are near copies, so each burst is tested only as a whole."
    return Plan(Split("group", reason), groups)


def _builder(photos: Photos) -> Builder:
    looks = photos.looks

    def build(train: Array, test: Array | None) -> Dataset:
        encoder = PhotoEncoder(base=photos.base, centre=Tensor(looks[train, 0].mean(axis=0)))
        found = photos.answers.dataset(encoder, lambda r: encoder.centred(looks[r, 0]), train, test)
        return replace(found, copies=closer_looks if looks.shape[1] > 1 else None)

    def closer_looks(learned: Subset) -> Examples:
        assert isinstance(learned.encoder, PhotoEncoder)
        inputs = learned.encoder.centred(looks[learned.rows, 1])
        return Examples(inputs, learned.targets, learned.weights)

    return build


def _bursts(features: Array, labels: Array, takes: Array) -> Array:
    """For each photo, the first of its burst: a take, or takes joined by near copies."""
    groups = np.empty(len(labels), np.intp)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        _, firsts, members = np.unique(takes[rows], return_index=True, return_inverse=True)
        x = features[rows] - features[rows[0]]
        squares, linked = np.vecdot(x, x), rows[firsts][members]
        for start in range(0, len(x), _COMPARED_AT_ONCE):
            block = slice(start, start + _COMPARED_AT_ONCE)
            is_near = squares[block, None] + squares - 2 * x[block] @ x.T < _NEAR_COPY**2
            for near in is_near[is_near.sum(axis=1) > 1]:
                if np.ptp(joined := linked[near]):
                    linked[np.isin(linked, joined)] = joined.min()
        groups[rows] = linked
    return groups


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
