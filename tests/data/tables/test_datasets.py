import pickle
import string
from pathlib import Path

import numpy as np
import pytest

import glassnet
from glassnet.data.curves import rounded
from glassnet.data.hashing import Hashing
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.digits import mnist
from glassnet.microbit.layers import switches
from glassnet.training import splits
from tests.data.tables.samples import dataset_of, dataset_of_table, table_of

N = 120
RNG = np.random.default_rng(0)
X = RNG.normal(size=N).round(3)
Y = np.where(X + RNG.normal(size=N) > 0, "yes", "no")


def cycle(*values):
    return [values[i % len(values)] for i in range(N)]


def decided(result):
    return {column.name: column for column in result.columns}


@pytest.mark.parametrize(
    ("name", "cells", "role", "detail"),
    [
        ("a", cycle(1.5, "", 3), "number", "a typical value fills 40 empty cells"),
        ("year", range(1900, 1900 + N), "number", "1900 to 2019"),
        ("income", RNG.choice(90_000, N, replace=False), "number", "scaled"),
        ("a", cycle("2024-01-05", "2024-03-01"), "date", "2024-01-05 to 2024-03-01"),
        ("Order date", cycle(45296, 45352), "date", "2024-01-05 to 2024-03-01"),
        ("Day", cycle(45296, 45352), "date", "2024-01-05 to 2024-03-01"),
        ("a", cycle("red", "Red ", "red", "blue"), "category", "'Red' is read as 'red'"),
        ("children", cycle(0, 1, 2, 0, 1, "3+"), "category", "0, 1, 2, 3+"),
        ("zip", cycle("01234", "90210"), "category", "01234, 90210"),
        ("Zip code", cycle(10115, 90210), "category", "10115, 90210"),
        ("shop_id", cycle(1, 2, 3), "category", "1, 2, 3"),
        ("lines of code", cycle(10, 250, 31), "number", "10 to 250"),
        ("genotype", cycle("AA", "Aa", "aa", "NA"), "category", "AA, Aa, aa; none for 30 empty"),
        ("a", cycle("Y", "y", "N", "n"), "category", "'y' is read as 'Y'"),
        ("ticked", cycle("x", ""), "category", "60 empty cells"),
        ("", range(N), "set aside", "numbers the rows"),
        ("PassengerId", RNG.permutation(N) * 7, "set aside", "identifier"),
        ("customer_id", cycle(*range(500, 560)), "set aside", "identifier"),
        ("a", [f"AB-{i}" for i in range(N)], "set aside", "identifiers"),
        ("a", [f"it came on day {i} in a wet box" for i in range(N)], "set aside", "free text"),
        ("child", cycle(0, 1, 2, 3, 4, 5), "number", "0 to 5"),
        ("Child", cycle(1, 2, 3, 4, 5), "number", "1 to 5"),
        ("Subject", np.arange(N) // 20 + 1, "set aside", "identifier"),
        ("n", range(1, N + 1), "number", "1 to 120"),
        ("Atomic number", range(1, N + 1), "number", "1 to 120"),
        ("Order no", range(1, N + 1), "set aside", "identifier"),
        ("Age mother", cycle(*range(20, 45)), "number", "20 to 44"),
        ("seed_rank", RNG.permutation(N) + 1, "number", "1 to 120"),
        ("reading", cycle("0457", "0900", "1023"), "number", "457 to 1023"),
        ("part code", cycle("0457", "0900", "1023"), "category", "0457"),
        ("phone", cycle(5550100123, 5550100456), "set aside", "identifier"),
        ("Notes", cycle("", "", "rang about her debt"), "set aside", "free text"),
        ("a", cycle("I do not agree with it", "I agree with all of it"), "category", "agree"),
        ("a", cycle(*(f"c{i}" for i in range(40))), "category", "and 35 more"),
        ("a", [51234.5, 60000.25, *[""] * (N - 2)], "set aside", "nearly empty"),
        ("a", cycle("8:30", "21:15"), "number", "8.5 to 21.25"),
        ("a", cycle(7), "set aside", "only one value"),
        ("a", cycle("", "NA"), "set aside", "empty"),
    ],
)
def test_each_column_gets_a_role_and_a_reason(name, cells, role, detail):
    decision = dataset_of({name: cells, "x": X, "y": Y}).columns[0]
    assert decision.role == role and detail in decision.detail


@pytest.mark.parametrize("heading", ["Assigned to", "Team", "q3", "Pupil"])
@pytest.mark.parametrize(
    "names",
    [
        ("Ngozi Okafor", "Bartek Wójcik", "Hana Novak"),
        ("Okafor", "Hartley", "Ruiz"),
        ("Okafor", "Patel", "Small", "Ruiz"),
        ("Anna de vries", "Jan de boer"),
        ("Okafor's class", "Patel's class"),
        ("ngozi okafor", "hana novak"),
        ("OKAFOR, N.", "NOVAK, H."),
        ("王伟", "李娜", "张敏"),
        ("ann@example.org", "bo@example.org"),
        ("3 Elm Road", "14 High St"),
        ("okafor", "patel"),
        ("Green", "Small", "Winter"),
        ("April", "Summer", "June"),
        ("Dec May", "Jan", "June"),
        ("Brown", "Green", "North", "Sometimes"),
        ("Blue", "Okafor"),
    ],
)
def test_people_are_used_through_a_hash(heading, names):
    columns = {heading: cycle(*names), "x": X, "y": Y}
    hashed, kept = dataset_of(columns), dataset_of(columns, keep=[heading])
    described = hashed.encoder.model_dump_json().casefold()
    assert not any(name.casefold() in described for name in names)
    assert set(kept.encoder.columns[0].categories) == set(names)
    assert (hashed.train.inputs == kept.train.inputs).all()
    inputs = hashed.train.inputs[0]
    assert (hashed.encoder.encode([f" {names[0].upper()}", X[0]]) == inputs).all()
    assert hashed.encoder.encode(hashed.encoder.show(inputs))[0, :-1].tolist() == [*inputs[:-1]]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("a", ("S", "C", "Q")),
        ("a", ("Never", "Sometimes", "Always")),
        ("a", ("18 to 24", "65+", "<=50K")),
        ("Pupil", ("Yes", "No")),
        ("a", ("Monday", "Friday", "Sunday")),
        ("a", ("April", "May", "June", "July")),
        ("a", ("By bus", "On foot", "car")),
        ("a", ("blue", "brown", "green")),
        ("a", ("North", "South-East", "West")),
        ("a", ("boy", "girl")),
        ("a", ("2020-2021", "2021-2022")),
    ],
)
def test_what_is_plainly_no_person_stays_readable(heading, cells):
    column = dataset_of({heading: cycle(*cells), "y": Y}).encoder.columns[0]
    assert set(column.categories) == set(cells)


