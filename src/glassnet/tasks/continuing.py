"""Going on from a trained model, on the same data or on new."""

import math
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset, Decision, Subset
from glassnet.data.encoder import Encoder
from glassnet.data.recoding import answers_alike, class_places, inputs_for, targets_for, widened
from glassnet.data.tables.cells.spelling import name_key
from glassnet.data.tables.roles.inference import SET_ASIDE
from glassnet.data.targets.answers import FEWEST
from glassnet.data.targets.decoders import ClassDecoder, Decoder, NumberDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds import TABLE_SUFFIXES
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.model.sketch import are_exact, learned_among
from glassnet.nn import Array, Examples, Network
from glassnet.nn.examples import wanted_outputs
from glassnet.notes import Option
from glassnet.tasks.recipes.choices import Choices
from glassnet.training.trainer import Trainer
from glassnet.wording import listed, quoted

_MOST_EXAMPLES, _MOST_FEATURES = 1_000, 2_048  # for the least squares
_LOG_ODDS = 6  # by which the right class should lead
_RIDGE = 1.0
_FEW_PICTURES = 5_000
_FARTHEST = 4  # spreads. Amounts that reach further than this from the model's need a new scaling

_RETRACED = (
    "The model has learned these examples, or many of them. For a fair score, each fold learns"
    " from nothing by the model's recipe, and then goes on."
)
_ONLY_NEW = "The model has learned some of these examples, so only the others count in the score."
_KNOWN_TEST = "The model has already learned many of the test examples, so there is no fair score."
_MAY_BE_KNOWN = "If the model has already learned some of these examples, the score is too high."


def continuing_trainer(
    model: Model, dataset: Dataset, choices: Choices, base: Recipe | None
) -> Trainer:
    if not isinstance(model, Model):
        raise GlassnetError(Option("start"), " takes a model, such as glassnet.load('digits').")
    for name in ("preset", "layers", "activation"):
        if getattr(choices, name) is not None:
            raise GlassnetError(
                Option("start"), " keeps the model's layers. Leave out ", Option(name), "."
            )
    kind = dataset.encoder.entry
    dataset = kind.part("recode")(dataset, model) if kind.recode else encoded_for(model, dataset)
    if base is None:
        base = _recipe(model, dataset, dataset.encoder.entry.part("recipe")(dataset, Choices()))
    elif base.layers == Recipe.layers:  # the recipe names no layers of its own
        loss = base.loss or _kept_loss(model, dataset)
        base = replace(base, layers=model.recipe.layers, loss=loss)
    recipe = choices.apply(base, kind)
    if kind.recode:  # which has said how fair the test is
        trainer = Trainer(replace(dataset, start=_network(model, dataset, recipe)), recipe)
    else:
        trainer = Trainer(started_from(model, dataset, recipe), recipe)
    trainer.sketches = model.sketches
    return trainer


def _recipe(model: Model, dataset: Dataset, usual: Recipe) -> Recipe:
    """`usual` is the recipe that this data would get if it were learned from nothing."""
    is_same_task = answers_alike(dataset.decoder, model.decoder)
    if is_same_task and model.history and dataset.built_in and dataset.built_in == model.built_in:
        usual = model.recipe
    elif dataset.encoder.takes_pixels and len(dataset.train) <= _FEW_PICTURES:
        usual = _few_pictures(dataset, usual)
    # The model has come a long way, and steps of the full size would undo that.
    rate = usual.learning_rate / (1 if usual.tolerance else 3)
    kept = replace(usual, layers=model.recipe.layers, weight_bits=model.recipe.weight_bits)
    return replace(
        kept, loss=_kept_loss(model, dataset), learning_rate=rate, restarts=0, tune=False
    )


def _kept_loss(model: Model, dataset: Dataset) -> str | None:
    """The loss decides the last layer's activation, so it stays for as long as that layer does."""
    return model.recipe.loss if answers_alike(dataset.decoder, model.decoder) else None


def _few_pictures(dataset: Dataset, usual: Recipe) -> Recipe:
    handwriting = Augmentation(shift=1.5, rotation=15, scale=0.15, shear=0.2, elastic=2, stroke=0.5)
    return Recipe(
        learning_rate=0.006,
        schedule="one-cycle",
        batch_size=16,
        epochs=min(30, max(5, math.ceil(2_500 / len(dataset.train)))),
        label_smoothing=0.05,
        augmentation=handwriting if dataset.encoder.is_drawable else usual.augmentation,
    )


