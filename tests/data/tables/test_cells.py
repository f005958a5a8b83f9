import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassnet.data.notation import Notation
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.plain import parse_plain
from glassnet.errors import GlassnetError
from tests.data.tables.samples import column_of, table_of

NAN = float("nan")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "-2e3", "+.5", " 7 "], [1.5, -2000, 0.5, 7]),
        (["1,5", "2"], [1.5, 2]),
        (["1.234,5", "1.234", "950"], [1234.5, 1234, 950]),
        (["1,234.5", "1,234", "950"], [1234.5, 1234, 950]),
        (["1\u00a0234,5", "1'234"], [1234.5, 1234]),
        (["12,34,567", "1,00,000"], [1234567, 100000]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["$1,200.50", "-$3", "$-4", "($5)", "6"], [1200.5, -3, -4, -5, 6]),
        (["3,5 €", "4 €", "12,- €", "-   €"], [3.5, 4, 12, 0]),
        (["Fr. 12.-", "Fr. 3.50"], [12, 3.5]),
        ([" $ -   ", " $ 4.00 "], [0, 4]),
        (["\u22123", "4-", "(5)", "\uff16"], [-3, -4, -5, 6]),
        (["12%", "0.5 %"], [0.12, 0.005]),
        (["2:30", "0:45", "9:15 PM"], [2.5, 0.75, 21.25]),
        (["1:02:06", "0:59:24"], [1.035, 0.99]),
        (["5 kg", "6KG", "7"], [5, 6, 7]),
        (["5 kg", "300 g", "6 kg"], [5, 0.3, 6]),
        (["5 mW", "5 MW", "7 mW"], [5, 5e9, 7]),
        (["964", "5.9k", "1.2M"], [964, 5900, 1.2e6]),
        (["964", "5.9K"], [964, 5900]),
        (["$50k", "$2m", "$900"], [5e4, 2e6, 900]),
        (["50 k€", "900 €"], [5e4, 900]),
        (["300 K", "295 K"], [300, 295]),
        (["3m", "4", "20cm", "5m"], [3, 4, 0.2, 5]),
        (["48:24", "1:00:36", "21:00"], [48.4 / 60, 1.01, 0.35]),
        (["9:30", "10:15:00"], [9.5, 10.25]),
        (["1", "NA", "n/a", "?", "-", "#DIV/0!", "#NV", "None", "", "NaN"], [1] + [NAN] * 9),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    column = column_of(cells)
    np.testing.assert_allclose(column.quantities().values, values)
    assert not len(column.strays)


@pytest.mark.parametrize("stray", ["300 lb", "12 mW", "about 5", "1,2,3", "1-2", "3-Feb"])
def test_another_unit_or_a_word_is_never_read_as_the_number_in_it(stray):
    for usual in ("5 kg", "5", "1:02:06"):
        column = column_of([usual, usual, stray, usual])
        assert np.isnan(column.numbers().values[2]) and column.strays.tolist() == [2]


def test_other_columns_settle_what_a_point_means():
    table = table_of("price;rate\n1.234;0,5\n950;1,25\n")
    assert Cells(table, 0).numbers().values.tolist() == [1234, 950]
    table = table_of("price;rate\n1.234;0.5\n950;1.25\n")
    assert Cells(table, 0).numbers().values.tolist() == [1.234, 950]


def test_a_number_that_could_be_read_two_ways_needs_the_user():
    with pytest.raises(GlassnetError, match=r"line 3, column 'value': '1.234' .* decimal='comma'"):
        column_of(["950", "1.234"]).numbers()
    assert column_of(["950", "1.234"], decimal=",").numbers().values.tolist() == [950, 1234]


@settings(max_examples=40)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_formatted_amounts_come_back(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(",.", marks)) for n in cents]
    assert column_of(cells).numbers().values.tolist() == [n / 100 for n in cents]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d %b %Y",
        "%B %d, %Y",
        "%d-%b-%y",
        "%A, %d %B %Y",
    ],
)
@pytest.mark.parametrize("time", ["", " %H:%M", "T%H:%M:%SZ", " %I:%M %p", " %I:%M:%S %p GMT+1"])
def test_dates_as_people_write_them(form, time):
    moments = [datetime.datetime(2024, 1, 2, 18), datetime.datetime(1999, 12, 31, 0)]
    numbers = column_of([moment.strftime(form + time) for moment in moments]).quantities()
    assert numbers.kind == "date"
    assert numbers.values.tolist() == [19724.75 if time else 19724, 10956]


@pytest.mark.parametrize(
    "cell", ["1970. 01. 02. 18:00", "2. 1. 1970 18.00.00", "1970年1月2日 6:00:00 p.\xa0m. GMT-5"]
)
def test_dates_as_forms_write_them_in_other_countries(cell):
    assert column_of([cell]).quantities().values.tolist() == [1.75]


def test_a_height_in_metres_among_bare_ones_is_not_in_millions():
    assert np.isnan(column_of(["172", "165", "1.7m", "180"]).numbers().values[2])


def test_a_month_is_its_first_day():
    numbers = column_of(["1970-02", "1970/03", "Feb 1970", "March 1970"]).quantities()
    assert (numbers.kind, numbers.values.tolist()) == ("date", [31, 59, 31, 59])


def test_a_date_that_could_be_read_two_ways_needs_the_user():
    with pytest.raises(GlassnetError, match=r"'01/02/1970' .* dates='day-first'"):
        column_of(["01/02/1970"]).quantities()
    assert column_of(["01/02/1970"], dates="day-first").quantities().values.tolist() == [31]
    assert column_of(["01/02/1970"]).dates(Notation(day_first=False)).values.tolist() == [1]


def test_spellings_of_one_label_join_under_the_commonest():
    labels = column_of(["Café", "Café", " CAFÉ ", "cafe\u0301.", "tea", "NA", "None"]).labels()
    assert labels.names == ("Café", "None", "tea")
    assert labels.codes.tolist() == [0, 0, 0, 0, 2, -1, 1]


def test_na_among_two_letter_codes_is_a_place():
    assert column_of(["EU", "NA", "AS"]).labels().names == ("AS", "EU", "NA")


def test_labels_that_are_numbers_keep_their_order_and_their_values():
    assert column_of(["10", "2", "2", "2.0", "-1"]).labels().names == ("-1", "2", "10")


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["C", "c", "G", "g"], 4),
        (["AABB", "AaBb", "aabb", "AAbb"], 4),
        (["A"] * 9 + ["a", "B"], 2),
        (["M", "m", "F", "f"], 2),
        (["Male", "male", "UK", "uk"], 2),
    ],
)
def test_case_counts_only_where_it_carries_meaning(cells, count):
    assert len(column_of(cells * 3).labels().names) == count


@settings(max_examples=200)
@given(
    st.lists(st.text("0123456789.-e ", min_size=1, max_size=26) | st.floats().map(repr), max_size=4)
)
def test_the_quick_way_reads_what_python_reads(cells):
    cells = [*cells, *["-12.345"] * 400, *cells]
    found = parse_plain("\x00".join(cells).encode(), ".")
    try:
        wanted = [NAN if cell == "-" else float(cell) for cell in cells]
    except ValueError:
        assert found is None
    else:
        np.testing.assert_allclose(found, wanted, rtol=3e-16)