@pytest.mark.parametrize(
    "cells",
    [("AA", "AA-", "BBB-"), ("Golf 1.5", "Golf 15"), ("Hoa", "Hòa", "Hóa"), ("AaBb", "aabb")],
)
def test_a_hash_keeps_apart_what_differs_only_in_punctuation_accents_or_case(cells):
    dataset = dataset_of({"a": cycle(*cells), "y": Y})
    assert dataset.encoder.columns[0].hashing
    inputs = dataset.encoder.encode([{"a": cell.replace("-", "\u2212")} for cell in cells])
    assert len(np.unique(inputs, axis=0)) == len(cells)


def test_a_hash_knows_full_width_letters_and_takes_no_other_script_for_a_dash():
    encoder = dataset_of({"a": cycle("oslo", "-"), "y": Y}).encoder
    inputs = encoder.encode({"a": ["oslo", "\uff4f\uff53\uff4c\uff4f", "東京"]})
    assert (inputs[0] == inputs[1]).all() and inputs.sum(axis=1).tolist() == [1, 1, 0]


def test_the_words_show_where_they_have_been_met_and_are_saved_nowhere(tmp_path):
    table = {"who": cycle("Hartley", "Okafor"), "x": X}
    model = glassnet.train(glassnet.from_arrays(table, Y), epochs=1)
    assert model.encoder.input_names()[:2] == ["who = Hartley", "who = Okafor"]
    for suffix in ("json", "js", "py", "h", "ts", "onnx"):
        model.export(tmp_path / f"m.{suffix}")
    model.save(tmp_path / "m")
    written = [*map(Path.read_bytes, tmp_path.iterdir()), pickle.dumps(model.encoder)]
    assert b"okafor" not in b"".join([*written, repr(switches(model)).encode()]).lower()
    loaded = glassnet.load(tmp_path / "m")
    assert loaded.encoder == model.encoder and "Okafor" not in str(loaded.encoder.input_names())
    loaded.predict(table)
    assert loaded.encoder.input_names() == model.encoder.input_names()