def encoded_for(model: Model, dataset: Dataset) -> Dataset:
    """The dataset as the model's encoder sees it, with the model's decoder if that fits."""
    if model.encoder.takes_pixels:
        dataset = dataset.without_base()
    keeps_decoder, notes = _fits(model.decoder, dataset), list(dataset.notes)
    encoder = model.encoder if keeps_decoder else model.encoder.for_new_answers(dataset.encoder)
    once = cache(lambda raw: cache(raw))  # the folds share their raw examples

    def recode(subset: Examples) -> Examples:
        assert isinstance(subset, Subset)
        inputs, found = inputs_for(encoder, replace(subset, raw=subset.raw and once(subset.raw)))
        notes.extend(note for note in found if note not in notes)
        targets = targets_for(model.decoder, subset) if keeps_decoder else subset.targets
        return replace(subset, inputs=inputs, targets=targets)

    def recoded(data: Dataset) -> Dataset:
        train = recode(data.train)
        return replace(
            data,
            encoder=encoder,
            decoder=widened(model.decoder, train.targets) if keeps_decoder else data.decoder,
            train=train,
            test=data.test and recode(data.test),
            folds=tuple(map(recoded, data.folds)),
            refit=None,
        )

    columns = tuple(_as_the_model_uses(column, encoder) for column in dataset.columns)
    same = [*zip(columns, dataset.columns, strict=True)]
    if any(new is not old for new, old in same):  # so the model's columns were found by name
        columns = tuple(_set_aside(new) if new is old else new for new, old in same)
    result = replace(recoded(dataset), columns=columns)
    if not keeps_decoder:
        was, now = (listed(d.output_names(), 12) for d in (model.decoder, dataset.decoder))
        change = "far other amounts" if was == now else f"{was}, and the data has {now}"
        notes.append(f"The model answered {change}. So it gets a new last layer.")
    return replace(result, notes=tuple(notes))


def reading_options(model: Model, source: str, options: dict[str, Any]) -> dict[str, Any]:
    """A user's options for the data, less what the model decides, and with its target."""
    for name in ("size", "colour"):
        if options.get(name) is not None:
            raise GlassnetError(
                Option("start"), " keeps the model's encoder. Leave out ", Option(name), "."
            )
    is_table = Path(source).suffix.lower() in TABLE_SUFFIXES
    target = getattr(model.encoder, "target", "")
    if not is_table or options.get("target") or target not in model.encoder.expected_names:
        return options
    names = model.decoder.output_names() if model.decoder.kind == "numbers" else [target]
    return options | {"target": ",".join(names)}


def _as_the_model_uses(column: Decision, encoder: Encoder) -> Decision:
    taken = {name_key(field.name): field for field in encoder.fields}
    field = taken.get(name_key(column.name))
    if field and (column.role == "target" or column.detail == "as you asked"):
        fate = "the target" if column.role == "target" else "left out"
        raise GlassnetError(f"The model takes {quoted(column.name)} in, so that cannot be {fate}.")
    if field:
        return Decision(column.name, field.kind, "as the model learned it")
    return column


def _set_aside(column: Decision) -> Decision:
    is_input = column.role not in ("target", SET_ASIDE)
    return Decision(column.name, SET_ASIDE, "the model does not take it") if is_input else column


def started_from(model: Model, dataset: Dataset, recipe: Recipe) -> Dataset:
    """An encoded dataset, with the weights that it and each of its folds start from."""
    tests = [part.test for part in dataset.folds or [dataset] if part.test]
    inputs = [test.inputs for test in tests if isinstance(test.inputs, np.ndarray)]
    share, new = learned_among(model.sketches, np.concatenate(inputs or [np.zeros(0)]))
    if not share and dataset.folds and not are_exact(model.sketches):  # in the file's own order
        share, new = learned_among(model.sketches, dataset.train.inputs).share, new[:0]
    is_same = model.learned is not None and model.learned == dataset.digest
    notes, must_retrace = dataset.notes, is_same or (share and len(new) < FEWEST * len(tests))
    if must_retrace and tests:
        notes += (_RETRACED if dataset.folds else _KNOWN_TEST,)
        dataset = replace(dataset, test=None)
    elif share:
        dataset, notes = _tested_on(dataset, new), (*notes, _ONLY_NEW)
    elif not is_same and tests and not (model.built_in or dataset.built_in):
        notes += (_MAY_BE_KNOWN,)
    folds = []
    for fold in dataset.folds:
        first = Trainer(replace(fold, test=None), model.recipe).finish() if must_retrace else model
        folds.append(replace(fold, start=_network(first, fold, recipe)))
    start = _network(model, dataset, recipe)
    return replace(dataset, folds=tuple(folds), start=start, notes=notes)


