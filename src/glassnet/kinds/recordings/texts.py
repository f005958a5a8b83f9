"""The readings in one CSV file, as people and their programs write them."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

import numpy as np

from glassnet.data.folders import Parts
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.recordings.collection import MAX_CHANNELS, SHORTEST
from glassnet.nn import Array
from glassnet.wording import listed, quoted

# Not t_inside, us_left, altimeter or centimetres.
CLOCK = re.compile(
    r"(t|ts|ms|millis|micros|secs?)\b|(ts?_([mun]?s|secs?|millis|micros)|us)$"
    r"|.*(time(?!ter|tre)|seconds|elapsed)"
)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_BLOCK = 100_000  # characters
_LONGEST_LINE = 100 * MAX_CHANNELS
_MOST_OTHER_LINES = 200_000

Readers = dict[int | str, Callable[[str], float]]  # for the columns that are not plain numbers


class Text(NamedTuple):
    names: Parts  # of the columns, if it has a header
    runs: list[Array]  # a blank line, a rule or the header again ends a run of readings
    labels: list[str]  # what the numbers in the target's column stand for


def read_text(file: File, place: str, target: str = "") -> Text:
    """The columns of numbers, and any clock. A `target` comes last."""
    with file.open("rb") as stream:
        encoding = "utf-16" if stream.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding, "replace", newline="")
        try:
            return _read(_blocks(text, place), place, target)
        except csv.Error as error:
            raise GlassnetError(f"{place} is not a CSV file of readings: {error}.") from error


def _blocks(text: io.TextIOWrapper, place: str) -> Iterator[list[str]]:
    rest = ""
    while block := rest + (more := text.read(_BLOCK)):
        end = (block.rfind("\n") + 1 or block.rfind("\r") + 1) if more else 0
        block, rest = (block[:end], block[end:]) if end else (block, "")
        block = block.replace("\N{MINUS SIGN}", "-")
        lines = unicodedata.normalize("NFKC", block).replace("\r\r\n", "\n").splitlines()
        if max(map(len, lines)) > _LONGEST_LINE:
            raise GlassnetError(f"A line of {place} is past the limit of {_LONGEST_LINE:,} bytes.")
        yield lines


def _read(blocks: Iterator[list[str]], place: str, target: str) -> Text:
    first = next(blocks, [])
    sample = [line for line in first[:200] if re.search(r"\d", line)]
    in_most = (s for s in "\t;|," if sum(s in line for line in sample) > len(sample) / 2)
    separator = next(in_most, " ")
    rows = [_cells(line, separator) for line in first[:200]]
    numeric = [[i for i, cell in enumerate(row) if _NUMBER.fullmatch(cell)] for row in rows]
    columns = max(numeric, key=len, default=[])
    if not columns:
        return Text((), [], [])
    # A row with only some of its numbers is a damaged reading, unless it is a short remark.
    start = next(n for n, row in enumerate(rows) if numeric[n] and len(row) > columns[-1])
    header, typical = _header(rows[:start], columns), rows[numeric.index(columns)]
    if not header and rows[start] == [str(number) for number in range(len(rows[start]))]:
        start += 1  # the header that pandas writes for columns with no names
    names, width = [_key(name) for name in header], max(len(typical), len(header))

    labels: dict[str, int] = {}
    special: Readers = {}
    for i, (name, cell) in enumerate(zip(names, typical, strict=False)):
        with suppress(ValueError):
            if CLOCK.match(name) and i not in columns and _seconds(cell):
                special[i], columns, names[i] = _seconds, [*columns, i], f"{name} (s)"
    if target:
        at = _position(target, names, width, place)
        special[at] = cache(lambda cell: labels.setdefault(" ".join(cell.split()), len(labels)))
        columns = [*(i for i in columns if i != at), at]

    runs: list[list[Array]] = [[]]
    number, others = start, 0
    for lines in itertools.chain([first[start:]], blocks):
        if (whole := _plain(lines, separator, columns, special, width)) is not None:
            runs[-1].append(whole)
            number += len(lines)
            continue
        cells = (_cells(line, separator) for line in lines)
        for is_break, group in itertools.groupby(cells, lambda row: _is_break(row, header)):
            found = [*group]
            if is_break:
                runs.append([])
            else:
                runs[-1].append(_readings(found, columns, special, width, place, number, separator))
            number, others = number + len(found), others + len(found) * is_break
        if others > _MOST_OTHER_LINES:
            raise GlassnetError(f"{place} is past the limit of {_MOST_OTHER_LINES:,} blank lines.")
    joined = [np.concatenate(run) for run in runs if run]
    if max(map(len, joined), default=SHORTEST) < SHORTEST:  # The blank lines are only spacing.
        joined = [np.concatenate(joined)]
    names += [""] * width
    return Text(tuple(names[i] for i in columns) if header else (), joined, [*labels])


def _plain(
    lines: list[str], separator: str, columns: list[int], special: Readers, width: int
) -> Array | None:
    """Many times faster than going by rows, but only for lines that are all readings."""
    count = lines[0].count(separator) if lines and lines[0].strip() else width
    if count >= width or "".join(lines).count(separator) != count * len(lines):
        return None
    try:
        x = np.loadtxt(lines, "f8", None, separator, special, 0, columns, ndmin=2, quotechar='"')
    except ValueError:
        return None
    return x if len(x) == len(lines) and (np.abs(x) < 1e19).all() else None


def _readings(
    rows: list[list[str]],
    columns: list[int],
    special: Readers,
    width: int,
    place: str,
    before: int,
    separator: str,
) -> Array:
    readings = []
    for number, row in enumerate(rows, start=before + 1):
        cells = row + [""] * (width - len(row))
        try:
            readings.append([special.get(i, _number)(cells[i]) for i in columns])
            if len(row) > width or not sum(map(abs, readings[-1])) < 1e19:
                raise ValueError
        except ValueError:
            raise GlassnetError(
                f"{place}, line {number}: {quoted(separator.join(row))} is not a reading of"
                f" {len(columns)} numbers. Correct it, or delete it."
            ) from None
    return np.array(readings)


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _seconds(cell: str) -> float:
    """Of a date and time, or of a time of day."""
    cell = cell.strip()
    moment = datetime.fromisoformat(f"2000-01-01 {cell}" if cell[2:3] == ":" else cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _is_break(row: list[str], header: list[str]) -> bool:
    return not "".join(row).strip("-=*") or row == header or row[0].startswith("#")


def _key(name: str) -> str:
    return " ".join(name.lower().split())


def _position(target: str, names: list[str], width: int, place: str) -> int:
    if _key(target) in names:
        return names.index(_key(target))
    if target in map(str, range(1, width + 1)):
        return int(target) - 1
    has = f"It has: {listed(names)}" if names else f"Give its position, from 1 to {width}"
    raise GlassnetError(f"{place} has no column {quoted(target)}. {has}.")


def _header(rows: list[list[str]], columns: list[int]) -> list[str]:
    """The nearest row above the readings that tells the columns apart, as one of units does not."""
    for row in (row for row in reversed(rows) if len(row) > columns[-1]):
        names = [row[i] for i in columns if not CLOCK.match(row[i].lower())]  # MakeCode has several
        if len(set(names)) == len(names):
            return row
    return []


def _cells(line: str, separator: str) -> list[str]:
    """Without the empty ones at its end."""
    # A micro:bit's print(accelerometer.get_values()) puts brackets around a reading.
    bare = re.sub(r"^[(\[](.*)[)\]]$", r"\1", line.strip(" "))
    row = next(csv.reader([bare], delimiter=separator, skipinitialspace=True, strict=True))
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells
