"""Reading one column's cells as numbers, as dates or as labels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glassnet.data.columns import LARGEST
from glassnet.data.hashing import Hashing
from glassnet.data.notation import DecimalMark, Notation
from glassnet.data.tables.cells.dates import WrittenDates, days_of
from glassnet.data.tables.cells.numbers import ANYWHERE, Limits, WrittenNumbers, distance
from glassnet.data.tables.cells.plain import parse_plain
from glassnet.data.tables.cells.spelling import (
    NO_LABEL,
    NO_NUMBER,
    case_has_meaning,
    cased_key,
    key,
    natural_order,
    tidy,
    words_of,
)
from glassnet.data.tables.table import JOIN, CellError, Series, Table, as_texts
from glassnet.data.tables.values import EMPTY, Labels, Numbers, Sentences
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted, quoted

_SAMPLE = 300
_DATE_NAME = re.compile(r"day|((?!to |since )\w+ )?(date|date ?time|datum|fecha)( (of|de) .*)?")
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
    def _mark(self) -> DecimalMark | None:
        return self.table.given_decimal or self.table.decimal or self.table.usual_decimal

    @cached_property
    def plain(self) -> Array | None:
        """The values, if all the cells are bare numbers."""
        if self._text is None:
            return np.asarray(self.series, np.float64) if self.kind in "biuf" else None
        return parse_plain(self._text, self._mark)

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
        if self.kind != "U" or self.plain is not None:
            return None if self.kind == "b" else self.numbers()
        sample = as_texts(self.series[:: len(self.series) // _SAMPLE + 1])
        sample = [text for text in map(_filled, sample) if text]
        if 2 * WrittenNumbers(sample).is_number.sum() >= len(sample):
            return self.numbers()
        return self.dates() if 2 * WrittenDates(sample).is_date.sum() > len(sample) else None

    def numbers(self, learned: Notation | None = None, limits: Limits = ANYWHERE) -> Numbers:
        """In the notation that a model `learned`, or else in the one that the cells settle."""
        if self.kind == "M":
            return Numbers(self._checked(days_of(np.asarray(self.series))), "date")
        plain = self.plain
        if plain is not None and (learned is None or self._is_clear(plain, learned, limits)):
            mark = self._mark if (self._checked(plain) % 1 > 0).any() else None
            return Numbers(plain, notation=Notation(decimal=mark))
        texts = [*map(_filled, self.distinct.texts)]
        table = self.table if self.kind == "U" else replace(self.table, given_decimal=".")
        with self._naming_the_cell():
            written = WrittenNumbers(texts)
            notation = learned or written.settle(self.distinct.counts, table)
            values = written.read(notation, table, limits)
        if notation.unit != "%":
            changed = np.flatnonzero(abs(values - written.figures(notation.decimal)) > 0)
            self.converted = self.distinct.first_row(changed[0]) if changed.size else None
        return Numbers(self._spread(values, texts), notation=notation)

    def dates(self, learned: Notation | None = None) -> Numbers:
        if self.kind != "U":
            return self.numbers()
        texts = [*map(_filled, self.distinct.texts)]
        with self._naming_the_cell():
            days, notation = WrittenDates(texts).read(learned, self.table.given_dates)
        # A spreadsheet that has lost a date's format shows its days since 1899-12-30.
        for i in np.flatnonzero(np.isnan(days)):
            if re.fullmatch(r"[1-7][0-9]{4}([.,][0-9]*)?", texts[i]):
                days[i] = float(texts[i].replace(",", ".")) - 25_569
        return Numbers(self._spread(days, texts), "date", notation)

    def labels(self) -> Labels:
        """Each label takes its commonest spelling."""
        texts = self.distinct.texts
        counts = dict(zip(texts, self.distinct.counts.tolist(), strict=True))
        key_of = cased_key if case_has_meaning(counts) else key
        # Among EU and AS, NA is North America, and Na is always sodium.
        has_codes = sum(bool(re.fullmatch("[A-Z]{2}", text)) for text in texts) > 2
        keys = {
            text: key_of(text)
            for text in texts
            if key(text) not in NO_LABEL or text.strip() in ("Na", "NA" if has_codes else "Na")
        }
        spellings: dict[str, Counter[str]] = {}
        for text in sorted(keys):
            spellings.setdefault(keys[text], Counter())[tidy(text)] += counts[text]
        kept = sorted(spellings, key=natural_order)
        names = tuple(spellings[label].most_common(1)[0][0] for label in kept)
        code_of = {label: code for code, label in enumerate(kept)}
        codes = np.array([code_of[keys[t]] if t in keys else EMPTY for t in texts], np.int32)
        respelled = tuple(
            (other, name)
            for label, name in zip(kept, names, strict=True)
            for other in spellings[label]
            if other != name
        )
        return Labels(codes[self.distinct.codes], names, respelled)

    def labels_among(
        self, known: Iterable[object], hashing: Hashing | None = None
    ) -> tuple[Labels, Array]:
        """Each cell as it is written, and whether it is filled and yet none of the `known`."""
        texts, _, codes = self.distinct
        blanks = np.array([not text.strip() for text in texts], bool)
        labels = Labels(np.where(blanks[codes], EMPTY, codes), tuple(texts))
        is_filled = np.array([key(text) not in NO_LABEL for text in texts], bool)[codes]
        return labels, is_filled & (labels.positions_in(known, hashing) == EMPTY)

    def sentences(self) -> Sentences:
        """Cells that differ only in their spaces or letter case are the same sentence."""
        keys = [" ".join(text.lower().split()) for text in self.distinct.texts]
        names = {text: code for code, text in enumerate(dict.fromkeys(filter(None, keys)))}
        codes = np.array([names.get(text, EMPTY) for text in keys], np.int32)
        return Sentences(codes[self.distinct.codes], tuple(names))

    def describe(self, row: int) -> str:
        return f"{self.table.place(row, self.position)}: {quoted(self.series[int(row)])}"

    def describe_strays(self, kind: str) -> str:
        more = len(self.strays) - 1
        others = f" (and so for {counted(more, 'more cell')})" if more else ""
        return f"{self.describe(self.strays[0])} cannot be read as a {kind} of this column{others}"

    def _is_clear(self, plain: Array, learned: Notation, limits: Limits) -> bool:
        """Whether bare numbers can only mean what they show, which is far quicker to read."""
        if learned.unit == "%" or self.kind != "U" or self.table.given_decimal:
            return learned.unit != "%"
        is_in_thousands = distance(1000 * plain, limits) < distance(plain, limits)
        return learned.decimal in (None, self._mark) and not is_in_thousands.any()

    @contextmanager
    def _naming_the_cell(self) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            text, *parts = error.args
            raise GlassnetError(self.describe(self.distinct.first_row(text)), " ", *parts) from None

    def _has_serial_dates(self) -> bool:
        """Under "date", 45308 is a spreadsheet's way to write 17 January 2024."""
        if not _DATE_NAME.fullmatch(" ".join(words_of(self.name))) or self.kind != "U":
            return False
        days = np.zeros(0) if self.plain is None else self.plain[~np.isnan(self.plain)]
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