def _tested_on(dataset: Dataset, rows: Array) -> Dataset:
    """With only these of its test examples, which are counted through all its folds."""
    parts = []
    for part in dataset.folds or [dataset]:
        assert part.test
        own, rows = rows[rows < len(part.test)], rows[rows >= len(part.test)] - len(part.test)
        parts += [replace(part, test=part.test.take(own))] if own.size else []
    return replace(dataset, folds=tuple(parts)) if dataset.folds else parts[0]


def _fits(decoder: Decoder, dataset: Dataset) -> bool:
    """Whether the data has just the answers that the model gives."""
    new = dataset.decoder
    if isinstance(decoder, ClassDecoder) and isinstance(new, ClassDecoder):
        return sorted(class_places([*new.names], decoder)) == [*range(decoder.size)]
    for old, now in zip(decoder.quantities, new.quantities, strict=False):
        is_renamed = now.name not in decoder.output_names() and not _are_nameless(old, now)
        reach = max(abs(now.centre - old.centre), now.scale) / old.scale
        if is_renamed or (old.name == now.name and reach > _FARTHEST):
            return False
    try:
        for subset in filter(None, (dataset.train, dataset.test)):
            assert isinstance(subset, Subset)
            targets_for(decoder, subset)
    except GlassnetError:
        return False
    return True


def _are_nameless(*quantities: NumberDecoder) -> bool:
    return any(re.fullmatch(r"value|y\d+", each.name) for each in quantities)


def _network(model: Model, dataset: Dataset, recipe: Recipe) -> Network:
    old = model.network
    new = recipe.untrained(dataset.encoder.shape, dataset.decoder, recipe.seed)
    shapes = [[net.weights[i].shape for i in net.weighted[:-1]] for net in (old, new)]
    if shapes[0] != shapes[1] or old.weights[-1].shape[:-1] != new.weights[-1].shape[:-1]:
        raise GlassnetError(f"The recipe makes the network {new}, but the model has {old}.")
    pairs = list(zip(old.weighted, new.weighted, strict=True))
    for source, place in pairs if answers_alike(dataset.decoder, model.decoder) else pairs[:-1]:
        new.weights[place] = old.weights[source].astype(np.float32)
        new.biases[place] = old.biases[source].astype(np.float32)
    if answers_alike(dataset.decoder, model.decoder) and dataset.decoder.quantities:
        new.layers = (*new.layers[:-1], old.layers[-1])  # an imported one may have an activation
    if not answers_alike(dataset.decoder, model.decoder) and dataset.decoder.kind in (
        "class",
        "number",
        "numbers",
    ):
        _fit_last_layer(new, dataset.train)
    return new


def _fit_last_layer(network: Network, examples: Examples) -> None:
    """Start it by least squares. The errors of a random one would wreck the layers before it."""
    rows = np.random.default_rng(0).permutation(len(examples))[:_MOST_EXAMPLES]
    if len(network.weights[-1]) > _MOST_FEATURES:
        return
    batches = network.batches(examples.inputs[rows])
    x = np.concatenate([network.forward(batch)[-1].x for batch in batches]).astype(np.float64)
    y = wanted_outputs(examples.targets[rows], len(network.biases[-1]))
    y = y * (_LOG_ODDS if examples.targets.ndim == 1 else 1)
    centred = x - x.mean(axis=0)
    products = centred.T @ centred
    ridge = _RIDGE * products.diagonal().mean() + 1e-9
    weights = np.linalg.solve(products + ridge * np.eye(len(products)), centred.T @ y)
    network.weights[-1][:], network.biases[-1][:] = weights, -x.mean(axis=0) @ weights
