"""Training in the lab: pausing, scrubbing, comparing, and what happens when it goes wrong."""

import numpy as np
import pytest

import glassnet
from glassnet.files import InMemoryFile
from glassnet.lab.pages.playground import PointsWorkspace
from tests.lab.asking import RefusedError


@pytest.fixture
def playground(lab):
    lab.enter("playground/xor")
    return lab


def assert_trained_as_the_library_does(lab):
    saved = InMemoryFile("xor.safetensors", lab("training/download", format="safetensors"))
    wanted = glassnet.train(PointsWorkspace(name="playground/xor").dataset).network
    assert all(map(np.array_equal, glassnet.load(saved).network.weights, wanted.weights))


def test_a_paused_and_resumed_run_ends_as_the_librarys_does(playground):
    playground("training/set_pace", pace="full")
    playground("training/train")
    playground.work(slices=9)
    playground("looking/try_values", values=[1, 1])
    playground("training/pause")
    paused = playground.work()
    assert paused["status"] == "paused"
    assert 0 < paused["epochs"] == paused["run"]["points"][-1][0] < 200
    assert playground.trained()["score"] == 1
    assert_trained_as_the_library_does(playground)


def test_scrubbing_back_and_the_run_before(playground):
    untrained = playground("training/state")
    first = playground.trained()
    assert all(score is not None for _, _, score in first["run"]["points"])
    start = playground("training/scrub", number=0)
    assert (start["epochs"], start["diagram"]) == (0, untrained["diagram"])

    playground.configure(activation="linear")
    second = playground.trained()
    assert second["earlier"] == [first["run"]]
    assert second["score"] < 0.8  # no straight line parts XOR
    assert playground("training/bring_back")["diagram"] == first["diagram"]


@pytest.mark.parametrize("problem", ["circle", "moons", "spiral", "three"])
def test_each_problem_is_learned_as_it_comes(problem, lab):
    lab.enter(f"playground/{problem}")
    assert lab.trained()["score"] >= 0.98


def test_the_hills_are_learned_as_a_number(lab):
    lab.enter("playground/hills")
    assert lab.trained()["score"] >= 0.95  # R squared


def test_a_run_that_is_brought_back_shows_its_own_weight_decay(lab):
    lab.enter("playground/xor")
    lab.configure(epochs=2)
    setup = lab.trained()["details"]["setup"]
    lab("playground/set_up", workspace=lab.workspace, setup=setup | {"decay": 1})
    assert lab.work()["details"]["setup"]["decay"] == 1
    assert lab("training/bring_back")["details"]["setup"] == setup


def test_few_noisy_points_are_overfitted_and_weight_decay_mends_it(lab):
    def losses(decay):
        setup = {"count": 400, "noise": 0.5, "share": 0.1, "decay": decay}
        lab("playground/set_up", workspace=lab.workspace, setup=setup)
        state = lab.trained()
        return state["run"]["points"][-1][1], [loss for _, loss in state["details"]["testLosses"]]

    lab.enter("playground/circle")
    lab.configure(sizes=[32, 32], epochs=400)
    learned, tested = losses(0)
    assert learned < 0.05 and tested[-1] > 2 * min(tested)
    assert losses(1)[1][-1] < tested[-1] / 2


@pytest.mark.parametrize(("problem", "inputs"), [("xor", ["xy"]), ("circle", ["x²", "y²"])])
def test_the_right_inputs_need_no_hidden_layer(problem, inputs, lab):
    lab.enter(f"playground/{problem}")
    lab.configure(sizes=[])
    assert lab.trained()["score"] < 0.8
    lab("playground/set_up", workspace=lab.workspace, setup={"inputs": inputs})
    assert lab.work()["score"] == 1


def test_an_untrained_network_names_no_parts(lab):
    lab.enter("digits/parts")
    assert "It finds" in lab("looking/try_example")["parts"]["sentence"]
    assert "not learned" in lab.configure(epochs=2)["look"]["parts"]["sentence"]


def test_a_run_that_blows_up_says_so_and_can_be_replaced(playground):
    playground.configure(sizes=[64] * 6, activation="linear", learning_rate=1000)
    state = playground.trained()
    assert state["status"] == "failed"
    assert "lower learning rate" in state["problem"]
    assert playground.configure(sizes=[])["status"] == "untrained"


def test_no_points_are_nothing_to_learn(lab):
    assert lab.enter("playground/own")["score"] is None
    assert "no points" in lab.refusal("training/train")
    assert lab("looking/mistakes")["examples"] is None
    many = [[0, 0, 1]] * 2001
    assert "up to 2,000" in lab.refusal("playground/place", workspace=lab.workspace, points=many)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sizes": [257]}, "1 to 256 neurons"),
        ({"sizes": [0]}, "1 to 256 neurons"),
        ({"sizes": [2] * 7}, "up to 6 hidden layers"),
        ({"epochs": 5001}, "1 to 5,000 epochs"),
        ({"learning_rate": 0}, "Check the learning rate"),
    ],
)
def test_settings_past_the_limits(change, message, playground):
    with pytest.raises(RefusedError, match=message):
        playground.configure(**change)


def test_other_examples_are_learned_at_once_after_a_run(playground):
    playground.trained()
    playground("playground/place", workspace="playground/xor", points=[[-1, 0, 0], [1, 0, 1]])
    state = playground.work()
    assert (state["status"], state["examples"], state["score"]) == ("finished", 2, 1)
