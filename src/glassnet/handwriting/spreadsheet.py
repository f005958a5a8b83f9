"""A table that was read, as CSV in which no cell runs as a formula or turns into a date."""

import csv
import io
import re
from collections.abc import Sequence

from glassnet.handwriting.page import place_name
from glassnet.wording import listed

# A spreadsheet rounds a number of over 15 digits, and takes (12) for -12.
_HARMLESS = re.compile(r"-?\d{0,15}([.,]\d{1,15})?%?|\d*([.,]\d+)?\?")


def to_csv(rows: Sequence[Sequence[str]]) -> tuple[str, tuple[str, ...]]:
    """The file's text, and notes on it."""
    guarded = [
        place_name(number, column)
        for number, row in enumerate(rows)
        for column, text in enumerate(row)
        if _as_text(text) != text
    ]
    file = io.StringIO()
    csv.writer(file).writerows([_as_text(text) for text in row] for row in rows)
    note = (
        "An apostrophe starts these cells, so that a spreadsheet does not take them for a date or"
        f" a formula: {listed(guarded)}."
    )
    return file.getvalue(), (note,) if guarded else ()


def _as_text(text: str) -> str:
    is_word = text[:1].isalpha() and not any(map(str.isdigit, text))
    return text if is_word or _HARMLESS.fullmatch(text) else f"'{text}"
