import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

from glassnet.data.columns import CategoryColumn, NumberColumn
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.model.migrations import migrated
from tests.data.tables.samples import dataset_of, table_of

ENCODER = TableEncoder(
    columns=(
        NumberColumn(name="mass_g", fill=12, centre=10, scale=2),
        CategoryColumn(name="colour", categories=("blue", "red")),
    ),
    target="y",
    header=("id", "mass_g", "y", "colour"),
)
INPUTS = [[2, 0, 1], [1, 1, 0]]
COLUMNS = {"colour": ["red", "blue"], "extra": [1, 2], "mass_g": [14, None]}


def one_number(**fields):
    return TableEncoder(
        columns=(NumberColumn(name="a", **{"fill": 0, "centre": 0, "scale": 1, **fields}),)
    )


@pytest.mark.parametrize(
    "raw",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS, index=[7, 3]),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).astype({"colour": "category"}),
        pd.DataFrame([[14, "red"], [None, "blue"]]),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast({"colour": pl.Categorical}).lazy(),
        [{"Mass (g)": "14", "COLOUR": " Red"}, {"COLOUR": "blue"}],
        [[14, "red"], [None, "blue"]],
        [(1, 14.0, "red"), (2, np.nan, "blue")],
        np.array([[1, 14, "?", "red"], [2, np.nan, "?", "blue"]], object),
        np.array([("red", 14), ("blue", np.nan)], [("colour", "U4"), ("mass_g", "f4")]),
        table_of("colour;mass_g\nred;14,0\nblue;\n"),
        table_of("14,red\nNA,blue\n"),
    ],
)
def test_whatever_users_hold_is_encoded_alike(raw):
    inputs = ENCODER.encode(raw)
    assert inputs.dtype == np.float32 and inputs.tolist() == INPUTS


@pytest.mark.parametrize(
    "raw", [{"mass_g": 14, "colour": "red"}, [14, "red"], pd.DataFrame(COLUMNS).iloc[0]]
)
def test_one_row_needs_no_list_around_it(raw):
    assert ENCODER.encode(raw).tolist() == INPUTS[:1]


def test_an_unseen_category_counts_as_empty_and_is_named():
    inputs, notes = ENCODER.from_table(table_of("mass_g,colour\n10,green\n10,\n"))
    assert inputs.tolist() == [[0, 0, 0]] * 2
    assert len(notes) == 1 and "'green'" in notes[0]


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({"mass_g": 1, "color": "red"}, "lacks the column 'colour'.* Did you mean 'color'"),
        ({"mass_g": "heavy", "colour": "red"}, "row 1, column 'mass_g': 'heavy'"),
        ({"mass_g": np.inf, "colour": "red"}, "infinite"),
        ({"mass_g": [1, 2], "colour": ["red"]}, "different lengths"),
        ([[1]], r"takes 2 values a row \(mass_g, colour\), not 1"),
        ([[1, "red"], [2]], "Row 2"),
        (np.zeros((2, 2, 2)), "several values"),
        ("rows.csv", "takes a frame"),
        ([], "empty"),
    ],
)
def test_bad_input_gets_its_cause(raw, message):
    with pytest.raises(GlassnetError, match=message):
        ENCODER.encode(raw)


def test_a_column_with_nothing_in_it_is_named():
    _, (note,) = ENCODER.from_table(table_of("mass_g,colour\n,red\n,blue\n"))
    assert "'mass_g' is empty" in note


def test_a_frame_without_rows_has_no_answers():
    assert ENCODER.encode(pd.DataFrame(COLUMNS).head(0)).shape == (0, 3)


def test_large_values_keep_their_small_differences():
    encoder = one_number(centre=1.7e9)
    assert encoder.encode(np.array([[1.7e9 + 1]])) == encoder.encode({"a": "1700000001"}) == 1


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/1970"],
        ["1970-02-01"],
        ["25600"],
        [datetime.date(1970, 2, 1)],
        pd.to_datetime(["1970-02-01"]),
        pd.Series(pd.to_datetime(["1970-02-01"], utc=True)),
        pl.Series([datetime.date(1970, 2, 1)]),
    ],
)
def test_dates_are_read_as_in_training(cells):
    assert one_number(kind="date", day_first=True).encode({"a": cells}) == 31


def test_a_unit_other_than_the_training_one_is_converted_or_refused():
    assert one_number(unit="kg").encode({"a": ["3 kg", "4", "500 g"]}).tolist() == [[3], [4], [0.5]]
    assert one_number().encode({"a": "50k"}) == one_number(unit="$").encode({"a": "$50K"}) == 50_000
    assert one_number(unit="h:m:s", fill=0.9).encode({"a": "45:00"}) == 0.75
    for cell in ("3 lb", "12k"):
        with pytest.raises(GlassnetError, match=cell):
            one_number(unit="kg").encode({"a": cell})


@pytest.mark.parametrize(("unit", "cell"), [("k", "5k"), ("mw", "5 MW")])
def test_a_unit_that_format_1_stored_keeps_its_meaning(unit, cell):
    assert one_number(unit=unit).encode({"a": cell}) == 5


@pytest.mark.parametrize("version", [1, 2])
def test_durations_that_format_1_learned_as_dates_keep_their_value(version):
    column = {"kind": "date", "name": "a", "fill": -25_567, "centre": -25_567, "scale": 1}
    stored = {"encoder": {"columns": [column]}, "layers": [], "recipe": {"layers": []}}
    encoder = json.loads(migrated(json.dumps(stored), version))["encoder"]
    assert TableEncoder.model_validate_json(json.dumps(encoder)).encode({"a": "36:00:00"}) == 0.5


def test_a_name_that_is_given_twice_is_asked_about():
    with pytest.raises(GlassnetError, match="'mass_g' twice, as columns 1 and 3"):
        ENCODER.from_table(table_of("mass_g,colour,mass_g\n1,red,2\n"))
    with pytest.raises(GlassnetError, match="'mass_g' twice"):
        ENCODER.from_text("mass_g=1,colour=red,Mass_G=2")


@pytest.mark.parametrize(
    ("unit", "centre", "cell"),
    [("%", 0.12, "12%"), ("%", 0.12, 0.12), ("%", 0.12, 12), ("", 12, "12%"), ("", 0.12, "12%")],
)
def test_percent_signs_may_come_and_go(unit, centre, cell):
    encoder = one_number(unit=unit, centre=centre, scale=centre / 2)
    assert encoder.encode({"a": cell}) == pytest.approx(0, abs=1e-6)


def test_a_bare_number_in_a_column_of_per_cents_is_per_cent():
    encoder = dataset_of({"a": [f"{5 + i}%" for i in range(90)], "y": [0, 1] * 45}).encoder
    for typed in ("2", "3", "60"):
        assert encoder.from_text(typed).inputs == encoder.from_text(typed + "%").inputs
    assert encoder.encode({"a": 0.6}) == encoder.from_text("60%").inputs  # as a frame holds it
    assert encoder.show(encoder.from_text("60%").inputs[0]) == ["60%"]
    with pytest.raises(GlassnetError, match=r"could be 0.6% or 60%"):
        encoder.from_text("0.6")


def test_a_value_far_from_the_training_data_gets_a_note():
    _, (note,) = ENCODER.from_table(table_of("mass_g,colour\n14000,red\n"))
    assert "line 2, column 'mass_g': '14000' is far" in note
