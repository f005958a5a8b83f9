"""The rows of a CSV or TSV file, whatever its encoding and separator."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import charset_normalizer
import clevercsv
import polars as pl

from glassnet.data.tables.layout import Row
from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.wording import counted, listed

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the strictest first
_SEPARATORS = (",", ";", "\t", "|", " ")
_ENCODING_SAMPLE = 4_000_000  # bytes
_SEPARATOR_SAMPLE = 8_000  # characters
_BLOCK = 2_000_000  # characters


class Delimited:
    line_word = "line"

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None) -> None:
        self.name = name
        self._lines_read = 0
        self._empty_rows: list[int] = []
        encoding = encoding or _detect_encoding(stream, name)
        try:
            self._text = io.TextIOWrapper(stream, encoding, newline=None)
        except LookupError:
            raise GlassnetError(f"There is no encoding {encoding!r}. Try utf-8.") from None
        first = self._text.readline(_BLOCK).removeprefix("\ufeff")
        if first.lstrip().lower().startswith(("<!doctype", "<html", "<?xml", '{"', "[{")):
            raise GlassnetError(f"{name} is a web page, XML or JSON. Get the table as CSV or xlsx.")
        self._ahead = [first, *self._text.readlines(_BLOCK)]
        self.separator = _detect_separator(self._ahead)

    @property
    def notes(self) -> tuple[str, ...]:
        """A blank line is no row, but a line of separators alone may have been meant as one."""
        lines = self._empty_rows
        note = f"Skipped {counted(len(lines), 'row')} of empty cells: line {listed(lines, 5)}."
        return (note,) if lines else ()

    def head(self, count: int) -> list[Row]:
        """The first rows that are not blank."""
        start, ahead = self._lines_read, iter(self._ahead)
        rows = self._rows(itertools.chain(ahead, self._text), start)
        head = list(itertools.islice((row for row in rows if row.filled), count))
        self._ahead = list(ahead)
        return head

    def rest(self, width: int) -> Iterator[list[Row] | pl.DataFrame]:
        """The other rows. A run with nothing odd in it comes as a frame, many times faster."""
        while lines := self._ahead or self._text.readlines(_BLOCK):
            self._ahead, start = [], self._lines_read
            if self._is_plain(lines, width):
                self._lines_read += len(lines)
                yield pl.read_csv(
                    "".join(lines).encode(),
                    has_header=False,
                    separator=self.separator,
                    quote_char=None,
                    schema={str(i): pl.String for i in range(width)},
                ).with_columns(line=pl.int_range(start + 1, start + 1 + len(lines)))
                continue
            block = []
            for row in self._rows(itertools.chain(lines, self._text), start):
                if "".join(row.cells).strip():
                    block.append(row)
                if self._lines_read >= start + len(lines):
                    break
            yield block

    def _is_plain(self, lines: list[str], width: int) -> bool:
        separator, blank = self.separator, self.separator + " \t\n"
        return separator != " " and all(
            line.count(separator) == width - 1
            and '"' not in line
            and separator + " " not in line
            and line.strip(blank)
            for line in lines
        )

    def _rows(self, lines: Iterable[str], start: int) -> Iterator[Row]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        lines, copies = itertools.tee(lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                line = self._lines_read + 1
                source = list(itertools.islice(copies, start + reader.line_num - self._lines_read))
                if len(source) > 1:
                    # A stray quote would swallow the rows after it, so here the rules are strict.
                    next(csv.reader(source, reader.dialect, strict=True))
                self._lines_read += len(source)
                if len(cells) > 1 and not "".join(cells).strip():
                    self._empty_rows.append(line)
                yield Row(line, cells)
        except csv.Error as error:
            raise GlassnetError(
                f"{self.name}, line {self._lines_read + 1}: a quotation mark is never closed,"
                f" or a cell is too long ({error}). Correct that line."
            ) from error


def _detect_encoding(stream: BinaryIO, name: str) -> str:
    sample = stream.read(_ENCODING_SAMPLE) + stream.readline(_ENCODING_SAMPLE)
    if sample.startswith(b"\xff\xfe") and len(sample) % 2:
        sample += stream.read(1)  # the other half of a UTF-16 line end
    stream.seek(0)
    # No threshold: to a judge of prose, a table full of symbols looks like the wrong encoding.
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise GlassnetError(
            f"{name} is not a table in UTF-8, UTF-16 or Windows text. Save it as CSV or xlsx,"
            " or name its encoding, such as ",
            Option("encoding", "shift_jis"),
            ".",
        )
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def _detect_separator(lines: list[str]) -> str:
    """Judged from lines well below any title."""
    lines = [line[:_SEPARATOR_SAMPLE] for line in lines[:100] if line.strip()]
    count = max(3, _SEPARATOR_SAMPLE // max(map(len, lines), default=1))
    sample = "".join(lines[-count:]).replace("\x00", "")
    if lines and all(re.match(r"[ \d.?-]*\d {2,}\d", line) for line in lines[-count:]):
        return " "  # numbers lined up with spaces, even if a tab follows them
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS) if sample else None
    return (dialect and dialect.delimiter) or max(_SEPARATORS[:-1], key=sample.count)
