import csv
import datetime
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.files import reading
from glassnet.errors import GlassnetError
from tests.data.tables.samples import (
    HEADER,
    dataset_of_table,
    fruit,
    table_of,
    text_of,
    workbook_of,
)

ROWS = fruit()
CLEAN = text_of([HEADER, *ROWS])
BODY = text_of(ROWS)

SAME_TABLE = {
    "semicolons": text_of([HEADER, *ROWS], ";"),
    "tabs": text_of([HEADER, *ROWS], "\t"),
    "bars": text_of([HEADER, *ROWS], "|"),
    "spaces after commas": text_of([HEADER, *ROWS], ", "),
    "windows line ends": text_of([HEADER, *ROWS], end="\r\n"),
    "old mac line ends": text_of([HEADER, *ROWS], end="\r"),
    "separator after each row": text_of([HEADER, *ROWS], end=",\n"),
    "separator after the header": text_of([HEADER], end=",\n") + BODY,
    "separator after the data": text_of([HEADER]) + text_of(ROWS, end=",\n"),
    "quotes": text_of([[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]]),
    "blank lines": "\n\n" + text_of([HEADER, *ROWS], end="\n \n"),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "parquet": pd.DataFrame(ROWS, columns=HEADER).to_parquet(),
    "workbook": workbook_of({"data": [HEADER, *ROWS]}),
}
WITH_ROWS_TO_SKIP = {
    "empty rows": text_of([HEADER, *ROWS], end="\n \n,,,\n"),
    "title": "Fruit of 2024\n\n" + CLEAN,
    "padded title": "Fruit of 2024,,,\n,,,\n" + CLEAN,
    "title with commas": "Fruit, nuts, and berries\n" + CLEAN,
    "details": "Exported,2024-01-17\nBy,Orchard 4\n\n" + CLEAN,
    "groups": "Shape,Shape,Other,Other\n" + CLEAN,
    "sep line": "sep=,\n" + CLEAN,
    "units": text_of([HEADER, ["cm", "", "g", ""]]) + BODY,
    "all units": text_of([HEADER, ["cm", "name", "g", "label"]]) + BODY,
    "dashes": text_of([HEADER, ["-", "", "-", ""]]) + BODY,
    "totals": CLEAN + "Total,,75210.3,\n",
    "statistics": CLEAN + "\nMin,,900,\nMax,,3000,\nStd dev,,610,\n",
    "subtotal": text_of([HEADER, *ROWS[:9], ["Oslo Total", "", 9000, ""], *ROWS[9:]]),
    "comment": text_of([HEADER, *ROWS[:9], ["# new scales"], *ROWS[9:]]),
    "source": CLEAN + "\nSource: our orchard\n",
    "source with commas": CLEAN + "\nSource: our orchard, weighed by hand\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "two files joined": text_of([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "workbook": workbook_of({"data": [["Fruit"], [], HEADER, *ROWS, ["Total", None, 75210.3]]}),
}


def preview(table, count):
    return [list(row) for row in zip(*next(table.runs()), strict=True)][:count]


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_to_save_a_table_gives_the_same_cells(form):
    table = table_of(SAME_TABLE[form])
    assert (list(table.names), preview(table, 99), table.notes) == (HEADER, ROWS, ())


@pytest.mark.parametrize("expected", [[], ["kind"]])
@pytest.mark.parametrize("form", WITH_ROWS_TO_SKIP)
def test_rows_around_the_data_are_skipped_with_a_note(form, expected):
    table = table_of(WITH_ROWS_TO_SKIP[form], expected=expected)
    assert (list(table.names), preview(table, 99)) == (HEADER, ROWS)
    assert "Skipped" in table.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["NA", "Oslo", "NA", "lime"], *ROWS],
        [["about 5", "Oslo", "912", "lime"], *ROWS],
        [[row[1], row[3]] for row in ROWS],
        [[i % 2, i % 3, i % 5, 1] for i in range(30)],
    ],
)
def test_a_table_without_a_header_loses_no_row(rows):
    table = table_of(rows)
    assert not table.has_header and len(table) == len(rows)
    assert table.names[0] == "column 1"


