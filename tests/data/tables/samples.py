"""Small tables for the tests, and short ways to read them."""

import io

import numpy as np
import openpyxl

from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.files.reading import read_table
from glassnet.kinds.tables.reader import table_dataset
from glassnet.tasks.options import DataOptions

HEADER = ["size", "town", "weight", "kind"]


def fruit(count=40):
    """Rows of text in which `size` mostly tells `kind`."""
    rng = np.random.default_rng(0)
    return [
        [
            f"{rng.normal(5 + 2 * (i % 2)):.2f}",
            ["Zürich", "St. Ives", "Oslo"][i % 3],
            f"{rng.uniform(900, 3000):.1f}",
            ["lime", "pear"][i % 2],
        ]
        for i in range(count)
    ]


def text_of(rows, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def table_of(content, **options):
    if isinstance(content, list):
        content = text_of(content)
    return read_table(content.encode() if isinstance(content, str) else content, "t.csv", **options)


def column_of(cells, separator=";", **options):
    """One column as `Cells`, beside another that keeps it a table."""
    rows = [["value", "other"], *([cell, "x"] for cell in cells)]
    return Cells(table_of(text_of(rows, separator), expected=["value"], **options), 0)


def dataset_of_table(table, target, **options):
    return table_dataset(table, DataOptions(target=target, **options))


def dataset_of(columns, target="y", **options):
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return dataset_of_table(table_of(text_of(rows, "\t"), expected=[target]), target, **options)


def workbook_of(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
