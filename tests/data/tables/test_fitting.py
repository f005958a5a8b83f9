import json

import numpy as np
import pytest

import glassnet
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import trainer_for
from glassnet.training.verdict import describe_result
from tests.data.tables.samples import dataset_of

RNG = np.random.default_rng(0)
N = 400
X = RNG.uniform(0, 100, N).round(1)
HOURS = np.datetime64("2023-01-02T00") + RNG.choice(24 * 800, N, replace=False)


def inputs_by_name(encoder, row):
    return dict(zip(encoder.input_names(), encoder.encode(row)[0].tolist(), strict=True))


def test_a_date_gives_its_weekday_hour_and_season():
    encoder = dataset_of({"when": [f"{hour}:00" for hour in HOURS], "y": X}).encoder
    for cell, weekday, hour in [("2031-01-05 23:00", "Sunday", 23), ("1969-01-02", "Thursday", 0)]:
        inputs = inputs_by_name(encoder, {"when": cell})
        lit = [
            name for name, x in inputs.items() if x > 0.99 and (" is " in name or "near" in name)
        ]
        assert lit == [f"when is a {weekday}", f"when near {hour}:00"]
        assert inputs["when January to July"] > 0.9
    assert encoder.show(encoder.encode({"when": "2024-03-05 17:00"})[0]) == ["2024-03-05 17:00"]


def test_a_step_gets_bins_unless_the_network_is_tiny():
    dataset = dataset_of({"x": X, "noise": RNG.permutation(X), "y": (X % 50 > 25) * 1})
    stepped, noise = dataset.encoder.columns
    edges = [curve.xs[0] for curve in stepped.curves[2:]]
    assert noise.width == 1 and all(np.abs(np.subtract(edges, e)).min() <= 1 for e in (25, 50, 75))
    assert glassnet.train(dataset, layers=[8], epochs=1).encoder.shape == (2,)


def test_a_small_table_gets_bins_for_an_answer_that_goes_up_and_down():
    ages = np.repeat(np.arange(20, 44), 8)
    model = glassnet.train(dataset_of({"age": ages, "y": ages // 2 % 2}, split="random"))
    assert model.evaluation.score > 0.95
    own = glassnet.Recipe(layers=[glassnet.Dense(50)], epochs=1)
    assert glassnet.train(glassnet.from_arrays(ages, ages // 2 % 2), own).encoder.shape == (1,)


def test_a_network_with_no_bins_is_scored_by_folds_with_none():
    rng = np.random.default_rng(0)
    tables = (glassnet.from_arrays(x, x[:, 0] % 0.01 > 0.005) for x in rng.random((100, 120, 9)))
    data = next(t for t in tables if t.encoder.shape < max(f.encoder.shape for f in t.folds))
    assert data.encoder.shape == (9,)
    folds = trainer_for(data, Choices(layers=(4,))).dataset.folds
    assert {fold.encoder.shape for fold in folds} == {(9,)}
    assert trainer_for(data, Choices(layers=(4,))).dataset.train.inputs is data.train.inputs


def test_bins_part_small_values_in_a_column_that_has_huge_ones():
    sizes = 10 ** np.random.default_rng(0).uniform(0, 12, 200)
    dataset = dataset_of({"size": sizes, "y": ["small" if x < 100 else "big" for x in sizes]})
    assert any(50 < curve.xs[0] < 200 for curve in dataset.encoder.columns[0].curves)


def test_two_rows_are_enough_for_a_hash_but_not_for_a_word():
    towns = ["Oslo"] * 20 + ["Bergen"] * 18 + ["Moss"] * 2
    columns = {"town": towns, "x": X[:40], "y": X[40:80]}
    assert dataset_of(columns, split="random").encoder.columns[0].width == 3
    kept = dataset_of(columns, split="random", keep=["town"]).encoder.columns[0]
    assert kept.categories == ("Bergen", "Oslo")


def test_a_skewed_column_keeps_its_small_values_apart():
    pay = np.exp(3 * RNG.normal(size=N)).round(4)
    encoder = dataset_of({"pay": pay, "y": RNG.permutation(X)}).encoder
    low, high = encoder.encode({"pay": np.quantile(pay, [0.25, 0.75])})[:, 0]
    assert high - low > 0.5 > 20 * np.diff(np.quantile(pay, [0.25, 0.75])) / pay.std()


@pytest.fixture(scope="module")
def prices():
    y = [f"${1000 * x + RNG.normal(0, 3000):.0f}" for x in X + 50]
    return glassnet.train(dataset_of({"size": X, "y": y}), epochs=10)


@pytest.mark.parametrize("huge", [[[1e4]], np.array([[1e4]]), {"size": "1e4"}])
def test_an_input_far_outside_gets_a_sane_answer_and_a_note(prices, huge, caplog):
    assert 140_000 < prices.predict(huge)[0] < 175_000
    assert "far from what the model learned on" in caplog.text


def test_a_score_comes_with_its_typical_error_or_each_recall(prices):
    assert 2_000 < prices.evaluation.errors["y"].mean < 3_500
    assert "$ on average" in describe_result(prices.evaluation, None)[-1]
    rare = dataset_of({"x": X, "y": np.where(RNG.random(N) < 0.05, "ill", "well")})
    *_, recalls, missed = describe_result(glassnet.train(rare, epochs=3).evaluation, rare)
    assert "ill 0% of" in recalls and "100% of the rarest class, ill, is missed" in missed


def test_the_top_salary_cannot_be_worked_back_from_the_model():
    pay = [487_315, *RNG.integers(20_000, 60_000, 59)]
    model = glassnet.train(dataset_of({"pay": pay, "y": X[:60]}), epochs=1)
    (column,) = model.encoder.columns
    from_ranges = float(column.show(np.array([model.ranges[0][1]])))
    kept = json.loads(column.model_dump_json())["curves"][0]["xs"]
    assert np.abs(np.array([from_ranges, *kept]) - pay[0]).min() > 1_000
    assert column.centre != np.mean(pay)


def test_very_many_categories_keep_only_those_that_tell(monkeypatch):
    monkeypatch.setattr("glassnet.kinds.tables.fitting._CELLS_FOR_CATEGORIES", 1)
    codes = RNG.integers(0, 70, (8, 1500))
    columns = {f"c{i}": [f"k{code}" for code in row] for i, row in enumerate(codes)}
    dataset = dataset_of(columns | {"y": codes[3] % 2 * 5 + RNG.normal(size=1500).round(2)})
    assert dataset.encoder.shape[0] <= 200 and dataset.encoder.columns[3].width == 70
    assert "560 categories" in dataset.notes[0]
