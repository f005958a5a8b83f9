"""Reading one column's cells as numbers, as dates or as labels."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glassnet.data.columns import LARGEST
from glassnet.data.tables.cells.dates import days_of, parse_dates
from glassnet.data.tables.cells.numbers import Expected, parse_numbers
from glassnet.data.tables.cells.plain import parse_plain
from glassnet.data.tables.cells.spelling import (
    NO_LABEL,
    NO_NUMBER,
    case_has_meaning,
    cased_key,
    key,
    key_among,
    natural_order,
    tidy,
    words_of,
)
from glassnet.data.tables.table import JOIN, Series, Table, as_texts
from glassnet.data.tables.values import EMPTY, Labels, Numbers
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.notes import Option
from glassnet.wording import counted, quoted

_SAMPLE = 300
_DATE_WORDS = {"date", "datetime", "datum", "fecha"}
_NO_NUMBER = NO_NUMBER | {"\u2013", "\u2014"}


class Distinct(NamedTuple):
    """A column's different texts, so that each is read only once."""

    texts: list[str]
    counts: Array
    codes: Array  # for each cell, which of the texts it is

    def first_row(self, text: int) -> int:
        return int((self.codes == text).argmax())


class Cells:
    """After `numbers` or `dates`, `strays` has the rows whose cells could not be read so."""

    def __init__(self, table: Table, position: int) -> None:
        self.table, self.position = table, position
        self._text = table.joined(position)
        self.strays: Array = np.zeros(0, np.int64)
        self.converted: int | None = None  # a row such as 5.9k, after `numbers`

    @cached_property
    def series(self) -> Series:
        return self.table.column(self.position)

    @cached_property
    def _plain(self) -> Array | None:
        return None if self._text is None else parse_plain(self._text, self.table.decimal)

    def read_as_text(self) -> None:
        self.series = as_texts(self.series)
        self._text = JOIN.join(self.series).encode(errors="replace")

    @property
    def name(self) -> str:
        return self.table.names[self.position]

    @property
    def kind(self) -> str:
        """As NumPy names a type: U for text, b for booleans, M for dates, or a kind of number."""
        return np.asarray(self.series).dtype.kind if self._text is None else "U"

    @cached_property
    def distinct(self) -> Distinct:
        texts = as_texts(self.series)
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        codes = np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))
        return Distinct(list(places), np.bincount(codes, minlength=len(places)), codes)

    @property
    def strays_recur(self) -> bool:
        return len(self.strays) >= 3 * len(np.unique(self.distinct.codes[self.strays]))

    def head(self, count: int = 1000) -> list[str]:
        if self._text is None:
            return as_texts(self.series[:count])
        return [cell.decode() for cell in self._text.split(JOIN.encode(), count)[:count]]

    def quantities(self) -> Numbers | None:
        """Numbers or dates, if most of the filled cells are that."""
        if self._has_serial_dates():
            return self.dates()
        if self.kind != "U" or self._plain is not None:
            return None if self.kind == "b" else self.numbers()
        sample = as_texts(self.series[:: len(self.series) // _SAMPLE + 1])
        sample = [text for text in map(_filled, sample) if text]
        most, ones = len(sample) / 2, np.ones(len(sample), np.int64)
        if np.isnan(parse_numbers(sample, ones, ".").values).sum() <= most:
            return self.numbers()
        return self.dates() if np.isnan(parse_dates(sample, None).days).sum() < most else None

    def plain_numbers(self) -> Numbers | None:
        """If the cells are bare numbers, about which there can be no doubt."""
        if self.kind in "iuf":
            return Numbers(np.asarray(self.series, np.float64))
        return None if self._plain is None else Numbers(self._plain)

    def numbers(self, expected: Expected | None = None) -> Numbers:
        if self._plain is not None:
            return Numbers(self._checked(self._plain))
        if not isinstance(self.series, list):
            if self.kind == "M":
                return Numbers(self._checked(days_of(self.series)), "date")
            return Numbers(self._checked(self.series.astype(np.float64)))
        texts, counts = [*map(_filled, self.distinct.texts)], self.distinct.counts
        parsed = parse_numbers(texts, counts, self.table.decimal, expected)
        if parsed.doubtful is not None:
            raise GlassnetError(
                f"{self.describe(self.distinct.first_row(parsed.doubtful))} could have a decimal"
                " mark or a thousands separator. Say which mark the file uses, with ",
                Option("decimal", "point"),
                " or ",
                Option("decimal", "comma"),
                ".",
            )
        if parsed.converted is not None:
            self.converted = self.distinct.first_row(parsed.converted)
        return Numbers(self._spread(parsed.values, texts), unit=parsed.unit)

    def dates(self, day_first: bool | None = None) -> Numbers:
        if self.kind != "U":
            return self.numbers()
        texts, chosen = [*map(_filled, self.distinct.texts)], self.table.day_first
        days, order, doubtful = parse_dates(texts, day_first if chosen is None else chosen)
        if doubtful is not None:
            raise GlassnetError(
                f"{self.describe(self.distinct.first_row(doubtful))} could start with the day or"
                " with the month. Say which, with ",
                Option("dates", "day-first"),
                " or ",
                Option("dates", "month-first"),
                ".",
            )
        # A spreadsheet that has lost a date's format shows its days since 1899-12-30.
        for i in np.flatnonzero(np.isnan(days)):
            if re.fullmatch(r"[1-7][0-9]{4}(\.[0-9]*)?", texts[i]):
                days[i] = float(texts[i]) - 25_569
        return Numbers(self._spread(days, texts), "date", day_first=order)

    def labels(self, known: Collection[str] = ()) -> Labels:
        """Each label takes its commonest spelling. `known` ones never count as empty."""
        texts = self.distinct.texts
        counts = dict(zip(texts, self.distinct.counts.tolist(), strict=True))
        key_of = key_among(known) if known else cased_key if case_has_meaning(counts) else key
        keys = {text: key_of(text) for text in texts}
        spellings: dict[str, Counter[str]] = {}
        for text in sorted(texts):
            spellings.setdefault(keys[text], Counter())[tidy(text)] += counts[text]
        empty = NO_LABEL - {key(name) for name in known if name}
        if sum(bool(re.fullmatch("[A-Z]{2}", cell)) for cell in texts) > 2:
            empty -= {"na"}  # among EU and AS, it is North America
        kept = sorted((k for k in spellings if k.casefold() not in empty), key=natural_order)
        names = tuple(spellings[label].most_common(1)[0][0] for label in kept)
        code_of = {label: code for code, label in enumerate(kept)}
        codes = np.array([code_of.get(keys[text], EMPTY) for text in texts], np.int32)
        respelled = tuple(
            (other, name)
            for label, name in zip(kept, names, strict=True)
            for other in spellings[label]
            if other != name
        )
        return Labels(codes[self.distinct.codes], names, respelled)

    def describe(self, row: int) -> str:
        return f"{self.table.place(row, self.position)}: {quoted(self.series[int(row)])}"

    def describe_strays(self, kind: str) -> str:
        more = len(self.strays) - 1
        others = f" (and so for {counted(more, 'more cell')})" if more else ""
        return f"{self.describe(self.strays[0])} cannot be read as a {kind} of this column{others}"

    def _has_serial_dates(self) -> bool:
        """Under "date", 45308 is a spreadsheet's way to write 17 January 2024."""
        if not _DATE_WORDS.intersection(words_of(self.name)) or self._plain is None:
            return False
        days = self._plain[~np.isnan(self._plain)]
        return bool(days.size and days.min() >= 20_000 and days.max() < 60_000)

    def _spread(self, values: Array, texts: list[str]) -> Array:
        """From a value for each distinct text to one for each cell."""
        is_stray = np.isnan(values) & np.array([*map(bool, texts)], bool)
        self.strays = np.flatnonzero(is_stray[self.distinct.codes])
        return self._checked(values[self.distinct.codes])

    def _checked(self, numbers: Array) -> Array:
        if (is_huge := np.abs(numbers) > LARGEST).any():
            raise GlassnetError(
                f"{self.describe(int(is_huge.argmax()))} is infinite, or too large for a network."
                " Correct it, or empty the cell."
            )
        return numbers


def _filled(text: str) -> str:
    """The text without spaces around it, or nothing if it says that there is no value."""
    text = text.strip()
    return "" if text.lower().removesuffix(".") in _NO_NUMBER else text
