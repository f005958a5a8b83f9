"""Training in the lab: pausing, scrubbing, comparing, and what happens when it goes wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.lab import points, run
from glassnet.tasks.recipes.defaults import recipe_for, train
from tests.lab.asking import configure, is_over, ok, refusal, state_when, trained


@pytest.fixture
def playground(api):
    ok(api.post("playground/open"))
    return api


def test_a_paused_and_resumed_run_ends_as_the_librarys_does(playground, tmp_path):
    ok(playground.post("bench/playground/pace", json={"pace": "slow"}))
    ok(playground.post("bench/playground/train"))
    state_when(playground, "playground", lambda state: state["frames"] > 2)
    ok(playground.post("bench/playground/pause"))
    paused = state_when(playground, "playground", lambda state: state["status"] == "paused")
    assert 0 < paused["epochs"] < 200
    assert trained(playground, "playground")["score"] == 1

    file = tmp_path / "xor.safetensors"
    saved = playground.post("bench/playground/download", json={"format": "safetensors"})
    file.write_bytes(saved.content)
    dataset = points.subject_for("xor", points.points_for("xor")).dataset
    wanted = train(dataset).network
    for found, weights in zip(glassnet.load(file).network.weights, wanted.weights, strict=True):
        assert np.array_equal(found, weights)


def test_giving_way_to_the_pen_does_not_change_the_result(monkeypatch):
    monkeypatch.setattr(run, "_PEN_SECONDS", math.inf)
    monkeypatch.setattr(run, "_SIP", 1)
    subject = points.subject_for("xor", points.points_for("xor"))
    recipe = replace(recipe_for(subject.dataset), epochs=6)
    slowed = run.Run.untrained(subject, recipe)
    slowed.pace = "full"
    slowed.give_way()
    slowed.resume()
    slowed.wait()
    wanted = train(subject.dataset, recipe).network
    assert all(map(np.array_equal, slowed.model.network.weights, wanted.weights))


def test_scrubbing_back_and_the_run_before(playground):
    untrained = ok(playground.get("bench/playground/state"))
    first = trained(playground, "playground")
    assert all(score is not None for _, _, score in first["run"]["points"])
    start = ok(playground.post("bench/playground/frame", json={"number": 0}))
    assert (start["epochs"], start["diagram"]) == (0, untrained["diagram"])

    ok(configure(playground, "playground", activation="linear"))
    second = trained(playground, "playground")
    assert second["previous"] == first["run"]
    assert second["score"] < 0.8  # no straight line parts XOR
    assert ok(playground.post("bench/playground/swap"))["diagram"] == first["diagram"]


@pytest.mark.parametrize("problem", ["circle", "moons", "spiral"])
def test_each_problem_is_learned_as_it_comes(problem, playground):
    ok(playground.post("playground/problem", json={"problem": problem}))
    assert trained(playground, "playground")["score"] >= 0.98


def test_a_run_that_blows_up_says_so_and_can_be_replaced(playground):
    sizes = [64] * 6
    ok(configure(playground, "playground", sizes=sizes, activation="linear", learning_rate=1000))
    state = trained(playground, "playground")
    assert state["status"] == "failed"
    assert "lower learning rate" in state["problem"]
    assert ok(configure(playground, "playground", sizes=[]))["status"] == "untrained"


def test_no_points_are_nothing_to_learn(playground):
    assert ok(playground.post("playground/problem", json={"problem": "own"}))["score"] is None
    assert "no points" in refusal(playground.post("bench/playground/train"))
    assert ok(playground.get("bench/playground/mistakes"))["examples"] is None
    many = {"points": [[0, 0, 1]] * 2001}
    assert "up to 2,000" in refusal(playground.post("playground/points", json=many))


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
    assert message in refusal(configure(playground, "playground", **change))


def test_the_number_of_runs_is_limited(api):
    def post(tab, route, **message):
        return api.post(route, json=message, headers={"X-Lab-Tab": f"limited-{tab}"})

    tabs = range(run.MAX_RUNNING + 1)
    settings = {"sizes": [2], "activation": "tanh", "learning_rate": 0.01, "epochs": 5000}
    for tab in tabs:
        ok(post(tab, "playground/open"))
        ok(post(tab, "bench/playground/settings", **settings))
        ok(post(tab, "bench/playground/pace", pace="slow"))
    answers = [post(tab, "bench/playground/train") for tab in tabs]
    for tab in tabs:
        ok(post(tab, "bench/playground/pause"))
    assert "which is the limit" in refusal(answers[-1])


def test_other_examples_are_learned_at_once_after_a_run(playground):
    trained(playground, "playground")
    placed = {"points": [[-1, 0, 0], [1, 0, 1]]}
    ok(playground.post("playground/points", json=placed))
    state = state_when(playground, "playground", is_over)
    assert (state["name"], state["examples"], state["score"]) == ("own", 2, 1)