@pytest.mark.parametrize("tells", [True, False])
def test_a_small_table_marks_only_the_gaps_that_tell(tells):
    x, y = np.arange(120.0), np.arange(120) % 3
    x[slice(0, 60, 3) if tells else slice(21)] = np.nan
    names = glassnet.from_arrays({"x": x}, y).encoder.input_names()
    assert ("x is empty" in names) == tells


def test_a_frames_categories_can_be_kept_readable():
    data = glassnet.from_arrays({"a": cycle("oak", "elm"), "b": cycle("Ada", "Lin")}, Y, keep="a")
    assert [column.hashing is None for column in data.encoder.columns] == [True, False]


@pytest.mark.parametrize("seed", range(20))
def test_no_two_names_share_a_hash(seed):
    letters = np.random.default_rng(seed).choice([*string.ascii_lowercase], (1000, 8))
    names = sorted({"".join(name) for name in letters})
    assert len({*map(Hashing.for_texts(names).pseudonym, names)}) == len(names)


def test_x_beside_another_input_is_not_taken_for_a_row_number():
    x = np.arange(1, N + 1)
    assert decided(dataset_of({"x": x, "z": X, "y": 1.37 * x}))["x"].role == "number"


def test_ignore_and_keep_overrule_the_defaults():
    columns = decided(dataset_of({"row": range(N), "x": X, "y": Y}, ignore=["X"], keep=["1"]))
    assert (columns["row"].role, columns["x"].role) == ("number", "set aside")


def test_the_only_input_is_not_taken_for_a_row_number():
    assert decided(dataset_of({"x": range(N), "y": X}))["x"].role == "number"


@pytest.mark.parametrize(
    ("cells", "task", "names"),
    [
        (Y, None, ("no", "yes")),
        (cycle(3, 10, 5), None, (3, 5, 10)),
        (cycle("1.0", "0.0"), None, (0, 1)),
        (cycle("007", "010"), None, ("007", "010")),
        (cycle("none", "mild"), None, ("mild", "none")),
        (cycle(0, 1, 2, "3+"), None, ("0", "1", "2", "3+")),
        (cycle(0.5, 1.5, 2.5), "classification", (0.5, 1.5, 2.5)),
        (cycle("3.1", "3.10", "3.9"), "classification", ("3.1", "3.10", "3.9")),
        (X, None, None),
        (RNG.integers(100, 900, N), None, None),
        ([f"${1000 + 37 * i:,}" for i in range(N)], None, None),
        (cycle(3, 10, 5), "regression", None),
    ],
)
def test_the_task_follows_from_the_target(cells, task, names):
    decoder = dataset_of({"x": X, "y": cells}, task=task).decoder
    assert getattr(decoder, "names", None) == names


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"x": X, "y": cycle("ant", "Ant ")}, {}, "only one class"),
        ({"x": X, "y": cycle(*range(101, 121))}, {}, "codes or amounts.*task='classification'"),
        ({"x": X, "y": cycle("3.1", "3.10", "3.8", "3.9")}, {}, "codes or amounts"),
        ({"x": X, "y": cycle(4.5)}, {"task": "regression"}, "4.5 in every row"),
        ({"x": X[:6], "y": Y[:6]}, {}, "too few rows: 6"),
        ({"x": X, "y": cycle("")}, {}, "'y' of t.csv is empty"),
        ({"x": X, "species": Y}, {"target": "speces"}, "Did you mean 'species'"),
        ({"x": X, "y": Y}, {"target": "3"}, "no column '3'"),
        ({"x": X, "y": Y}, {"target": ""}, "no column ''"),
        ({"x": X, "y": Y}, {"ignore": ["z"]}, "no column 'z'"),
        ({"x": X, "y": Y}, {"ignore": ["y"]}, "is the target"),
        ({"x": X, "y": Y}, {"ignore": ["x"]}, "no column to learn"),
        ({"x": X, "y": Y}, {"task": "regression"}, "line 2, column 'y'"),
        ({"x": X, "y": [*cycle(0, 1)[:-1], "lots"]}, {}, "line 121, column 'y': 'lots'"),
        ({"x": [*X[:-1], "-inf"], "y": Y}, {}, "line 121, column 'x': '-inf' is infinite"),
        ({"x": X, "y": [f"name {i}" for i in range(N)]}, {}, "too many for classes"),
    ],
)
def test_what_cannot_be_learned_gets_its_cause(columns, options, message):
    with pytest.raises(GlassnetError, match=message):
        dataset_of(columns, **options)


