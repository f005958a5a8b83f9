"""Untrained models of every kind, with raw inputs for them."""

from dataclasses import replace

import numpy as np

from glassnet.data.columns import CategoryColumn, NumberColumn
from glassnet.data.hashing import Hashing
from glassnet.data.tables.cells.gaps import without
from glassnet.data.tables.values import Labels, Numbers
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.export.quantise import quantise
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.kinds.tables.fitting import fit_columns
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Add, AvgPool, Conv, Dense, Dropout, Flatten, MaxPool, Network
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from glassnet.nn.quantised import quantise_weights
from glassnet.training.preparation import activation_ranges

AWKWARD_NAMES = (
    'say "hi"',
    "*/ int oops; /*",
    "two\nlines",
    "=1+1",
    "ends in \\",
    "??/",
    "é1 猫",
    "%s CALL {name} $x^$",
)
THREE_CLASSES = ClassDecoder(names=("a", "b", "c"))
ROWS = 24


def model_of(encoder, layers, decoder, raw, seed=0):
    network = Network.random(encoder.shape, layers, seed)
    rng = np.random.default_rng(seed)
    for biases in network.biases:
        biases += rng.normal(0, 0.3, biases.shape)
    ranges = activation_ranges(network, encoder.encode(raw))
    return Model(encoder, network, decoder, Recipe(), ranges=ranges)


def picture_case(shape, layers, decoder=THREE_CLASSES):
    encoder = PixelsEncoder(height=shape[0], width=shape[1], channels=(*shape, 1)[2])
    raw = np.random.default_rng(1).integers(0, 256, (ROWS, *shape), np.uint8)
    return model_of(encoder, layers, decoder, raw), raw


def table_case(columns, layers, decoder):
    rng, raw = np.random.default_rng(2), {}
    for column in columns:
        if isinstance(column, NumberColumn):
            values = rng.normal(column.centre, column.scale, ROWS)
            values[rng.integers(ROWS)] = np.nan
            raw[column.name] = values if column.centre > 1e6 else np.float32(values).astype(float)
        else:
            cells = [*column.categories, "", "never met", column.categories[0][:-1]]
            cells.append(" " + column.categories[0].upper().replace(" ", " \t ") + ". ")
            raw[column.name] = [cells[row % len(cells)] for row in range(ROWS)]
    return model_of(TableEncoder(columns=columns), layers, decoder, raw), raw


def switches_case():
    encoder = NumbersEncoder(names=tuple("wxyz"), centre=0.5, scale=0.5, switches=True)
    raw = np.random.default_rng(3).integers(0, 2, (ROWS, 4))
    layers = [Dense(6, "tanh"), Dense(5, "linear"), Dense(3, "sigmoid")]
    return model_of(encoder, layers, BitsDecoder(names=tuple("abc")), raw), raw


def number(name, centre=5.0, scale=2.0):
    return NumberColumn(name=name, fill=centre + scale / 3, centre=centre, scale=scale)


def outliers_case():
    layers = [Dense(6), Dense(5, "tanh"), Dense(3, "softmax")]
    model, raw = table_case((number("a"), number("b")), layers, THREE_CLASSES)
    raw["a"][0] = 100
    return model_of(model.encoder, layers, THREE_CLASSES, raw), raw


def learned_case():
    """With every kind of curve: skew, steps, gaps, a code for none, and a date with its hour."""
    rng, count = np.random.default_rng(4), 400
    days = rng.integers(-4_000, 40_000, count) / 16
    raw = {
        "pay": np.float32(np.exp(3 * rng.normal(size=count))).astype(float),
        "age": np.where(rng.random(count) < 0.1, -999, rng.integers(18, 80, count)).astype(float),
        "town": rng.choice(["Évry", "Straße", "07", "l'Île"], count),
        "when": days,
    }
    cells = {name: Numbers(raw[name]) for name in ("pay", "age")}
    cells["age"] = without(cells["age"], -999)
    names, codes = np.unique(raw["town"], return_inverse=True)
    cells |= {"town": Labels(codes, tuple(names.tolist())), "when": Numbers(days, "date")}
    answers = Targets((raw["age"] % 30 > 15) + rng.normal(0, 0.1, count))
    columns = fit_columns(cells, answers, np.arange(count))
    assert len(columns[0].curves[0].xs) > 2 and columns[1].width > 3 and columns[3].width > 20
    raw = {name: values[:ROWS].copy() for name, values in raw.items()}
    raw["pay"][:3], raw["age"][:2] = (np.nan, 2.0**40, -5), (-999, 200)
    raw["town"] = [
        *raw["town"][8:],
        "évry",
        "E\u0301VRY",
        "STRASSE",
        "7.0",
        "007",
        "L\u2019île",
        "evry",
        "70",
    ]
    decoder = NumberDecoder(centre=3, scale=2, limits=(2, 4.5))
    return model_of(
        TableEncoder(columns=columns), [Dense(6), Dense(1, "linear")], decoder, raw
    ), raw


