"""Long work goes in slices, so that a stroke never waits for all of it."""

import json
from dataclasses import replace
from time import monotonic

import numpy as np
import pytest

import glassnet
from glassnet import engine
from glassnet.data.augmentation import Augmentation
from glassnet.data.pictures.parts import find_parts
from glassnet.errors import GlassnetError
from glassnet.explain import answers, neurons
from glassnet.explain.neurons import Neuron
from glassnet.lab import logic
from glassnet.lab.pages import digits as digits_page
from glassnet.lab.views.pictures import signed_pictures
from glassnet.model import shipped
from glassnet.nn import Conv, MaxPool
from glassnet.nn.arrays import as_floats
from glassnet.training import slices
from glassnet.training.trainer import Trainer
from tests.lab.asking import Asker, pixels
from tests.lab.browsing import client

NAME = "digits/textbook"
STROKE = {"side": 1, "ink": "/w=="}


@pytest.fixture
def lab(monkeypatch):
    """A slice is a thousand digits, and a message gets one slice."""
    monkeypatch.setattr(logic, "SLICE_SECONDS", -1)
    monkeypatch.setattr(
        slices, "_MULTIPLICATIONS", 1000 * shipped("textbook").network.multiplications
    )
    lab = Asker()
    lab.enter(NAME)
    return lab


@pytest.fixture(scope="module")
def digits():
    return glassnet.mnist()


def send(lab, route, **message):
    return json.loads(lab.logic.handle(route, json.dumps(message))[0])


def test_strokes_are_answered_between_the_slices_of_the_mistakes(lab, digits):
    reply, tickets = send(lab, "looking/mistakes", workspace=NAME), 0
    while "ticket" in reply:
        assert lab("looking/try_drawing", drawing=STROKE)["answer"]
        reply, tickets = send(lab, "looking/mistakes", **reply), tickets + 1
    whole = glassnet.evaluate(shipped("textbook"), digits)
    assert tickets == 9 and reply["result"]["confusion"] == [*map(list, whole.confusion)]
    assert "ticket" not in send(lab, "looking/mistakes", workspace=NAME)


def test_the_score_without_a_neuron_follows_the_state(lab, digits):
    state = lab("looking/switch_off", neurons=[[1, 3]])
    assert state["scoring"] and state["score"] is None
    lab("looking/score")
    state, model = lab("training/state"), shipped("textbook")
    outputs = neurons.switched_off(model.network, [Neuron(1, 3)]).predict(digits.test.inputs)
    assert not state["scoring"] and state["scoreAllOn"] == model.evaluation.score
    assert state["score"] == pytest.approx(np.mean(outputs.argmax(1) == digits.test.targets), 3e-4)


def test_the_evidence_adds_up_to_what_one_pass_gives(lab, digits):
    lab("looking/try_example", row=5)
    blank, network = as_floats(digits.test.inputs[:200]).mean(axis=0), shipped("textbook").network
    whole = answers.evidence(network, digits.test.inputs[5], 1, blank, points=8)
    found, wanted = lab("looking/evidence", output=1)["picture"], signed_pictures(whole[None])
    np.testing.assert_allclose(*(pixels(each).astype(int) for each in (found, wanted)), atol=1)


def test_work_that_no_page_comes_back_for_is_dropped(lab):
    first, *_, last = (send(lab, "looking/evidence", workspace=NAME) for _ in range(50))
    assert "Try again" in send(lab, "looking/evidence", **first)["error"]
    assert "ticket" in send(lab, "looking/evidence", **last)


def test_a_trainer_that_slices_everything_makes_the_same_model(digits, monkeypatch):
    data = glassnet.from_arrays(digits.train.inputs[:600], digits.train.targets[:600])
    changes = Augmentation(shift=1, world_styles=0.2, non_digits=0.1)
    recipe = glassnet.Recipe(
        layers=(Conv(8, 3), MaxPool()), epochs=2, augmentation=changes, validation=0.2
    )
    monkeypatch.setattr(slices, "_MULTIPLICATIONS", 2_000_000)
    whole, sliced = Trainer(data, recipe), Trainer(data, recipe)
    sliced.preparing_step = 100_000
    pauses = [sum(each.is_preparing for each in trainer.learn()) for trainer in (whole, sliced)]
    assert pauses[0] == 0 and pauses[1] > 100
    ours, theirs = sliced.model(), whole.model()
    assert ours.network.checksum() == theirs.network.checksum() and ours.ranges == theirs.ranges
    assert [e.validation_score for e in ours.history] == [
        e.validation_score for e in theirs.history
    ]
    assert ours.evaluation == theirs.evaluation


def test_a_run_reads_the_training_digits_in_slices_and_can_pause_there(lab, digits, monkeypatch):
    monkeypatch.setattr(digits_page, "_all_digits", [])
    assert lab("training/train")["status"] == lab.work(slices=20)["status"] == "starting"
    lab("training/pause")
    assert lab.work()["status"] == "paused" and not digits_page._all_digits
    lab("training/train")
    lab.work(slices=80)
    (found,) = digits_page._all_digits
    assert np.array_equal(found.train.inputs, digits.train.inputs)
    assert np.array_equal(found.train.targets, digits.train.targets)