@pytest.mark.parametrize(
    "header", [["0", "1", "2", "3"], ["name", "2021", "2022", "2023"], ["0", "1", "2", "y"]]
)
def test_numbers_can_be_column_names(header):
    rows = [[i * 0.5, i + 7, i % 4, i * i] for i in range(1, 20)]
    assert list(table_of([header, *rows]).names) == header


def test_a_name_that_is_asked_for_shows_where_the_header_is():
    rows = [["400", "450", "520", "kind"], *([i, i / 2, i * 3, "ab"[i % 2]] for i in range(20))]
    assert table_of(rows, expected=["Kind"]).has_header


def test_blank_and_repeated_names_become_distinct():
    table = table_of([["", "size", "size", " kind "], *ROWS])
    assert table.names == ("column 1", "size", "size (2)", "kind")


def test_columns_lined_up_with_spaces():
    table = table_of("".join(f"  {i / 4:6.2f}  {i * 37:5} {i % 2}\n" for i in range(30)))
    assert preview(table, 2) == [["0.00", "0", "0"], ["0.25", "37", "1"]]


def test_a_tab_among_the_spaces_parts_columns_too():
    table = table_of("".join(f'{i / 4}   {i}  7\t"van no {i}"\n' for i in range(30)))
    assert preview(table, 1) == [["0.0", "0", "7", "van no 0"]]


def test_a_stray_cell_in_a_sheets_far_corner_is_named():
    book = openpyxl.load_workbook(io.BytesIO(workbook_of({"data": [HEADER, *ROWS]})))
    book.active["XFD1048576"] = "oops"
    book.save(file := io.BytesIO())
    with pytest.raises(GlassnetError, match="column 16,384 and row 1,048,576"):
        table_of(file.getvalue())


def test_a_last_row_of_data_is_not_taken_for_a_footer():
    rows = [[["mean", "kind"][i % 2], i, i * 2] for i in range(11)]
    assert len(table_of([["mood", "a", "b"], *rows])) == 11
    assert len(table_of([HEADER, *ROWS, ["5.5", "", "", ""]])) == len(ROWS) + 1
    assert len(table_of([["shop", "a", "b"], *rows, ["Total Wine", 3, 4]])) == 12
    assert len(table_of([["pupil", "a", "b"], *rows[:-1], ["Max", 3, ""]])) == 11
    assert len(table_of([["sex", "a", "b"], ["Total", 3, 4], ["#1 fan", 5, 6], *rows])) == 13


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("5.5,Oslo,lime", "line 12 has 3 cells, but the header has 4"),
        ("5,5,Oslo,900,lime", "line 12 has 5 cells, but the header has 4"),
        ('5.5,Oslo,900,"lime', "line 12: a quotation mark is never closed"),
    ],
)
def test_a_broken_row_is_named(line, message):
    with pytest.raises(GlassnetError, match=message):
        table_of(text_of([HEADER, *ROWS[:10], [line], *ROWS[10:]]))


def test_a_file_cut_short_in_its_last_row_is_named():
    with pytest.raises(GlassnetError, match="line 42 has 2 cells"):
        table_of(CLEAN + "5.5,Os")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"a,b\n", "no rows"),
        (gzip.compress(CLEAN.encode())[:-20], "cut short"),
        (b"PAR1 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (bytes(range(256)) * 9, "not a table"),
        (b"<!DOCTYPE html>\n<html><body>Not found</body></html>\n", "web page"),
        (b"1," * 30_000, "limit of 20,000 columns"),
    ],
)
def test_what_is_no_table_is_refused(content, message):
    with pytest.raises(GlassnetError, match=message):
        table_of(content)


@pytest.mark.parametrize("text", ["\u22123", "№ ℃", "É", "½ ± ×"])  # noqa: RUF001
def test_a_few_odd_characters_do_not_hide_utf_8(text):
    assert preview(table_of(f"a,b\n{text},1\n"), 1) == [[text, "1"]]


