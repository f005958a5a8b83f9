"""Reading one column's cells as numbers, as dates or as labels."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import polars as pl

from glassnet.data.tables.dates import days_of, parse_dates
from glassnet.data.tables.numbers import parse_numbers, parse_plain
from glassnet.data.tables.spelling import (
    NO_LABEL,
    NO_NUMBER,
    case_has_meaning,
    cased_key,
    key,
    key_among,
    natural_order,
    tidy,
)
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import EMPTY, LARGEST, Labels, Numbers
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.notes import Option
from glassnet.wording import counted, quoted

_SAMPLE = 300
_NO_NUMBER = [*NO_NUMBER, "\u2013", "\u2014"]


class Cells:
    """After `numbers` or `dates`, `strays` has the rows whose cells could not be read so."""

    def __init__(self, table: Table, position: int) -> None:
        self.table, self.position = table, position
        self.series = table.column(position)
        self.strays: Array = np.zeros(0, np.int64)

    @property
    def is_text(self) -> bool:
        return self.series.dtype == pl.String

    @property
    def strays_recur(self) -> bool:
        return len(self.strays) >= 3 * self.series.gather(self.strays).n_unique()

    def quantities(self) -> Numbers | None:
        """Numbers or dates, if most of the filled cells are that."""
        if not self.is_text:
            return None if self.series.dtype == pl.Boolean else self.numbers()
        sample = _filled(self.series.gather_every(len(self.series) // _SAMPLE + 1)).drop_nulls()
        most = len(sample) / 2
        if sample.cast(pl.Float64, strict=False).count() >= most:
            return self.numbers()
        if parse_numbers(sample, ".").values.count() > most:
            return self.numbers()
        return self.dates() if parse_dates(sample, None).days.count() > most else None

    def numbers(self, unit: str = "") -> Numbers:
        if self.series.dtype.is_temporal():
            return Numbers(self._checked(days_of(self.series)), "date")
        if not self.is_text:
            return Numbers(self._checked(self.series.cast(pl.Float64)))
        mark, cells = self.table.decimal, self.series
        values = parse_plain(cells, mark)
        if values is None:
            values = parse_plain(cells := _filled(cells), mark)
        if values is not None:
            return Numbers(self._checked(values))
        values, unit, doubtful = parse_numbers(cells, mark, unit)
        if doubtful is not None:
            raise GlassnetError(
                f"{self.describe(doubtful)} could have a decimal mark or a thousands separator."
                " Say which mark the file uses, with ",
                Option("decimal", "point"),
                " or ",
                Option("decimal", "comma"),
                ".",
            )
        self.strays = (values.is_null() & cells.is_not_null()).arg_true().to_numpy()
        return Numbers(self._checked(values), unit=unit)

    def dates(self, day_first: bool | None = None) -> Numbers:
        if not self.is_text:
            return self.numbers()
        cells, chosen = _filled(self.series), self.table.day_first
        days, order, doubtful = parse_dates(cells, day_first if chosen is None else chosen)
        if doubtful is not None:
            raise GlassnetError(
                f"{self.describe(doubtful)} could start with the day or with the month."
                " Say which, with ",
                Option("dates", "day-first"),
                " or ",
                Option("dates", "month-first"),
                ".",
            )
        # A spreadsheet that has lost a date's format shows its days since 1899-12-30.
        serials = cells.cast(pl.Float64, strict=False)
        is_serial = serials.is_between(10_000, 80_000).fill_null(False)
        days = (serials - 25_569).zip_with(is_serial, days)
        self.strays = (days.is_null() & cells.is_not_null()).arg_true().to_numpy()
        return Numbers(self._checked(days), "date", day_first=order)

    def labels(self, known: Collection[str] = ()) -> Labels:
        """Each label takes its commonest spelling. `known` ones never count as empty."""
        cells = self.series.cast(pl.String).fill_null("").rename("cell")
        counts = cells.value_counts().sort("count", "cell", descending=[True, False])
        texts = counts["cell"].to_list()
        key_of = key_among(known) if known else cased_key if case_has_meaning(texts) else key
        keys = [key_of(text) for text in texts]
        spellings: dict[str, Counter[str]] = {}
        for label, (cell, count) in zip(keys, counts.iter_rows(), strict=True):
            spellings.setdefault(label, Counter())[tidy(cell)] += count
        empty = NO_LABEL - {key(name) for name in known if name}
        if sum(bool(re.fullmatch("[A-Z]{2}", cell)) for cell in texts) > 2:
            empty -= {"na"}  # among EU and AS, it is North America
        kept = sorted((k for k in spellings if k.casefold() not in empty), key=natural_order)
        names = tuple(spellings[label].most_common(1)[0][0] for label in kept)
        code_of = {label: code for code, label in enumerate(kept)}
        codes = pl.Series([code_of.get(label, EMPTY) for label in keys], dtype=pl.Int32)
        respelled = tuple(
            (other, name)
            for label, name in zip(kept, names, strict=True)
            for other in spellings[label]
            if other != name
        )
        coded = cells.replace_strict(counts["cell"], codes).cast(pl.Int32)
        return Labels(coded.to_numpy(), names, respelled)

    def describe(self, row: int) -> str:
        return f"{self.table.place(row, self.position)}: {quoted(self.series[int(row)])}"

    def describe_strays(self, kind: str) -> str:
        more = len(self.strays) - 1
        others = f" (and so for {counted(more, 'more cell')})" if more else ""
        return f"{self.describe(self.strays[0])} cannot be read as a {kind} of this column{others}"

    def _checked(self, values: pl.Series) -> Array:
        numbers = values.to_numpy()
        if (is_huge := np.abs(numbers) > LARGEST).any():
            raise GlassnetError(
                f"{self.describe(int(is_huge.argmax()))} is infinite, or too large for a network."
                " Correct it, or empty the cell."
            )
        return numbers


def _filled(cells: pl.Series) -> pl.Series:
    """The cells without spaces around them, and null where they say that there is no value."""
    cells = cells.str.strip_chars(" \t\n\r\x00\u00a0")
    is_empty = cells.str.to_lowercase().str.strip_suffix(".").is_in(_NO_NUMBER)
    return cells.set(is_empty.fill_null(False), None)
