"""Random labels must score no better than chance, however the rows are related."""

import datetime

import numpy as np
import pytest
from PIL import Image

import glassnet
from glassnet.errors import GlassnetError
from glassnet.training import splits
from tests.data.tables.samples import dataset_of

RNG = np.random.default_rng(0)
N = 300
OWNERS = np.repeat(np.arange(50), 6)
MIXED = RNG.permutation(N)
DAYS = np.array([str(datetime.date(2020, 1, 1) + datetime.timedelta(i)) for i in range(N)])


def features(x):
    return {f"x{i}": column.round(3) for i, column in enumerate(x.T)}


def noise():
    return features(RNG.normal(size=(N, 6))) | {"y": RNG.choice(["a", "b"], N)}


def people(jitter=0.05):
    x = RNG.normal(size=(50, 6))[OWNERS] + jitter * RNG.normal(size=(N, 6))
    return features(x) | {"y": RNG.choice(["a", "b"], 50)[OWNERS]}


def drift():
    labels = np.repeat(RNG.choice(["a", "b"], 30), 10)
    return features(RNG.normal(size=(N, 6)).cumsum(axis=0)) | {"y": labels}


def reordered(columns, order=MIXED):
    return {name: np.asarray(cells)[order] for name, cells in columns.items()}


def are_parted(dataset, owners):
    return any(set(owners[f.train.rows]) & set(owners[f.test.rows]) for f in dataset.folds)


@pytest.mark.parametrize(
    "columns",
    [
        reordered(people(jitter=0)),
        reordered({"patient_id": [f"P{i}" for i in OWNERS], **people()}),
        reordered({"Subject": OWNERS + 1, **people()}),
        reordered({"tag": [f"cow {i}" for i in OWNERS], **people()}),
        reordered(
            {"a": ["".join(chr(97 + int(d)) for d in f"{i:03}") for i in OWNERS], **people()}
        ),
        {"Chick": OWNERS + 1, **people(jitter=3)},
        {"date": DAYS, **reordered({"patient": OWNERS + 100, **people()})},
        people(),
    ],
)
def test_rows_of_one_owner_stay_together(columns):
    dataset = dataset_of(columns)
    is_mixed = not {"Chick"} & columns.keys() and (columns["y"] != columns["y"][::6][OWNERS]).any()
    assert dataset.split.kind == "group"
    assert not are_parted(dataset, OWNERS[MIXED] if is_mixed else OWNERS)


@pytest.mark.parametrize("columns", [reordered(people(jitter=0)), drift()])
def test_random_labels_score_well_only_when_split_at_random(columns):
    def score(**options):
        return glassnet.train(dataset_of(columns, **options), epochs=30).evaluation.score

    assert score() < 0.68 < 0.75 < score(split="random")


@pytest.mark.parametrize(
    ("clock", "order"),
    [
        ({"when": DAYS}, np.arange(N)),
        ({"when": DAYS}, np.arange(N)[::-1]),
        ({"when": DAYS}, MIXED),
        ({"Time (s)": np.arange(N) / 10}, np.arange(N)),
        ({"t": np.arange(N)}, np.arange(N)),
        ({"year": 2000 + np.arange(N) // 12, "month": np.arange(N) % 12 + 1}, np.arange(N)),
    ],
)
def test_a_series_is_scored_on_its_latest_rows_and_then_learns_them_too(clock, order):
    columns = reordered(clock | drift() | {"y": RNG.normal(size=N).cumsum().round(2)}, order)
    dataset = dataset_of(columns, ignore=["when"] if order[0] == N - 1 else None)
    (fold,) = dataset.folds
    assert dataset.split.kind == "time" and len(dataset.train) == N
    assert sorted(order[fold.test.rows]) == list(range(240, N))


@pytest.mark.parametrize(
    "columns",
    [
        noise(),
        reordered(table := noise(), np.argsort(table["y"])),
        reordered(table := table | {"y": table["x0"] + table["x1"]}, np.argsort(table["y"])),
        {"born": DAYS, **noise()},
        {"sold": DAYS[MIXED], **noise()},
        {"shop_id": RNG.integers(1, 9, N), **noise()},
        {"a": RNG.choice([*"pqr"], N), "b": RNG.integers(0, 3, N), "y": RNG.choice([*"ab"], N)},
        {"quiz": [f"{i % 20}/20" for i in MIXED], "day": MIXED % 7, "y": MIXED % 20 * 4.5},
        {"level": [f"level {i % 12}" for i in MIXED], "y": MIXED % 12 * 4.5},
        {"a": np.arange(N) // 20, "b": np.arange(N) % 20, "y": np.arange(N) / 7, "c": MIXED % 2},
    ],
)
def test_an_ordinary_or_merely_sorted_table_is_split_at_random(columns):
    dataset = dataset_of(columns)
    assert dataset.split.kind == "random" and len(dataset.folds) == 5


def test_a_log_of_one_class_after_another_tests_each_class_and_hides_the_clock():
    dataset = dataset_of({"time": np.arange(N) / 10, **noise(), "y": np.repeat([*"abc"], 100)})
    assert dataset.columns[0].role == "set aside" and dataset.split.kind == "group"
    assert all(len(set(fold.test.targets)) == 3 for fold in dataset.folds)


def test_the_user_can_choose():
    columns = {"farm": RNG.integers(1, 4, N), **noise()}
    by_farm = dataset_of(columns, group="farm")
    assert len(by_farm.folds) == 3 and not are_parted(by_farm, columns["farm"])
    assert by_farm.columns[0].role == "set aside"
    assert dataset_of(columns, split="time").folds[0].test.rows.tolist() == list(range(240, N))
    for options, message in [
        ({"split": "group"}, "Name the column"),
        ({"split": "time", "group": "farm"}, "leave out"),
        ({"group": "y"}, "is the target"),
    ]:
        with pytest.raises(GlassnetError, match=message):
            dataset_of(columns, **options)


def test_early_stopping_keeps_groups_together():
    learned, held_out = splits.split_rows(N, 0.1, np.random.default_rng(0), OWNERS)
    assert len(held_out) == 30 and not set(OWNERS[learned]) & set(OWNERS[held_out])


def save_pictures(folder, count=8, suffixes=(".png",), seed=0):
    rng = np.random.default_rng(seed)
    for i in range(count):
        (folder / "ab"[i % 2]).mkdir(parents=True, exist_ok=True)
        picture = Image.fromarray(rng.integers(0, 256, (4, 4), np.uint8)).resize((16, 16))
        for suffix in suffixes:
            picture.save(folder / "ab"[i % 2] / f"{i:02}{suffix}", quality=90)


def test_a_picture_stays_with_its_copy_in_another_format(tmp_path):
    save_pictures(tmp_path, 20, (".png", ".jpg"))
    dataset = glassnet.read_data(tmp_path)
    assert dataset.split.kind == "group" and not are_parted(dataset, np.arange(40) // 2)


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("all/training_set", "all/test_set"),
        ("Train_Data", "Test_Data"),
        ("seg_train/seg_train", "seg_test/seg_test"),
    ],
)
def test_a_test_folder_is_used_without_its_copies_of_training_pictures(tmp_path, train, test):
    save_pictures(tmp_path / train)
    save_pictures(tmp_path / test, 12)
    dataset = glassnet.read_data(tmp_path)
    assert (dataset.decoder.names, len(dataset.train), len(dataset.test)) == (("a", "b"), 8, 4)
    assert "Left out 8 test pictures" in dataset.notes[-1]