def test_a_code_page_that_rests_on_few_words_is_never_assumed_in_silence():
    content = text_of([["size", "kind"], [1, "rašymo"], [2, "tavă"]]).encode("cp1250")
    (note,) = table_of(content).notes
    assert "'tavã' could also be 'tavă'" in note and "encoding='cp1250'" in note
    assert not table_of(content, encoding="cp1250").notes
    assert not table_of(
        text_of([["a", "b"], *([1, f"Tromsø {c}ø"] for c in "abcdefghijk")]).encode("cp1252")
    ).notes


def test_another_encoding_can_be_named():
    content = text_of([["名前", "x"], ["東京", 1]]).encode("shift_jis")
    assert preview(table_of(content, encoding="shift_jis"), 1) == [["東京", "1"]]
    with pytest.raises(GlassnetError, match="no encoding 'klingon'"):
        table_of(content, encoding="klingon")
    with pytest.raises(GlassnetError, match="encoding"):
        table_of(content, encoding="utf-8")


def ods_of(rows):
    namespaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table")
    )
    sheet = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table>'
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<a {namespaces}>{sheet}</office:spreadsheet></a>")
    return file.getvalue()


def test_an_ods_may_repeat_empty_cells_but_not_millions_of_filled_ones():
    cell = '<table:table-cell table:number-columns-repeated="{}" {}/>'.format
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    seven = 'office:value-type="float" office:value="7"'
    table = table_of(ods_of(row(3, cell(2, seven) + cell(16_382, "")) + row(10**6, cell(99, ""))))
    assert preview(table, 9) == [["7", "7"]] * 3
    with pytest.raises(GlassnetError, match="past the limit"):
        table_of(ods_of(row(10**6, cell(90, seven))))
    with pytest.raises(GlassnetError, match="unzips past the limit"):
        table_of(ods_of(" " * 21_000_000))


def test_a_workbooks_text_may_have_decimal_commas_and_its_numbers_never_do():
    content = workbook_of({"data": [["a", "b"], ["1,5", 1.234], ["1,250", "2.500"]]})
    for table in (table_of(content), table_of(content, decimal=",")):
        values = [Cells(table, i).quantities().values.tolist() for i in (0, 1)]
        assert values == [[1.5, 1.25], [1.234, 2500]]


def test_the_sheet_with_the_data_is_chosen_and_named():
    notes = [["column", "meaning"], *([name, "see the book"] for name in HEADER)]
    content = workbook_of({"About": notes, "Empty": [], "Data": [HEADER, *ROWS]})
    table = table_of(content, expected=["kind"])
    assert len(table) == len(ROWS) and "'Data'" in table.notes[0]
    assert table_of(content, sheet="about").names == ("column", "meaning")
    with pytest.raises(GlassnetError, match=r"no sheet 'Prices'. It has: About, Empty, Data"):
        table_of(content, sheet="Prices")


def test_a_workbook_keeps_tiny_numbers_and_dates():
    rows = [["mass", "day"], [1.25e-12, datetime.date(1970, 1, 11)], [1.234, None]]
    table = table_of(workbook_of({"data": rows}))
    assert Cells(table, 0).quantities().values.tolist() == [1.25e-12, 1.234]
    assert Cells(table, 1).quantities().values[0] == 10


def test_a_long_file_is_read_in_parts_with_the_right_line_numbers(monkeypatch):
    monkeypatch.setattr(reading, "_CELLS_IN_A_RUN", 900)
    monkeypatch.setattr("glassnet.data.tables.table._BYTES_IN_MEMORY", 700)
    rows = fruit(1000)
    rows[500][1] = '"two\nlines"'
    rows[900][0] = "inf"
    table = table_of(text_of([HEADER, *rows]) + "Total,,5,\n")
    assert len([*table.runs()]) > 3 and table.column(2) == [row[2] for row in rows]
    with pytest.raises(GlassnetError, match="line 903, column 'size': 'inf' is infinite"):
        Cells(table, 0).numbers()


CELL = st.text('ab1.é ,;"\n\t', max_size=6).map(lambda text: text.strip() or "x")


