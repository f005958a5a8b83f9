import numpy as np
import pytest

import glassnet
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.nn import Network
from glassnet.tasks.recipes.defaults import recipe_for


def score(x, y, task=None):
    half = len(x) // 2
    dataset = glassnet.from_arrays(x[:half], y[:half], task=task, x_test=x[half:], y_test=y[half:])
    return glassnet.train(dataset).evaluation.score


def test_a_few_clean_rows_are_followed_closely():
    x = np.random.default_rng(0).uniform(-3, 3, (80, 1))
    assert score(x, x[:, 0] ** 2) > 0.97


def test_noise_is_not_learned_by_heart():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 10))
    assert score(x, x[:, 0] + rng.normal(size=600)) > 0.3  # 0.5 is the most that can be had


@pytest.mark.parametrize("side", [1, 3, 8, 28, 64, 256])
def test_pictures_of_any_size_get_a_small_network(side):
    shape = (side, side, 3)
    layers = recipe_for(
        glassnet.from_arrays(np.zeros((4, *shape), np.uint8), [0, 1] * 2)
    ).all_layers(shape, ClassDecoder(names=(0, 1)))
    assert Network.random(shape, layers, 0).parameters < 400_000


@pytest.mark.parametrize(("paper", "activation"), [(255, "leaky-relu"), (0, "relu")])
def test_pictures_on_white_get_neurons_that_cannot_die(paper, activation):
    pictures = np.full((10, 16, 16), paper, np.uint8)
    pictures[::2, 8] = 128
    assert recipe_for(glassnet.from_arrays(pictures, [0, 1] * 5)).activation == activation
