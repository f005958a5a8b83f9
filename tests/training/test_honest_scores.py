"""Held-out rows choose the settings, and a score says what it is for."""

import numpy as np
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_predict

import glassnet
from glassnet.model.sketch import _hashes, learned_among, sketches_of
from glassnet.training import splits
from glassnet.training.verdict import describe_result
from tests.data.tables.samples import dataset_of

RNG = np.random.default_rng(0)
X = RNG.normal(size=(301, 12))
COINS = RNG.integers(0, 2, 301)


@pytest.fixture(scope="module")
def overfitted():
    recipe = glassnet.Recipe(epochs=80, learning_rate=0.01)
    return glassnet.train(glassnet.from_arrays(X[:-1], COINS[:-1]), recipe)


def test_a_noisy_table_trains_more_cautiously_than_a_clean_one():
    x = RNG.normal(size=(200, 30))
    y = x[:, :3].sum(axis=1) + 3 * RNG.normal(size=200)
    noisy, clean = (glassnet.train(glassnet.from_arrays(x, each)) for each in (y, abs(x[:, 0])))
    folds = [(fold.train.rows, fold.test.rows) for fold in glassnet.from_arrays(x, y).folds]
    ridge = r2_score(y, cross_val_predict(RidgeCV(np.logspace(0, 4)), x, y, cv=folds))
    assert noisy.evaluation.score > ridge - 0.05 and clean.evaluation.score > 0.85
    assert noisy.recipe.epochs < clean.recipe.epochs


def test_a_straight_line_through_many_inputs_is_found_exactly():
    x = np.random.default_rng(0).normal(size=(100, 50))
    model = glassnet.train(glassnet.from_arrays(x, x.sum(axis=1)))
    assert model.evaluation.score > 0.98 and model.recipe.linear_start
    assert model.recipe.sizes == (64, 48)


def test_a_users_own_choice_is_not_tuned_away():
    model = glassnet.train(glassnet.from_arrays(X, COINS), epochs=3, l1=0.01)
    assert (len(model.history), model.recipe.l1) == (3, 0.01)
    idle = glassnet.train(glassnet.from_arrays(X[:100], X[:100, 0]), learning_rate=1e-9)
    assert idle.recipe.learning_rate == 1e-9 and idle.evaluation.score < 0.5


def test_advice_follows_from_what_was_measured(overfitted):
    assert "overfitting" in overfitted.notes[0] and "more `epochs`" not in overfitted.notes[0]
    tuned = glassnet.train(glassnet.from_arrays(X, COINS))
    assert tuned.evaluation.score < 0.58 and "too little clue" in tuned.notes[0]
    idle = glassnet.train(glassnet.from_arrays(X, X[:, 0]), epochs=1, learning_rate=1e-9)
    assert "underfitting" in idle.notes[0]


def test_evaluate_says_when_it_is_given_learned_examples(overfitted, caplog):
    assert overfitted.evaluation.score < 0.58
    result = glassnet.evaluate(overfitted, glassnet.from_arrays(X[::-2], COINS[::-2]))
    assert result.score > 0.9 and result.learned > 0.7 and "learned examples" in repr(result)
    assert f"{overfitted.evaluation.score:.2%}" in caplog.text
    assert not glassnet.evaluate(overfitted, glassnet.from_arrays(X + 1, COINS)).learned


def test_going_on_with_one_more_row_scores_at_chance(overfitted):
    later = glassnet.train(glassnet.from_arrays(X, COINS), start=overfitted, epochs=3)
    assert later.evaluation.score < 0.58
    tested = glassnet.from_arrays(X + 1, COINS, x_test=X, y_test=COINS)
    last = glassnet.train(tested, start=later, epochs=1)
    assert last.evaluation is None and glassnet.evaluate(last, tested).learned


def test_a_few_learned_rows_among_many_are_noticed_and_do_not_count(overfitted, caplog):
    rng = np.random.default_rng(1)
    x, y = np.r_[X[:4], rng.normal(size=(200, 12))], np.r_[COINS[:4], rng.integers(0, 2, 200)]
    data = glassnet.from_arrays(x, y)
    assert glassnet.evaluate(overfitted, data).learned == pytest.approx(4 / 204, abs=0.006)
    assert "about 4 of these" in caplog.text and "On 200 of them" in caplog.text
    assert glassnet.train(data, start=overfitted, epochs=1).evaluation.examples == 200
    tested = glassnet.from_arrays(X + 1, COINS, x_test=x, y_test=y)
    assert glassnet.train(tested, start=overfitted, epochs=1).evaluation.examples == 200