PEOPLE = ("Ngozi Okafor", "Seán O'Neil-Groß", "Li", "王伟", "Ольга", "a.b+c@x.org")


def hashed_column(name="who", texts=PEOPLE):
    hashing = Hashing.for_texts(texts)
    return CategoryColumn(name=name, categories=[*map(hashing.pseudonym, texts)], hashing=hashing)


def hashed_case():
    columns = (hashed_column(), CategoryColumn(name="town", categories=("Oslo", "Bern")))
    model, raw = table_case(columns, [Dense(6), Dense(3, "softmax")], THREE_CLASSES)
    others = [" NGOZI  okafor.", "Sea\u0301n O\u2019Neil\u2013Groß", "ОЛЬГА", "王", "Lil", "é" * 70]
    raw["who"][-12:] = [*PEOPLE, *others]
    assert model.encoder.encode(raw)[-12:, :6].sum(axis=1).tolist() == [1] * 9 + [0] * 3
    return model, raw


def hashed_ratings_case():
    column = hashed_column(texts=("AA", "AA-", "A.A", "Hoa", "Hòa", "-"))
    model, raw = table_case((column,), [Dense(6), Dense(3, "softmax")], THREE_CLASSES)
    raw["who"][-7:] = ["aa", "AA-", "AA\u2212", "A.A", "hoa", "HÒA", "-"]
    return model, raw


def four_bits_case():
    layers = [Conv(3, 3), MaxPool(), Conv(5, 2, padding="same"), Flatten(), Dense(3, "softmax")]
    model, raw = picture_case((9, 8), layers)
    for i in model.network.weighted:
        model.network.weights[i] = quantise_weights(model.network.weights[i], 4).restored()
    return replace(model, recipe=Recipe(weight_bits=4)), raw


def residual_case(seed):
    """Shortcuts that nest, cross and start at the input, among both kinds of pooling."""
    rng = np.random.default_rng(seed)
    start = (*rng.integers(5, 10, 2).tolist(), int(rng.choice([1, 3]))) if seed % 3 else (3,)
    layers, shapes, flatten_at = [], [start], rng.integers(3, 12)
    for place in range(13):
        shape, activation = shapes[-1], str(rng.choice([*HIDDEN_ACTIVATIONS, "linear"]))
        size = shape[-1] if shape[-1] < 30 and rng.random() < 0.7 else int(rng.integers(2, 5))
        backs = [
            back
            for back in range(1, len(layers) + 1)
            if shapes[-1 - back] == shape and set(layers[-back:]) != {Dropout(0.1)}
        ]
        if len(shape) == 3 and place >= flatten_at:
            layer = Flatten()
        elif backs and rng.random() < 0.5:
            layer = Add(int(rng.choice(backs)), activation)
        elif rng.random() < 0.1:
            layer = Dropout(0.1)
        elif len(shape) == 1:
            layer = Dense(size, activation)
        elif rng.random() < 0.35:
            tile = np.minimum(rng.integers(1, 4, 2), shape[:2])
            layer = rng.choice([MaxPool, AvgPool])(tuple(tile.tolist()))
        else:
            layer = Conv(size, int(rng.integers(1, 4)), activation, padding="same")
        layers.append(layer)
        shapes.append(layer.output_shape(shape))
    layers.append(Dense(3, "softmax"))
    if len(start) == 1:
        model, raw = table_case(tuple(map(number, "abc")), layers, THREE_CLASSES)
    else:
        model, raw = picture_case(start if start[2] > 1 else start[:2], layers)
    return replace(model, recipe=Recipe(weight_bits=4 if seed % 4 == 1 else None)), raw


def resnet_case():
    """Two blocks as ResNet has them, and an average over the whole picture."""
    block = [Conv(4, padding="same"), Conv(4, 3, "linear", padding="same"), Add(2, "relu")]
    layers = [Conv(4), *block, MaxPool(), *block, AvgPool((5, 4)), Flatten(), Dense(3, "softmax")]
    return picture_case((12, 11, 3), layers)


