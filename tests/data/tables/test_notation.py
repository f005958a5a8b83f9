"""A column has one reading. Training settles it, or asks, and later rows keep to it."""

import datetime
import gzip
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassnet
from glassnet.data.recoding import targets_for
from glassnet.data.tables.roles.target import read_known_target
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.kinds.tables.encoder import TableEncoder
from tests.data.tables.samples import (
    HEADER,
    column_of,
    dataset_of,
    dataset_of_table,
    fruit,
    table_of,
    text_of,
    workbook_of,
)

N = 60
DAYS = [datetime.date(2024, 1, 1) + datetime.timedelta(3 * i) for i in range(N)]
COLUMNS = {
    "km": ["12,5", *(f"{3 * i}.{100 + i}" for i in range(1, N))],
    "metres": [f"{1 + i / 37:.3f}" for i in range(N - 1)] + ["0.5"],
    "share": [f"{5 + i}%" if i % 5 else 5 + i for i in range(N)],
    "length": [f"{i // 3}:10" if i % 4 else f"1:{i:02}:00" for i in range(N)],
    "song": [f"{2 + i % 4}:{i:02}" for i in range(N)],
    "seen": [f"{i % 24}:{i:02}:30" for i in range(N)],
    "mass": [f"{1 + i} kg" for i in range(N)],
    "views": [900 + i if i % 2 else f"{1 + i}K" for i in range(N)],
    "sold": [f"{day:%d/%m/%Y}" for day in DAYS],
    "place": ["EU", "NA", "AS"] * (N // 3),
}


def learned(name, **options):
    return dataset_of({name: COLUMNS[name], "y": np.arange(N) % 2}, **options).encoder


ENCODERS = {name: learned(name) for name in COLUMNS}


def inputs_of(name, cells, **options):
    rows = [[name, "other"], *([cell, "x"] for cell in cells)]
    table = table_of(text_of(rows, "\t"), expected=[name], **options)
    return ENCODERS[name].from_table(table).inputs


@pytest.mark.parametrize(
    ("name", "cell", "meaning"),
    [
        ("km", "120.500", 120_500),
        ("metres", "1.500", 1.5),
        ("share", "50", "50%"),
        ("length", "4:00", 4 / 60),
        ("length", "0:04:00", 4 / 60),
        ("length", "1:05", 65 / 3600),
        ("song", "0:03:30", "3:30"),
        ("seen", "9:30", 9.5),
        ("mass", "2500 g", 2.5),
        ("views", "0.05m", 50_000),
        ("sold", "01/02/2024", "2024-02-01"),
    ],
)
def test_later_rows_are_read_as_in_training(name, cell, meaning):
    encoder = TableEncoder.model_validate_json(ENCODERS[name].model_dump_json())
    for inputs in (inputs_of(name, [cell]), encoder.from_text(cell).inputs):
        np.testing.assert_allclose(inputs, encoder.encode({name: meaning}), atol=1e-6)


def test_a_file_from_another_country_is_read_rightly_or_asked_about():
    assert (inputs_of("metres", ["1,625", "1,5"]) == inputs_of("metres", [1.625, 1.5])).all()
    for name, cells in [("metres", ["1,625"]), ("km", ["120,500", "1.5", "2.5"])]:
        with pytest.raises(GlassnetError, match="decimal='point'"):
            inputs_of(name, cells)
    assert inputs_of("km", ["120,500"], decimal=".") == inputs_of("km", [120_500])
    with pytest.raises(GlassnetError, match="dates='month-first'"):
        inputs_of("sold", ["01/02/2024", "01/25/2024"])


def test_a_column_of_whole_numbers_takes_each_files_own_mark():
    encoder = dataset_of({"km": np.arange(N) * 1500, "y": np.arange(N) % 2}).encoder
    table = table_of("km;litres\n76.630;1,6\n")
    assert encoder.from_table(table).inputs == encoder.encode({"km": 76_630})


def test_a_workbooks_numbers_are_never_in_doubt():
    table = table_of(workbook_of({"a": [["km"], [120.125], ["1,5"]]}), expected=["km"])
    assert ENCODERS["km"].from_table(table).inputs[0] == ENCODERS["km"].encode({"km": 120.125})


_CELLS = st.from_regex(
    r"[1-9]\d{0,2}([.,]\d{1,3})?(%|K|m| g| kg)?|0\.\d|\d:[0-5]\d(:00)?"
    r"|[012]\d/[012]\d/2024|NA|EU|",
    fullmatch=True,
    alphabet=st.characters(codec="ascii"),
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from([*COLUMNS]), _CELLS, st.lists(_CELLS, max_size=3))
def test_no_cell_is_read_otherwise_for_its_neighbours(name, cell, others):
    answers = []
    for neighbours in ([], others, COLUMNS[name]):
        try:
            answers.append(inputs_of(name, [*neighbours, cell])[-1].tolist())
        except GlassnetError as error:
            assert "line" in str(error)
    assert all(answer == answers[0] for answer in answers)


@pytest.mark.parametrize(
    ("cells", "question"),
    [
        (["1,790", "1,744"], "decimal='comma'"),
        ([f"{day:%y-%m-%d}" for day in DAYS], "dates='year-first'"),
        (["1:10:00", "20:30:00", "9:10"], "hours or with minutes"),
        (["50%", "60%", "0.7"], "0.7% or 70%"),
    ],
)
def test_two_readings_that_fit_are_asked_about(cells, question):
    with pytest.raises(GlassnetError, match=question):
        column_of(cells, "\t").quantities()


@pytest.mark.parametrize("form", ["%y-%m-%d", "%d-%m-%y"])
def test_years_of_two_digits(form):
    order = "year-first" if form[1] == "y" else None
    days = column_of([f"{day:{form}}" for day in DAYS], dates=order).quantities().values
    assert days.tolist() == [19723 + 3 * i for i in range(N)]


@pytest.mark.parametrize(
    ("name", "cells", "detail"),
    [
        ("miles_to_date", [29_484, 45_951, 55_387], "29484 to 55387"),
        ("event", ["400m", "1500m", "5k", "10k"], "each for 5k, 10k, 400m, 1500m"),
        ("event", ["400m", "800m", "5k", "10k"], "each for 5k, 10k, 400m, 800m"),
        ("fans", ["400k", "950k", "1.2m"], "400000 to 1200000"),
        ("colour", ["2700K", "4000k", "6500", "2700K"], "2700 to 6500 K"),
        ("low", [-9, *range(19)], "-9 to 18"),
        ("rating", [-9, 1, 2, 3, 4, 5], "-9 counts as empty"),
        ("element", ["Na", "K", "Cu"], "Cu, K, Na"),
    ],
)
def test_a_column_is_not_reinterpreted_on_a_hunch(name, cells, detail):
    dataset = dataset_of({name: np.resize(cells, N), "y": np.arange(N) % 7 % 2})
    assert detail in dataset.columns[0].detail


def test_a_target_is_scored_in_the_unit_that_it_was_learned_in():
    decoder = dataset_of({"x": range(N), "y": COLUMNS["mass"]}).decoder
    _, targets, _ = read_known_target(column_of(["2500 g", "500 g"]).table, [0], decoder)
    assert decoder.decode_targets(targets) == pytest.approx([2.5, 0.5], abs=1e-4)


def test_a_few_words_among_a_targets_amounts_are_left_out():
    dataset = dataset_of({"x": range(N), "y": ["Call us"] * 4 + [i * i for i in range(N - 4)]})
    assert len(dataset.train) == N - 4 and dataset.decoder.kind == "number"
    assert "'Call us'" in dataset.notes[0]


@pytest.mark.parametrize("title", [["South"], ["South", "", "", ""]])
def test_a_second_title_and_header_are_skipped(title):
    table = table_of([["North"], HEADER, *fruit(30), [], title, HEADER, *fruit(30)])
    assert len(table) == 60 and "'South'" in " ".join(table.notes)


def test_a_hidden_sheet_is_read_only_by_name():
    sheets = {"shown": [HEADER, *fruit(12)], "old": [HEADER, *fruit(40)]}
    book, file = openpyxl.load_workbook(io.BytesIO(workbook_of(sheets))), io.BytesIO()
    book["old"].sheet_state = "hidden"
    book.save(file)
    assert [len(table_of(file.getvalue(), sheet=sheet)) for sheet in (None, "old")] == [12, 40]


@pytest.mark.parametrize("unit", [b",", b"\n", b"1,"])
def test_a_small_file_that_unzips_to_a_huge_one_is_refused(unit):
    with pytest.raises(GlassnetError, match="unzips past the limit"):
        table_of(gzip.compress(unit * 21_000_000, 1))


def test_a_model_keeps_that_years_come_first():
    columns = {"a": [f"{day:%y/%m/%d}" for day in DAYS], "y": np.arange(N) % 2}
    rows = [[*columns], *zip(*columns.values(), strict=True)]
    encoder = dataset_of_table(table_of(rows, dates="year-first"), "y").encoder
    assert (encoder.encode({"a": "24/02/03"}) == encoder.encode({"a": "2024-02-03"})).all()


@pytest.mark.parametrize("neighbour", ["25/04/2024", "04/25/2024", "25.04.2024", "2024-04-25"])
def test_with_no_stored_order_the_other_rows_do_not_settle_a_date(neighbour):
    encoder = dataset_of({"a": [f"{day:%Y-%m-%d}" for day in DAYS], "y": np.arange(N) % 2}).encoder
    with pytest.raises(GlassnetError, match="'03/04/2024' could be either"):
        encoder.encode({"a": [neighbour, "03/04/2024"]})
    assert (encoder.encode({"a": neighbour}) == encoder.encode({"a": "2024-04-25"})).all()
    assert (encoder.encode({"a": "03.04.2024"}) == encoder.encode({"a": "2024-04-03"})).all()


def test_a_raised_digit_is_not_one_more_digit():
    cells = column_of(["5", "6", "10³"])
    assert cells.numbers().is_empty.tolist() == [False, False, True] and len(cells.strays) == 1


def test_bedtimes_run_on_through_midnight_but_lengths_do_not():
    minutes = [21 * 60 + 6 * i for i in range(45)]
    rows = [["x", "y"], *([m, f"{m // 60 % 24}:{m % 60:02}"] for m in minutes)]
    model = glassnet.train(dataset_of_table(table_of(rows), "y", split="random"))
    assert model.predict({"x": [1_434, 1_446]}) == pytest.approx([23.9, 24.1], abs=0.1)
    known = read_known_target(
        table_of(rows), [1], glassnet.load(InMemoryFile("m", model.to_bytes())).decoder
    )
    assert model.decoder.decode_targets(known[1])[-1] == pytest.approx(25.4)
    lengths = [["x", "y"], *([i, f"{i // 6}:{i % 6}0"] for i in range(30)), [99, "23:50"]]
    assert dataset_of_table(table_of(lengths), "y").decoder.limits[0] == 0


def bedtimes(half_hours):
    rows = [[half, f"{half // 2 % 24}:{half % 2 * 3}0"] for half in half_hours] * 6
    return dataset_of_table(table_of([["x", "y"], *rows]), "y", split="random", task="regression")


def test_bedtimes_run_on_though_nobody_chose_midnight():
    assert bedtimes([42, 44, 46, 50]).decoder.limits[0] > 20


def test_a_model_is_scored_by_its_own_clock_whatever_the_new_rows_suggest():
    night, early = bedtimes(range(42, 52)), bedtimes(range(48, 52))
    assert night.decoder.day_start and not early.decoder.day_start
    for model_data, new in (night, early), (early, night):
        hours = model_data.decoder.decode_targets(targets_for(model_data.decoder, new.train))
        start = model_data.decoder.day_start
        assert start - 1e-3 < hours.min() and hours.max() < start + 23.9
    assert glassnet.evaluate(glassnet.train(night), early).score > 0.9