@pytest.mark.parametrize("count", [1_000, 60_000])
def test_a_sketch_never_calls_a_learned_example_new(count):
    x = np.random.default_rng(0).normal(size=(2 * count, 3)).astype(np.float32)
    sketches = sketches_of(x[:count])
    share, new = learned_among(sketches, x)
    assert share == pytest.approx(0.5, abs=0.02) and new.min() >= count
    assert len(sketches[0].gaps) < 11_000
    assert learned_among(sketches, x[count - 200 : count + 2_000]).share
    assert not learned_among(sketches, x[count:]).share


def test_a_sketch_knows_a_class_survey_but_no_pupils_answer():
    rng = np.random.default_rng(0)
    heights = rng.normal(160, 9, 4_000).round()
    rows = np.c_[rng.integers(0, 2, 4_000), rng.integers(0, 5, (4_000, 8)), heights]
    learned, others = rows[:2_000], rows[2_000:]
    [sketch] = sketches_of(learned)
    assert learned_among([sketch], learned[:100]).share > 0.7
    assert not learned_among([sketch], learned[:100]).new_rows.size
    assert not learned_among([sketch], others).share
    flipped = np.c_[1 - learned[:, 0], learned[:, 1:]]
    right, wrong = (
        np.isin(_hashes(each) % sketch.places, np.cumsum(sketch.gaps)).mean()
        for each in (learned, flipped)
    )
    assert right < 3.2 * wrong and 1 - wrong < 2.2 * (1 - right)
    assert not sketches_of(np.tile(rows[:10], (5, 1)))


def test_a_birthday_is_one_answer_to_guess_and_not_three(tmp_path):
    rng = np.random.default_rng(0)
    days = np.datetime64("2010-01-01") + rng.integers(1_461, size=400)
    rows = zip(days, rng.integers(140, 185, 400), rng.choice(["yes", "no"], 400), strict=True)
    lines = ["birthday,height,smokes", *(",".join(map(str, row)) for row in rows)]
    (tmp_path / "survey.csv").write_text("\n".join(lines))
    model = glassnet.train(glassnet.read_data(tmp_path / "survey.csv", target="smokes"), epochs=1)
    assert model.encoder.fields[0].width > 1 and [s.recall for s in model.sketches] == [0.5]


def test_many_arrays_are_scored_and_still_all_learned(monkeypatch):
    monkeypatch.setattr(splits, "SMALL", 100)
    dataset = glassnet.from_arrays(X, COINS)
    assert len(dataset.train) == 301
    assert glassnet.train(dataset, epochs=1).evaluation.examples == 61


@pytest.mark.parametrize(("rows", "options"), [(90, {}), (400, {"epochs": 40})])
def test_a_series_is_scored_between_its_rows_too(rows, options):
    time = np.linspace(0, 4, rows).round(3)
    columns = {"time": time, "wind": RNG.random(rows).round(2), "y": (time * (3.2 - time)).round(3)}
    model = glassnet.train(dataset := dataset_of(columns), **options)
    assert model.evaluation.between > 0.9 > 0.5 > model.evaluation.score and not model.notes
    assert "Between them" in describe_result(model.evaluation, dataset)[1]


def test_the_bins_of_an_inner_fold_know_nothing_of_its_test():
    x = np.arange(200)
    dataset = dataset_of({"time": x, "size": x * 37 % 200, "y": (x * 37 % 200 // 6 == 9) * 1})
    folds = splits.inner_folds(dataset)
    assert dataset.encoder.fields[1].width > 1
    assert any(fold.encoder.fields[1].width == 1 for fold in folds)  # which has too few of the six
    assert sorted(row for fold in folds for row in fold.test.rows) == [*x]


def survey(rng, count):
    return np.c_[rng.integers(0, 5, (count, 7)), rng.normal(160, 9, count).round()]


def test_a_survey_that_has_grown_at_one_end_is_mostly_noticed_and_a_new_one_is_not():
    rng, found = np.random.default_rng(0), []
    for _ in range(100):
        sketches, new = sketches_of(old := survey(rng, 100)), survey(rng, 100)
        files = np.r_[old[:30], new[:70]], np.r_[new[:70], old[:30]], new
        found.append([learned_among(sketches, rows).share > 0 for rows in files])
    first, last, neither = np.sum(found, axis=0)
    assert min(first, last) > 70 and neither < 3


def test_a_surveys_model_doubts_a_high_score_on_rows_that_it_cannot_place(caplog):
    x = survey(np.random.default_rng(0), 100)
    model = glassnet.train(glassnet.from_arrays(x, COINS[:100]), epochs=300, weight_decay=0, l1=0)
    result = glassnet.evaluate(model, glassnet.from_arrays(x[:4], COINS[:4]))
    assert result.score == 1 and "cannot tell if it learned" in caplog.text
