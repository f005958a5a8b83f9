from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet
from glassnet.errors import GlassnetError
from glassnet.kinds import KINDS
from glassnet.nn import Add, AvgPool, Conv, Dense, Dropout, Embedding, MaxPool
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.layers import read_layers


@pytest.mark.parametrize(
    ("text", "layers"),
    [
        ("None", ()),
        ("16, 8", (Dense(16, "tanh"), Dense(8, "tanh"))),
        ("Conv8,pool,4", (Conv(8), MaxPool(), Dense(4, "relu"))),
        (
            "conv8:5x5:stride2 conv4:1x3:same",
            (Conv(8, 5, stride=2), Conv(4, (1, 3), padding="same")),
        ),
        ("pool:3x2,conv2:stride3", (MaxPool((3, 2)), Conv(2, stride=3))),
        (
            "conv2:same,Add1,avg,avg:7x3",
            (Conv(2, padding="same"), Add(1), AvgPool(), AvgPool((7, 3))),
        ),
    ],
)
def test_layers_as_they_are_written(text, layers):
    assert read_layers(text, "tanh") == layers


@given(st.lists(st.sampled_from(["conv", "pool", "avg", "add", "stride", "same", *":x,0379-²"])))
def test_any_text_gives_layers_or_a_message(parts):
    try:
        assert all(layer.describe() for layer in read_layers("".join(parts), "relu"))
    except GlassnetError as error:
        assert str(error).endswith(".")


def test_a_shortcut_goes_around_the_same_layers_with_and_without_dropout():
    dense, drop = Dense(8), Dropout(0.2)
    recipe = Choices(layers="8,8,8,add2", dropout=0.2).apply(glassnet.Recipe())
    assert recipe.layers == (dense, drop, dense, drop, dense, drop, Add(4), drop)
    assert Choices(dropout=0).apply(recipe).layers == (dense, dense, dense, Add(2))


@pytest.mark.parametrize(
    ("layers", "message"), [("4,add2", "past the input"), ("4,add1", "2 values to 4")]
)
def test_a_shortcut_that_does_not_fit_says_why(layers, message):
    with pytest.raises(GlassnetError, match=message):
        glassnet.train(glassnet.read_data("xor"), layers=layers, dropout=0.1)


def test_other_dense_layers_leave_the_layers_over_pictures_whole():
    recipe = glassnet.Recipe(layers=read_layers("conv1:same,add1,avg,8,8,add1", "relu"))
    assert recipe.with_sizes((5,)).layers == (*recipe.layers[:3], Dense(5))


def test_convolutions_need_pictures():
    with pytest.raises(GlassnetError, match="take pictures"):
        glassnet.train(glassnet.read_data("xor"), layers="conv4,pool")


@pytest.mark.parametrize("engine", ["compiled", "reference"])
def test_weights_of_few_bits_are_learned_and_scored_as_they_are(engine):
    mnist = glassnet.mnist()
    few = replace(
        mnist, train=mnist.train.take(np.arange(1500)), test=mnist.test.take(np.arange(300))
    )
    options = {"layers": "conv6:5x5:stride2,pool", "epochs": 4, "learning_rate": 0.02}
    model = glassnet.train(few, weight_bits=3, engine=engine, **options)
    for i in model.network.weighted:
        rows = model.network.weights[i].reshape(-1, len(model.network.biases[i])).T
        assert max(len(np.unique(row)) for row in rows) <= 7
    assert model.evaluation.score == glassnet.evaluate(model, few.test).score > 0.8


def test_an_option_never_replaces_ones_own_layers_for_a_text():
    recipe = glassnet.Recipe(layers=(Embedding(5, 8), Conv(16, 1)))
    with pytest.raises(GlassnetError, match="layers of your own"):
        Choices(dropout=0.1).apply(recipe, KINDS["text"])
