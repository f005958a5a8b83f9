import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassnet.data.tables.cells import Cells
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
        (["3,5 €", "4 €"], [3.5, 4]),
        (["\u22123", "4-", "(5)", "\uff16"], [-3, -4, -5, 6]),
        (["12%", "0.5 %"], [0.12, 0.005]),
        (["2:30", "0:45", "9:15 PM"], [2.5, 0.75, 21.25]),
        (["1:02:06", "0:59:24"], [1.035, 0.99]),
        (["5 kg", "6KG", "7"], [5, 6, 7]),
        (["1", "NA", "n/a", "?", "-", "#DIV/0!", "None", "", "NaN"], [1] + [NAN] * 8),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    column = column_of(cells)
    np.testing.assert_allclose(column.quantities().values, values)
    assert not len(column.strays)


@pytest.mark.parametrize("stray", ["300 g", "12k", "about 5", "1,2,3", "1-2", "2:30"])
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
    ],
)
@pytest.mark.parametrize("time", ["", " %H:%M", "T%H:%M:%SZ", " %I:%M %p", " %I:%M:%S %p GMT+1"])
def test_dates_as_people_write_them(form, time):
    moments = [datetime.datetime(2024, 1, 2, 18), datetime.datetime(1999, 12, 31, 0)]
    numbers = column_of([moment.strftime(form + time) for moment in moments]).quantities()
    assert numbers.kind == "date"
    assert numbers.values.tolist() == [19724.75 if time else 19724, 10956]


def test_a_month_is_its_first_day():
    numbers = column_of(["1970-02", "1970/03", "Feb 1970", "March 1970"]).quantities()
    assert (numbers.kind, numbers.values.tolist()) == ("date", [31, 59, 31, 59])


def test_a_date_that_could_be_read_two_ways_needs_the_user():
    with pytest.raises(GlassnetError, match=r"'01/02/1970' .* dates='day-first'"):
        column_of(["01/02/1970"]).quantities()
    assert column_of(["01/02/1970"], day_first=True).quantities().values.tolist() == [31]
    assert column_of(["01/02/1970"]).dates(day_first=False).values.tolist() == [1]


def test_spellings_of_one_label_join_under_the_commonest():
    labels = column_of(["Café", "Café", " CAFÉ ", "cafe\u0301.", "tea", "NA", "None"]).labels()
    assert labels.names == ("Café", "None", "tea")
    assert labels.codes.tolist() == [0, 0, 0, 0, 2, -1, 1]


def test_na_among_two_letter_codes_is_a_place():
    assert column_of(["EU", "NA", "AS"]).labels().names == ("AS", "EU", "NA")


def test_labels_that_are_numbers_keep_their_order_and_their_values():
    assert column_of(["10", "2", "2", "2.0", "-1"]).labels().names == ("-1", "2", "10")
