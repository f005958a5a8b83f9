import numpy as np
import pytest

import glassnet
from glassnet.cli.console import with_flags
from glassnet.data.pictures.idx import read_split
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.gathering import Pictures
from glassnet.kinds.pictures.reader import pictures_dataset
from glassnet.tasks.answers import answer_typed
from glassnet.tasks.catalog import examples_for, read_data
from glassnet.tasks.options import DataOptions
from glassnet.tasks.predictions import predict_files
from tests.export.models import CASES

ONE_EPOCH = {"epochs": 1, "engine": "reference"}


@pytest.mark.parametrize(
    ("file", "target", "least"),
    [
        ("penguins.csv", "species", 0.984),
        ("iris.data", "5", 0.95),
        ("winequality-red.csv", "quality", 0.575),
        ("mpg.csv", "mpg", 0.852),
    ],
)
def test_the_defaults_come_within_a_point_of_scikit_learn(shared, file, target, least):
    data = read_data(shared / "tables" / file, target=target)
    assert glassnet.train(data).evaluation.score >= least
    assert not any("gives the target away" in note for note in data.notes)


def test_fifty_pictures_a_class_beat_scikit_learn(fashion_mnist):
    train, test = (read_split(fashion_mnist, split) for split in ("train", "test"))
    rows = np.concatenate([np.flatnonzero(train.labels == label)[:50] for label in range(10)])
    classes = Targets(train.labels[rows], tuple("0123456789"))
    pictures = Pictures(train.images[rows, ..., None], classes, rows < 0)
    answers = glassnet.train(pictures_dataset("fashion", pictures)).predict(test.images[:2000])
    assert np.mean(answers.astype(int) == test.labels[:2000]) > 0.785


def test_kaggle_digits_train_score_and_predict(shared):
    path = shared / "tables" / "mnist_kaggle_500.csv"
    model = glassnet.train(read_data(path), layers=(), **ONE_EPOCH)
    examples, _ = examples_for(model, str(path))
    answers = [
        answer["prediction"] for answer in predict_files(model, [path], DataOptions()).answers
    ]
    assert np.mean(answers == examples.targets) == glassnet.evaluate(model, examples).score > 0.2


def test_arrays_train_score_and_predict(tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 3))
    np.savez(tmp_path / "a.npz", x=x, y=x.sum(axis=1))
    model = glassnet.train(read_data(tmp_path / "a.npz"), **ONE_EPOCH)
    answers = predict_files(model, [tmp_path / "a.npz"], DataOptions()).answers
    assert [answer["prediction"] for answer in answers] == model.predict(x).tolist()
    assert len(examples_for(model, str(tmp_path / "a.npz"))[0]) == 30


def test_scoring_matches_classes_by_name_and_refuses_a_new_one(tmp_path):
    def write(name, labels):
        rows = "".join(f"{i / 2},{label}\n" for i, label in enumerate(labels))
        (tmp_path / name).write_text("x,y\n" + rows, "utf-8")
        return str(tmp_path / name)

    model = glassnet.train(read_data(write("a.csv", ["cat", "dog"] * 6), target="y"), **ONE_EPOCH)
    assert examples_for(model, write("b.csv", ["DOG", "", "dog"]))[0].targets.tolist() == [1, 1]
    with pytest.raises(GlassnetError, match="line 3, column 'y': 'fox' is not one of"):
        examples_for(model, write("c.csv", ["dog", "fox"]))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("a.csv", DataOptions(), "with --target. Its columns are: x, y"),
        ("a.csv", DataOptions(target="y", size=9), "--size does not apply to a table"),
        ("xor", DataOptions(target="y"), "--target does not apply to xor"),
        ("xor", DataOptions.of({"boxes": 3}), "--boxes does not apply"),
        ("b.csv", DataOptions(), "does not exist"),
    ],
)
def test_a_wrong_call_gets_its_cause(tmp_path, monkeypatch, data, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x,y\n1,2\n", "utf-8")
    with pytest.raises(GlassnetError) as caught:
        read_data(data, **vars(options))
    assert message in with_flags(caught.value.note)


def test_a_row_typed_with_spaces_is_told_to_use_commas():
    model, _ = CASES["switches"]()
    with pytest.raises(GlassnetError, match="Put commas between"):
        answer_typed(model, ["1"])
