"""The rows of a CSV or TSV file, whatever its encoding and separator."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

import chardet

from glassnet.data.tables.files.layout import Row
from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option
from glassnet.wording import counted, listed, quoted

# Unicode, and what Windows saves as "ANSI" in each country.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += [*(f"cp{n}" for n in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5hkscs"]
_CHANCE = 0.05  # in confidence, the lead that a few Spanish words or a ° can give another code page
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257")
_ENOUGH_WORDS = 10  # with accents, to tell those apart
_SEPARATORS = ("\t", ";", "|", ",")  # the least likely to be inside a cell first
_SAMPLE_BYTES = 4_000_000
_SAMPLE_LINES = 200
_SAMPLE_WIDTH = 100_000
_LONGEST_LINE = 2_000_000
_MOST_BLANK_LINES = 1_100_000  # a spreadsheet may write all of its million rows
MAX_COLUMNS = 20_000
_QUOTED = re.compile(r'"[^"]*"')
_BARE_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|\?|na|nan", re.IGNORECASE)


class Delimited:
    line_word = "line"

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self._empty_rows: list[int] = []
        try:
            text = io.TextIOWrapper(stream, encoding or encoding_of(stream), newline=None)
        except LookupError:
            raise GlassnetError(f"There is no encoding {encoding!r}. Try utf-8.") from None
        self._guess = text.encoding if not encoding and text.encoding in _LATIN else ""
        self._accented: dict[str, None] = {}  # the first few words that the guess rests on
        lines = self._whole_lines(text)
        ahead = [next(lines, "").removeprefix("\ufeff")]
        for line in itertools.islice(lines, _SAMPLE_LINES):
            ahead.append(line)
            if sum(map(len, ahead)) > _SAMPLE_BYTES:
                break
        if ahead[0].lstrip().lower().startswith(("<!doctype", "<html", "<?xml", '{"', "[{")):
            raise GlassnetError(f"{name} is a web page, XML or JSON. Get the table as CSV or xlsx.")
        self.separator = _separator(ahead)
        self._lines: Iterator[str] = itertools.chain(ahead, lines)

    @property
    def notes(self) -> tuple[str, ...]:
        """A blank line is no row, but a line of separators alone may have been meant as one."""
        lines = self._empty_rows
        note = f"Skipped {counted(len(lines), 'row')} of empty cells: line {listed(lines, 5)}."
        return (note,) * bool(lines) + self._doubt()

    def _doubt(self) -> tuple[str, ...]:
        """The same bytes are Tromsø in Norway and Tromsř in Czechia."""
        words = self._accented if len(self._accented) < _ENOUGH_WORDS else ()
        for rival, word in itertools.product(_LATIN, words):
            if (other := word.encode(self._guess).decode(rival, "replace")) != word:
                said = (
                    f"{self.name} is not in UTF-8, so {quoted(word)} could also be {quoted(other)}."
                )
                cure = " If it is misspelt, save the file as UTF-8, or try "
                return (Note(said, cure, Option("encoding", rival), "."),)
        return ()

    def rows(self) -> Iterator[Row]:
        """Those that are not blank."""
        separator, lines, number = self.separator, self._lines, 0
        blank_lines = 0
        if separator == " ":
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        for line in lines:
            first = number = number + 1
            if '"' in line or (" " in line and (separator + " " in line or line[0] == " ")):
                cells, more = self._quoted_row(line, lines, first)
                number += more
            else:  # several times faster than the csv module
                cells = line.removesuffix("\n").split(separator)
            if len(cells) > MAX_COLUMNS:
                raise GlassnetError(f"{self.name} is past the limit of {MAX_COLUMNS:,} columns.")
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield Row(first, cells)
            elif (blank_lines := blank_lines + 1) > _MOST_BLANK_LINES:
                raise GlassnetError(
                    f"{self.name} is past the limit of {_MOST_BLANK_LINES:,} empty lines."
                )
            elif len(cells) > 1:
                self._empty_rows.append(first)

    def _quoted_row(self, line: str, lines: Iterator[str], number: int) -> tuple[list[str], int]:
        """The cells, and how many more lines they took up."""
        source = [line]

        def taken() -> Iterator[str]:
            yield line
            for more in lines:
                source.append(more)
                yield more

        reader = csv.reader(taken(), delimiter=self.separator, skipinitialspace=True)
        try:
            cells = next(reader)
            if len(source) > 1:
                # A stray quote would swallow the rows after it, so here the rules are strict.
                next(csv.reader(source, reader.dialect, strict=True))
        except csv.Error as error:
            raise GlassnetError(
                f"{self.name}, line {number}: a quotation mark is never closed,"
                f" or a cell is too long ({error}). Correct that line."
            ) from error
        return cells, len(source) - 1

    def _whole_lines(self, text: IO[str]) -> Iterator[str]:
        while line := text.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise GlassnetError(f"{self.name} has a line of over {_LONGEST_LINE:,} characters.")
            if self._guess and len(self._accented) < _ENOUGH_WORDS and not line.isascii():
                words = re.split(r"[\0-?|]+", line)
                self._accented |= dict.fromkeys(word for word in words if not word.isascii())
            yield line.replace("\x00", "")


def encoding_of(stream: IO[bytes]) -> str:
    """Bytes that fit no encoding count as UTF-8, and so fail where they are read.

    Given just the file, chardet misspells one Western table in twelve, and most long tables of
    other countries, as it judges by the first 16 kB. None of its options mends that.
    """
    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    found = _confidences(sample)
    if (guess := next(iter(found))) == "ascii" or _is_damaged_utf_8(sample, guess):
        return "utf-8"
    if guess.startswith("utf"):
        return guess
    # Numbers drown the few words that tell code pages apart, so those also have a say alone.
    words = dict.fromkeys(word for word in re.split(rb"[\0-?]+", sample) if not word.isascii())
    for name, confidence in [*_confidences(b" ".join(words)).items(), ("cp1252", _CHANCE)]:
        found[name] = found.get(name, 0) + confidence * (not name.startswith("utf"))
    return max(found, key=found.__getitem__)


def _confidences(sample: bytes) -> dict[str, float]:
    """The likeliest encoding comes first."""
    found = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return {each["encoding"] or "utf-8": each["confidence"] for each in found}


def _is_damaged_utf_8(sample: bytes, guess: str) -> bool:
    """One stray byte must not turn all the other accents into pairs of signs."""
    plain = len(sample.decode("ascii", "ignore"))
    in_utf_8 = len(sample.decode("utf-8", "ignore").encode()) - plain
    return guess.startswith("cp125") and 2 * in_utf_8 > len(sample) - plain


def _separator(lines: list[str]) -> str:
    """The one that cuts most lines into the same number of cells."""
    sample = _QUOTED.sub("q", "".join(line[:_SAMPLE_WIDTH].rstrip("\n") + "\n" for line in lines))
    lines = [line for line in sample.split("\n") if line.strip()]
    if lines and all(re.match(r"[ \d.?-]*\d {2,}\d", line) for line in lines[len(lines) // 2 :]):
        return " "  # numbers lined up with spaces, even if a tab follows them

    def agreeing(counts: Iterator[int]) -> int:
        return max(Counter(filter(None, counts)).values(), default=0)

    votes = {mark: agreeing(line.count(mark) for line in lines) for mark in _SEPARATORS}
    best = max(_SEPARATORS, key=votes.__getitem__)
    words = [line.split() for line in lines]
    spaced = agreeing(len(row) - 1 for row in words)
    if spaced > votes[best] and not any(re.search(r"[\t;|]|,(?!\d)", line) for line in lines[-3:]):
        # One column of names, or of "5 kg", has spaces too, but its header has none.
        figures = [bool(_BARE_NUMBER.fullmatch(word)) for row in words for word in row]
        if spaced == len(lines) or 2 * sum(figures) > len(figures):
            return " "
    return best if 3 * votes[best] > len(lines) or votes[best] > 2 else ","
