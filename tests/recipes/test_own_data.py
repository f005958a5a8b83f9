import numpy as np
import pytest

import glassnet
from glassnet.data.folders import Pictures
from glassnet.data.idx import read_split
from glassnet.errors import GlassnetError
from glassnet.recipes.answering import answer_typed
from glassnet.recipes.catalog import examples_for, prepare
from glassnet.recipes.choices import Choices
from glassnet.recipes.job import DataOptions
from glassnet.recipes.own_data import pictures_job
from glassnet.recipes.predictions import predict_files
from glassnet.training.cross_validation import cross_validate
from tests.export.models import CASES

ONE_EPOCH = Choices(epochs=1, engine="reference")


@pytest.mark.parametrize(
    ("file", "target", "least"),
    [
        ("penguins.csv", "species", 0.984),
        ("iris.data", "5", 0.95),
        ("winequality-red.csv", "quality", 0.599),
        ("mpg.csv", "mpg", 0.852),
    ],
)
def test_the_defaults_come_within_a_point_of_scikit_learn(shared, file, target, least):
    job = prepare(str(shared / "tables" / file), Choices(), options=DataOptions(target=target))
    assert cross_validate(job.folds, job.recipe).score >= least
    assert not any("gives the target away" in note for note in job.notes)


def test_fifty_pictures_a_class_beat_scikit_learn(fashion_mnist):
    train, test = (read_split(fashion_mnist, split) for split in ("train", "test"))
    rows = np.concatenate([np.flatnonzero(train.labels == label)[:50] for label in range(10)])
    pictures = Pictures(
        "fashion",
        train.images[rows, ..., None],
        train.labels[rows],
        tuple("0123456789"),
        rows < 0,
        [],
    )
    job = pictures_job(pictures)
    answers = glassnet.train(job.dataset, job.recipe).predict(test.images[:2000])
    assert np.mean(answers.astype(int) == test.labels[:2000]) > 0.785


def test_kaggle_digits_train_score_and_predict(shared):
    path = shared / "tables" / "mnist_kaggle_500.csv"
    job = prepare(str(path), Choices(sizes=(), epochs=1, engine="reference"))
    model = glassnet.train(job.dataset, job.recipe)
    examples = examples_for(model, str(path))
    answers = [
        answer["prediction"] for answer in predict_files(model, [path], DataOptions()).answers
    ]
    assert np.mean(answers == examples.targets) == glassnet.evaluate(model, examples).score > 0.2


def test_arrays_train_score_and_predict(tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 3))
    np.savez(tmp_path / "a.npz", x=x, y=x.sum(axis=1))
    job = prepare(str(tmp_path / "a.npz"), ONE_EPOCH)
    model = glassnet.train(job.dataset, job.recipe)
    answers = predict_files(model, [tmp_path / "a.npz"], DataOptions()).answers
    assert [answer["prediction"] for answer in answers] == model.predict(x).tolist()
    assert len(examples_for(model, str(tmp_path / "a.npz"))) == 30


def test_scoring_matches_classes_by_name_and_refuses_a_new_one(tmp_path):
    def write(name, labels):
        rows = "".join(f"{i / 2},{label}\n" for i, label in enumerate(labels))
        (tmp_path / name).write_text("x,y\n" + rows, "utf-8")
        return str(tmp_path / name)

    job = prepare(write("a.csv", ["cat", "dog"] * 6), ONE_EPOCH, options=DataOptions(target="y"))
    model = glassnet.train(job.dataset, job.recipe)
    assert examples_for(model, write("b.csv", ["DOG", "", "dog"])).targets.tolist() == [1, 1]
    with pytest.raises(GlassnetError, match="line 3, column 'y': 'fox' is not one of"):
        examples_for(model, write("c.csv", ["dog", "fox"]))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("a.csv", DataOptions(), "with --target. Its columns are: x, y"),
        ("a.csv", DataOptions(target="y", size=9), "--size does not apply to a table"),
        ("xor", DataOptions(target="y"), "--target does not apply to xor"),
        ("xor", DataOptions(boxes=3), "--boxes does not apply"),
        ("b.csv", DataOptions(), "does not exist"),
    ],
)
def test_a_wrong_call_gets_its_cause(tmp_path, monkeypatch, data, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x,y\n1,2\n", "utf-8")
    with pytest.raises(GlassnetError, match=message):
        prepare(data, ONE_EPOCH, options=options)


def test_a_row_typed_with_spaces_is_told_to_use_commas():
    model, _ = CASES["switches"]()
    with pytest.raises(GlassnetError, match="Put commas between"):
        answer_typed(model, "1")