def test_a_paused_run_outlasts_a_failed_download(lab):
    def offline(file, steps):
        yield 0
        raise GlassnetError("No connection.")

    lab.configure(epochs=1)
    lab("training/set_pace", pace="full")
    lab("training/train")
    while not lab.work(slices=1)["learned"]:
        pass
    lab("training/pause")
    learned, project = lab.work()["learned"], lab.logic.project
    project.unload(NAME)
    online, project.borrowing = project.borrowing, offline
    state = lab.trained()
    assert (state["status"], state["problem"]) == ("paused", "No connection.")
    assert state["learned"] == learned
    project.borrowing = online
    state = lab.trained()
    assert (state["status"], state["problem"]) == ("finished", "")


@pytest.mark.parametrize(("preset", "count"), [("cnn", 64), ("textbook", 6000)])
def test_one_batch_and_the_packing_of_pixels_are_sliced_too(digits, preset, count, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "1")
    data = replace(digits, train=digits.train.take(np.arange(count)), test=None)
    recipe = replace(shipped(preset).recipe, epochs=1, batch_size=count, augmentation=None)
    sliced, pauses = Trainer(data, recipe), 0
    sliced.preparing_step = 1
    for progress in sliced.learn(slice_seconds=0):
        pauses += progress.is_preparing and not sliced.history
    whole = Trainer(data, recipe).finish().network
    assert pauses >= 3 and sliced.network().checksum() == whole.checksum()


def test_a_project_is_zipped_in_slices_as_it_was_when_asked_for(lab):
    lab.configure(epochs=7)
    reply, tickets = send(lab, "project/save_file"), 0
    lab.configure(epochs=8)
    while "ticket" in reply:
        text, content = lab.logic.handle("project/save_file", json.dumps(reply))
        reply, tickets = json.loads(text), tickets + 1
    lab("project/open_file", ("saved.glassnet", content))
    assert tickets > 3 and lab("training/state")["run"]["settings"]["epochs"] == 7


def test_watching_a_run_compiles_no_snapshot_for_good_and_searches_few_digits(lab):
    lab("training/set_pace", pace="full")
    lab("training/train")
    while lab.work(slices=1)["frames"] < 6:
        pass
    snapshots = lab.logic.project.peek(NAME, "runs")[-1].snapshots
    assert any(each.score for each in snapshots)
    assert not any(each.network in engine._predictors for each in snapshots)
    assert lab("looking/portrait", neuron=[1, 0])["searched"] == 1_000
    lab("training/pause")
    lab.work()
    assert lab("looking/portrait", neuron=[1, 0])["searched"] == 10_000


def test_the_server_tells_a_waiting_page_when_its_run_has_ended(address):
    with client(address) as api:

        def ask(route):
            return api.post(route, json={"workspace": "counter/9"}).json()["result"]

        api.post("training/set_pace", json={"workspace": "counter/9", "pace": "full"})
        state, waits = ask("training/train"), 0
        status = state["status"]
        while status != "finished":
            known = {"workspace": state["workspace"], "status": status, "seconds": 2}
            assert api.post("wait", params=known).status_code == 200
            status, waits = ask("training/status"), waits + 1
        assert waits < 8


def test_hints_are_found_in_slices(digits):
    data = replace(digits, train=digits.train.take(np.arange(2_500)), test=None)
    recipe = shipped("parts").recipe
    trainer = Trainer(data, recipe)
    trainer.preparing_step, steps = 1, trainer.learn()
    assert next(steps).is_preparing and trainer._examples.hints is None
    next(progress for progress in steps if not progress.is_preparing)
    whole = find_parts(data.train.inputs[..., 0])
    assert np.array_equal(trainer._examples.hints.T, [whole[part] for part in recipe.parts])


def test_tuning_tries_its_recipes_with_the_hints(digits, monkeypatch):
    def noting(engine, examples, *rest):
        has_hints.append(examples.hints is not None)
        return learn_in_steps(engine, examples, *rest)

    has_hints, learn_in_steps = [], engine.learn_in_steps
    monkeypatch.setattr("glassnet.training.trainer.learn_in_steps", noting)
    data = replace(digits, train=digits.train.take(np.arange(100)), test=None)
    assert [*Trainer(data, replace(shipped("parts").recipe, tune=True, epochs=2)).tune()]
    assert has_hints and all(has_hints)


def test_a_short_run_is_saved_once_it_has_ended(tmp_path, monkeypatch):
    lab = Asker(store=tmp_path)
    lab.enter("counter/9")
    lab("project/flush")
    project, now = lab.logic.project, [monotonic()]
    monkeypatch.setattr("glassnet.lab.state.project.monotonic", lambda: now[0])
    saves = project.saves
    lab("training/set_pace", pace="full")
    lab("training/train")
    now[0] += 1
    assert lab.work()["status"] == "finished" and project.saves == saves
    now[0] += 0.5
    lab.logic.work()
    lab.reopen()
    assert lab("training/state")["status"] == "finished"