CASES = {
    "resnet": resnet_case,
    "dense shortcuts": lambda: table_case(
        (number("a"), number("b"), number("c")),
        [
            *(Dense(5, "tanh"), Dropout(0.1), Dense(3, "linear"), Add(3), Dense(3), Add(1, "gelu")),
            Dense(3, "softmax"),
        ],
        THREE_CLASSES,
    ),
    "dense digits": lambda: picture_case(
        (9, 8),
        [Flatten(), Dense(7, "sigmoid"), Dropout(0.5), Dense(6, "sigmoid"), Dense(10, "softmax")],
        ClassDecoder(names=tuple(range(10))),
    ),
    "no hidden layer": lambda: picture_case((4, 5, 3), [Flatten(), Dense(3, "sigmoid")]),
    "conv": lambda: picture_case(
        (15, 13),
        [
            *(Conv(4, 5, padding=2), Dropout(0.2), MaxPool(), Conv(5, 3, "tanh"), MaxPool((2, 1))),
            *(Flatten(), Dense(8), Dense(3, "softmax")),
        ],
    ),
    "four bits": four_bits_case,
    "odd conv": lambda: picture_case(
        (22, 25, 3),
        [
            MaxPool((1, 2)),
            Conv(3, (2, 4), "tanh", padding="same", dilation=(3, 1)),
            Conv(4, (3, 2), "linear", stride=(2, 1), padding=(1, 2), dilation=(1, 2)),
            *(MaxPool(2), MaxPool((2, 3)), Flatten(), Dense(3, "softmax")),
        ],
    ),
    **{
        name: lambda name=name: picture_case(
            (9, 9),
            [
                Conv(3, 2, name),
                MaxPool(),
                MaxPool(),
                Flatten(),
                Dense(5, name),
                Dense(3, "softmax"),
            ],
        )
        for name in HIDDEN_ACTIVATIONS
    },
    "switches": switches_case,
    "numbers to number": lambda: table_case(
        (number("year", 2008.03, 0.81), number("mass", 4200.0, 800.0)),
        [Dense(6), Dense(1, "linear")],
        NumberDecoder(name="*/ price\n", centre=23.5, scale=7.8),
    ),
    "timestamps": lambda: table_case(
        (number("seconds", 1.7e9 + 0.3, 12.0), number("size")),
        [Dense(6), Dense(1, "linear")],
        NumberDecoder(centre=1.7e9, scale=5.0),
    ),
    "several numbers": lambda: table_case(
        (number("a"), number("b")),
        [Dense(6), Dense(3, "linear")],
        NumbersDecoder(
            parts=[
                NumberDecoder(name=name, centre=10.0 * i, scale=i + 0.5)
                for i, name in enumerate(AWKWARD_NAMES[:3])
            ]
        ),
    ),
    "outliers": outliers_case,
    "learned curves": learned_case,
    "hashed names": hashed_case,
    "hashed ratings": hashed_ratings_case,
    "categories alone": lambda: table_case(
        (CategoryColumn(name="probabilities", categories=("New York", "York")),),
        [Dense(2, "softmax")],
        ClassDecoder(names=(False, True)),
    ),
    "codes in both cases": lambda: table_case(
        (
            CategoryColumn(name="genotype", categories=("Aa", "AA", "aa")),
            CategoryColumn(name="nothing recurred", categories=("",)),
        ),
        [Dense(3, "softmax")],
        THREE_CLASSES,
    ),
    "awkward table": lambda: table_case(
        (
            *map(number, AWKWARD_NAMES[:2]),
            CategoryColumn(name=AWKWARD_NAMES[2], categories=AWKWARD_NAMES),
            *map(number, AWKWARD_NAMES[3:]),
            CategoryColumn(name="Gemm", categories=("a.c", "abc", "(", "etc.")),
        ),
        [Dense(12), Dense(len(AWKWARD_NAMES), "softmax")],
        ClassDecoder(names=AWKWARD_NAMES),
    ),
}


def expected(model, raw, int8):
    """Glassnet's own probabilities, or predicted numbers."""
    inputs = model.encoder.encode(raw)
    outputs = quantise(model).predict(inputs) if int8 else model.outputs(inputs)
    is_number = bool(model.decoder.quantities)
    return model.decoder.decode(outputs) if is_number else model.decoder.probabilities(outputs)


def assert_same_answers(found, model, raw, int8):
    """A value halfway between two levels may be rounded either way, and so move a few answers."""
    errors = np.abs(np.reshape(found, (ROWS, -1)) - expected(model, raw, int8)).max(axis=1)
    assert np.quantile(errors, 0.8) < 1e-5 and errors.max() < (0.02 if int8 else 1e-5)
