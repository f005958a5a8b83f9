"""Going on from a trained model, on the same data or on new."""

from dataclasses import replace
from functools import cache

import numpy as np

from glassnet.data.codecs import Decoder
from glassnet.data.dataset import Dataset, Part
from glassnet.data.decoders import ClassDecoder
from glassnet.data.recoding import class_places, inputs_for, targets_for
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Examples, Network
from glassnet.nn.examples import wanted_outputs
from glassnet.training.trainer import Trainer
from glassnet.wording import listed

_MOST_EXAMPLES, _MOST_FEATURES = 1_000, 2_048  # for the least squares
_LOG_ODDS = 6  # by which the right class should lead
_RIDGE = 1.0

_RETRACED = (
    "The model has learned these very examples. For a fair score, each fold learns from nothing"
    " by the model's recipe, and then goes on."
)
_MAY_BE_KNOWN = "If the model has already learned some of these examples, the score is too high."


def encoded_for(model: Model, dataset: Dataset) -> Dataset:
    """The dataset as the model's encoder sees it, with the model's decoder if that fits."""
    keeps_decoder, notes = _fits(model.decoder, dataset), list(dataset.notes)
    encoder = model.encoder
    if encoder.kind == "pixels" and encoder.style == "digit" and not keeps_decoder:
        # Beside a digit, a dot is dirt. In an i or a division sign it is meant.
        encoder = encoder.model_copy(update={"style": "drawing"})
    if encoder.kind == "recording" and dataset.encoder.kind == "recording" and not keeps_decoder:
        encoder = encoder.model_copy(update={"gestures": dataset.encoder.gestures})
    once = cache(lambda raw: cache(raw))  # the folds share their raw examples

    def recode(part: Examples) -> Examples:
        assert isinstance(part, Part)
        inputs, found = inputs_for(encoder, replace(part, raw=part.raw and once(part.raw)))
        notes.extend(note for note in found if note not in notes)
        targets = targets_for(model.decoder, part) if keeps_decoder else part.targets
        return replace(part, inputs=inputs, targets=targets)

    def recoded(data: Dataset) -> Dataset:
        return replace(
            data,
            encoder=encoder,
            decoder=model.decoder if keeps_decoder else data.decoder,
            train=recode(data.train),
            test=data.test and recode(data.test),
            folds=tuple(map(recoded, data.folds)),
        )

    result = recoded(dataset)
    if not keeps_decoder:
        was, now = (listed(d.output_names(), 12) for d in (model.decoder, dataset.decoder))
        notes.append(f"The model answered {was}. It gets a new last layer, for {now}.")
    return replace(result, notes=tuple(notes))


def started_from(model: Model, dataset: Dataset, recipe: Recipe) -> Dataset:
    """An encoded dataset, with the weights that it and each of its folds start from."""
    is_known = model.learned is not None and model.learned == dataset.digest
    folds = []
    for fold in dataset.folds:
        # The model has seen every fold's test rows, so each fold retraces its steps without them.
        first = Trainer(replace(fold, test=None), model.recipe).finish() if is_known else model
        folds.append(replace(fold, start=_network(first, fold, recipe)))
    notes = dataset.notes
    if is_known:
        notes += (_RETRACED,)
    elif not (model.built_in or dataset.built_in) and (folds or dataset.test):
        notes += (_MAY_BE_KNOWN,)
    start = _network(model, dataset, recipe)
    return replace(dataset, folds=tuple(folds), start=start, notes=notes)


def _fits(decoder: Decoder, dataset: Dataset) -> bool:
    """Whether the data has just the answers that the model gives."""
    new = dataset.decoder
    if isinstance(decoder, ClassDecoder) and isinstance(new, ClassDecoder):
        return sorted(class_places([*new.names], decoder)) == [*range(decoder.size)]
    try:
        for part in filter(None, (dataset.train, dataset.test)):
            assert isinstance(part, Part)
            targets_for(decoder, part)
    except GlassnetError:
        return False
    return True


def _network(model: Model, dataset: Dataset, recipe: Recipe) -> Network:
    old = model.network
    new = recipe.untrained(dataset.encoder.shape, dataset.decoder, recipe.seed)
    shapes = [[net.weights[i].shape for i in net.weighted[:-1]] for net in (old, new)]
    if shapes[0] != shapes[1] or old.weights[-1].shape[:-1] != new.weights[-1].shape[:-1]:
        raise GlassnetError(f"The recipe makes the network {new}, but the model has {old}.")
    pairs = list(zip(old.weighted, new.weighted, strict=True))
    for source, place in pairs if dataset.decoder == model.decoder else pairs[:-1]:
        new.weights[place] = old.weights[source].astype(np.float32)
        new.biases[place] = old.biases[source].astype(np.float32)
    if dataset.decoder == model.decoder and dataset.decoder.quantities:
        new.layers = (*new.layers[:-1], old.layers[-1])  # an imported one may have an activation
    if dataset.decoder != model.decoder and isinstance(dataset.decoder, ClassDecoder):
        _fit_last_layer(new, dataset.train)
    return new


def _fit_last_layer(network: Network, examples: Examples) -> None:
    """Start it by least squares. The errors of a random one would wreck the layers before it."""
    rows = np.random.default_rng(0).permutation(len(examples))[:_MOST_EXAMPLES]
    if len(network.weights[-1]) > _MOST_FEATURES:
        return
    batches = network.batches(examples.inputs[rows])
    x = np.concatenate([network.forward(batch)[-1].x for batch in batches]).astype(np.float64)
    y = _LOG_ODDS * wanted_outputs(examples.targets[rows], len(network.biases[-1]))
    centred = x - x.mean(axis=0)
    products = centred.T @ centred
    ridge = _RIDGE * products.diagonal().mean() + 1e-9
    weights = np.linalg.solve(products + ridge * np.eye(len(products)), centred.T @ y)
    network.weights[-1][:], network.biases[-1][:] = weights, -x.mean(axis=0) @ weights