@settings(max_examples=40)
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=9), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_comes_back(pairs, separator):
    rows = [*ROWS[:10], *(["1.5", a, "2.5", b] for a, b in pairs), *ROWS[10:]]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([HEADER, *rows])
    assert preview(table_of(file.getvalue()), 99) == rows


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(0, 330), st.text('1,;"\n -%/e\x00\\', max_size=3)), max_size=6)
)
def test_a_damaged_file_gives_a_study_or_a_message(damage):
    text = text_of([HEADER, *fruit(14)])
    for place, insert in damage:
        text = text[:place] + insert + text[place + 1 :]
    try:
        assert len(dataset_of_table(table_of(text), "4").train) >= 10
    except GlassnetError as error:
        assert "t.csv" in str(error)


def test_a_row_of_empty_cells_is_not_skipped_in_silence():
    table = table_of(CLEAN + "\n,,,\n" + BODY)
    assert table.notes == ("Skipped 1 row of empty cells: line 43.",)


def test_row_names_without_a_heading_get_their_own_advice():
    rows = [[number, *row] for number, row in enumerate(ROWS, 1)]
    with pytest.raises(GlassnetError, match="as R writes, add a name to the header"):
        table_of([HEADER, *rows])


def test_a_workbooks_dates_and_times_read_as_they_are_shown():
    rows = [[datetime.date(2024, 1, 17), datetime.time(14, 30), datetime.datetime(2024, 1, 17, 9)]]
    table = table_of(workbook_of({"Log": [["day", "time", "both"], *rows * 3]}))
    assert preview(table, 1) == [["2024-01-17", "14:30:00", "2024-01-17 09:00:00"]]


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_durations_merged_cells_and_new_errors_read_as_the_sheet_shows_them(epoch):
    book = openpyxl.Workbook()
    book.epoch, sheet = epoch, book.active
    sheet.append([])
    sheet.append([None, "class", "start", "took", "mark"])
    for i in range(4):
        sheet.append([None, "7b", datetime.time(9, i), datetime.timedelta(hours=25, seconds=i), i])
    sheet.merge_cells("B3:B5")
    sheet["E4"].value, sheet["E4"].data_type = "#SPILL!", "e"
    book.save(file := io.BytesIO())
    table = table_of(file.getvalue())
    assert preview(table, 2)[1] == ["7b", "09:01:00", "25:00:01", ""]
    assert table.column(0) == ["7b"] * 4 and table.lines.tolist() == [3, 4, 5, 6]


@pytest.mark.parametrize("before", [2, 30, 200])
@pytest.mark.parametrize("expected", [[], ["kind"]])
def test_a_log_that_gains_a_column_loses_no_row(before, expected):
    later = text_of([[*HEADER, "tilt"], *([*row, 7] for row in ROWS)])
    table = table_of(text_of([HEADER, *fruit(before)]) + later, expected=expected)
    assert table.names == (*HEADER, "tilt") and table.column(4) == [""] * before + ["7"] * 40


def test_a_second_wider_table_does_not_hide_the_first():
    later = text_of([["tilt", *HEADER], *([7, *row] for row in ROWS)])
    with pytest.raises(GlassnetError, match="line 32 has 5 cells"):
        table_of(text_of([HEADER, *ROWS[:30]]) + later, expected=["kind"])


def test_a_target_that_two_columns_are_named_is_asked_about():
    table = table_of([["size", "kind", "weight", "kind"], *ROWS])
    with pytest.raises(GlassnetError, match="position: 2 or 4"):
        dataset_of_table(table, "kind")


def test_a_first_row_that_could_be_a_person_is_asked_about():
    rows = [["Ann Lee", "purple", "unsure"], *([f"P {i}", r[1], r[3]] for i, r in enumerate(ROWS))]
    with pytest.raises(GlassnetError, match="header=True or header=False"):
        dataset_of_table(table_of(rows), "3")
    assert len(dataset_of_table(table_of(rows, header=False), "3").train) == 41
    assert len(dataset_of_table(table_of(rows, header=True), "3").train) == 40


@pytest.mark.parametrize("cells", [["5 mW", "7 mW"], ["Ann Lee", "Bo Chen"], ["2024-01-05 10:00"]])
def test_a_single_column_is_not_cut_at_its_spaces(cells):
    assert table_of([["a"], *([cell] for cell in cells * 4)], expected=["a"]).column(0) == cells * 4
