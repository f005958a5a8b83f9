"""Features, honest scores, and how little a model needs."""

import json
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from benchmarks.gestures import error, unfamiliar
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings.features import feature_names, features
from glassnet.kinds.recordings.reader import read_recordings
from glassnet.tasks.recipes.defaults import recipe_for
from tests.recordings import as_csv, createai_json, made_up, wand


def test_features_mean_what_their_names_say():
    angles = np.linspace(0, 4 * np.pi, 48, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles), -np.ones(48)])
    values = features(np.stack([circle, circle[::-1]]), (2, 5), True)
    one_way, other_way = (dict(zip(feature_names("xyz", True), v, strict=True)) for v in values)
    wanted = {"x spread": 0.5**0.5, "z average": -1, "y highest": 1, "strength lowest": 2**0.5}
    assert {name: one_way[name] for name in wanted} == pytest.approx(wanted)
    assert one_way["x just before y"] == pytest.approx(-other_way["x just before y"])
    assert one_way["x just before y"] > 0.5


def test_random_labels_score_as_chance_does_with_folds_and_with_validation():
    """A copy on the other side of a split would give its original away."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 30, 3)).cumsum(axis=1) * rng.uniform(0, 1, (100, 1, 3))
    data = glassnet.from_recordings(x, rng.integers(0, 2, 100))
    model = glassnet.train(data, replace(recipe_for(data), validation=0.4))
    assert model.evaluation.score < 0.65
    assert model.history[-1].validation_score < 0.7
    assert glassnet.evaluate(model, data.train).score > 0.72


def test_three_recordings_a_class_are_enough(shared):
    sets = [read_recordings(path) for path in (shared / "gestures").glob("*.json")]
    assert np.mean([error(each, 3, seed) for each in sets for seed in range(5)]) < 0.06


def test_a_class_that_was_left_out_is_unfamiliar(shared):
    sets = [read_recordings(path) for path in sorted((shared / "gestures").glob("*.json"))]
    caught, mistaken = np.mean([unfamiliar(each, 10) for each in sets], axis=0)
    assert caught >= 0.7
    assert mistaken <= 0.1


@pytest.mark.parametrize("unit", [1, 9.81, 1000])
def test_a_model_takes_any_unit_and_length(unit):
    model, others = wand()
    assert [*model.predict([r.readings * unit for r in others])] == [r.label for r in others]
    assert model.predict(others[4].readings[:40] * unit) == [others[4].label]
    with pytest.raises(GlassnetError, match="too short, with 5 readings"):
        model.predict(others[0].readings[:5])
    with pytest.raises(GlassnetError, match="2 channels, but this model takes 3"):
        model.predict(others[0].readings[:, :2])


def test_one_channel_with_no_gravity():
    rng, times = np.random.default_rng(0), np.arange(200)
    x = [500 + 40 * np.sin(times / pace + rng.uniform(0, 6)) for pace in [2, 6] * 6]
    model = glassnet.train(glassnet.from_recordings(x, ["fast", "slow"] * 6))
    assert model.evaluation.score == 1
    assert model.predict(480 + 35 * np.sin(times / 2.2)) == ["fast"]


def test_a_model_goes_on_to_other_gestures():
    x, y = zip(*((x, name) for name, xs in made_up().items() for x in xs), strict=True)
    model = glassnet.train(
        glassnet.from_recordings(x, y), start=wand()[0], class_weights="balanced"
    )
    assert model.evaluation.score == 1
    assert [gesture.is_quiet for gesture in model.encoder.gestures] == [False, False, True]


def test_a_recording_that_is_there_twice_stays_in_one_fold():
    x = made_up(each=10)["shake"]
    for fold in glassnet.from_recordings(x + x, [0, 1] * 10).folds:
        assert not {*fold.train.rows % 10} & {*fold.test.rows % 10}


def test_the_commands(cli, tmp_path):
    (tmp_path / "moves.json").write_text(createai_json(made_up()))
    (tmp_path / "new.json").write_text(createai_json({"SHAKE": made_up(seed=1)["shake"]}))
    (tmp_path / "one.csv").write_text(as_csv([made_up(seed=2)["circle"][0] * 1000]))
    assert "accelerations are in g" in cli("train", "moves.json", "-o", "m").stderr
    assert json.loads(cli("evaluate", "m", "new.json", "--json").stdout)["accuracy"] == 1
    said = cli("predict", "m", "one.csv", "new.json")
    assert "one.csv: circle (" in said.stdout
    assert "new.json: recording 4 of 'SHAKE': shake (" in said.stdout
    assert "in milli-g" in said.stderr


def test_a_recording_with_no_clear_unit_is_in_the_one_that_was_learned():
    model, others = wand()
    spin = others[0].readings + np.array([3.5, 0, 0])
    among = model.encoder.encode([spin, *(r.readings * 9.81 for r in others)])[0]
    assert model.encoder.encode(spin)[0] == pytest.approx(among)
    assert among == pytest.approx(model.encoder.from_sensor(spin))