def test_nothing_is_left_out_without_a_note():
    result = dataset_of({"x": ["oops", *X[1:]], "y": [*Y[:-3], "odd", "", "NA"]})
    notes = " ".join(result.notes)
    assert len(result.train) == N - 2
    assert "Left out 2 rows with no 'y': line 120, 121" in notes
    assert "line 2, column 'x': 'oops'" in notes and "odd (1)" in notes


@pytest.mark.parametrize(
    ("leak", "target"),
    [
        (np.where(Y == "yes", "paid", "open"), Y),
        (np.where(Y == "yes", 1, 0), Y),
        (np.where(Y == "yes", 50, 0) + RNG.random(N).round(3), Y),
        (np.where(Y == "yes", X.astype(str), ""), Y),
        ((X * 1.2 + 3).round(2), X),
    ],
)
def test_a_column_that_gives_the_target_away_is_pointed_out(leak, target):
    honest = (X + RNG.normal(size=N) / 3).round(3)
    (note,) = dataset_of({"leak": leak, "honest": honest, "y": target}).notes
    assert "'leak' gives the target away" in note


def test_folds_share_out_sorted_classes_and_fit_on_their_own_rows():
    x = np.array([1e6, *X[1:]])
    result = dataset_of({"x": x, "y": ["a"] * 100 + ["b"] * 20})
    assert len(result.train) == N and result.test is None
    assert [np.bincount(fold.test.targets).tolist() for fold in result.folds] == [[20, 4]] * 5
    assert sum(fold.encoder.columns[0].scale < 2 for fold in result.folds) == 1


def test_a_large_table_has_rows_held_out_instead(monkeypatch):
    monkeypatch.setattr(splits, "SMALL", 100)
    result = dataset_of({"x": X, "y": X * 2})
    assert (len(result.train), len(result.test), result.folds) == (96, 24, ())
    # The centre is that of the learned rows alone, rounded so that it gives no cell away.
    (column,), learned = result.encoder.columns, X[result.train.rows]
    assert column.centre == rounded(learned.mean(), learned.std()) != rounded(X.mean(), X.std())
    wanted = (learned - column.centre) / column.scale
    np.testing.assert_allclose(result.train.inputs[:, 0], wanted, atol=1e-6)


def test_a_model_file_holds_no_private_cell():
    columns = {
        "who": [f"secret{i}" for i in range(N)],
        "contact": cycle(*(f"secret{i}@example.org" for i in range(30))),
        "remark": [f"a secret that row {i} told us" for i in range(N)],
        "job": ["secret agent", "secret agent", *cycle("cook", "nurse")[2:]],
        "full name": cycle("secret one", "secret two", "secret three"),
        "seen": ["she told us her very own secret"] * 12
        + [f"visit {i} went well, with nothing to add" for i in range(8)]
        + [""] * (N - 20),
        "pay": [77777.25 if i == 0 else 77777.25 + (-1) ** i * i**2 for i in range(N - 1)] + [""],
        "x": X,
        "y": Y,
    }
    recipe = glassnet.Recipe(epochs=1, engine="reference")
    content = glassnet.train(dataset_of(columns), recipe).to_bytes()
    assert b"job" in content and b"nurse" not in content and b"secret" not in content
    assert b"77777.25" not in content  # the median, which is the first row's own pay


def test_a_value_far_from_all_others_is_pointed_out():
    (note,) = dataset_of({"x": [*X[:50], -876, -876, *X[52:]], "y": Y}).notes
    assert "line 52, column 'x': '-876' is very far" in note
    assert not dataset_of({"x": np.exp(2 * X), "y": Y}).notes


def test_metres_among_centimetres_and_pounds_among_kilograms_are_pointed_out():
    heights = [(140 + i % 50) / (1 if i % 4 != 1 else 100) for i in range(N)]
    (note,) = dataset_of({"height": heights, "y": Y}).notes
    assert "line 3, column 'height': '1.41' is very far" in note
    weights = [f"{40 + i} {'kg' if i % 3 else 'lbs'}" for i in range(N)]
    (note,) = dataset_of({"weight": weights, "x": X, "y": Y}).notes
    assert "'40 lbs' cannot be read" in note


def test_a_code_for_no_reading_counts_as_empty_here_and_in_new_rows():
    y = np.where(np.arange(N) % 9, (X + RNG.normal(size=N) + 9).round(2), -200)
    columns = {"x": np.where(np.arange(N) % 7, X, -200), "y": y}
    dataset = dataset_of(columns)
    assert len(dataset.train) == 106 and "-200 is taken for a missing value" in dataset.notes[1]
    assert dataset.encoder.encode({"x": -200}) == dataset.encoder.encode({"x": None})
    assert dataset_of(columns, keep=["x"]).encoder.columns[0].missing is None
    assert len(dataset_of({"x": X, "y": y}).train) == N  # by itself, it may be a true loss


@pytest.mark.parametrize("combine", [np.add, np.multiply])
def test_columns_that_together_give_the_target_away_are_pointed_out(combine):
    a, b = RNG.integers(1, 300, (2, N))
    (note,) = dataset_of({"a": a, "x": X, "b": b, "y": combine(a, b)}).notes
    assert "'a', 'b' together give the target away" in note


@pytest.fixture(scope="module")
def digits():
    examples = mnist().test
    return examples.inputs[:40], examples.targets[:40]


@pytest.mark.parametrize("form", ["header", "no header", "label last", "shuffled", "with an id"])
def test_784_pixels_and_a_label_are_pictures(digits, form):
    images, labels = digits
    names = ["label", *(f"pixel{i}" for i in range(784))]
    grid = np.array([names, *np.c_[labels, images.reshape(-1, 784)].tolist()])
    rows = {
        "header": grid,
        "no header": grid[1:],
        "label last": np.roll(grid[1:], -1, axis=1),
        "shuffled": grid[:, RNG.permutation(785)],
        "with an id": np.c_[["id", *range(40)], grid],
    }[form]
    table = table_of(rows.tolist())
    dataset = dataset_of_table(table, None)
    assert dataset.encoder.style == "digit"
    np.testing.assert_array_equal(dataset.train.inputs, images)
    np.testing.assert_array_equal(np.array(dataset.decoder.names)[dataset.train.targets], labels)
    np.testing.assert_array_equal(dataset.encoder.from_table(table).inputs, images)


def test_a_wrong_pixel_is_named(digits):
    images, labels = digits
    rows = np.c_[labels, images.reshape(-1, 784)].tolist()
    rows[7][300] = 256
    with pytest.raises(GlassnetError, match="line 8, column 301: '256' is not a pixel"):
        dataset_of_table(table_of(rows), "1")


def test_an_alphabet_in_both_cases_keeps_both():
    letters = cycle(*string.ascii_letters)
    dataset = dataset_of({"x": X, "y": letters})
    assert [dataset.decoder.names[code] for code in dataset.train.targets] == letters


def test_a_code_whose_case_counted_in_training_is_matched_by_case_afterwards():
    encoder = dataset_of({"genotype": cycle("AA", "Aa", "aa"), "y": Y}).encoder
    assert encoder.encode({"genotype": ["aa", "AA"]}).tolist() == [[0, 0, 1], [1, 0, 0]]
