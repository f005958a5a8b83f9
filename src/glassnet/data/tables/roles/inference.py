"""Deciding what each column is: a number, a date, a category, or something to set aside."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glassnet.data.dataset import Decision
from glassnet.data.hashing import Hashing
from glassnet.data.tables.cells.gaps import missing_code, without
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.spelling import words_of
from glassnet.data.tables.roles.private import could_be_names, names_a_person, unnumbered
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers, Values
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted, listed, quoted

SET_ASIDE = "set aside"
_ID_WORDS = {"id", "uuid", "guid", "key", "nr", "no", "number", "phone", "ssn", "serial", "#"}
_RECORDS = re.compile(r"|(.* )?(uuid|guid|key|phone|ssn|serial|row|record|order|invoice|ticket)")
_COUNTER_NAMES = re.compile(r"(unnamed|column) \d+|index|idx|row|rownames|obs|case")
_POSTCODE_NAMES = re.compile(r"(.* )?(zip|plz|(zip|post|postal|area) ?code)")
_REMARK_NAMES = re.compile(r"(comment|note|remark|feedback|review|message|description|text)s?")
FREE_TEXT = "free text"
_PROSE_WORDS = 5
_UNSPACED = re.compile("[\u3040-\u9fff]|[\u0e00-\u0eff]{2}")  # about half a word of Chinese or Thai
_FEW = 20  # distinct values, up to which a column is plainly a set of categories
_MOST_STRAYS = 0.2
_FEWEST_NUMBERS = 3  # a mean and a spread would tell exactly what two were
_UNIT_HINTS = {"": "", "%": " (100% is 1)", "h:m": " (2:30 is 2.5)", "h:m:s": " (2:30:00 is 2.5)"}
_LONE_GAP = 10  # times the span of most of the values
_OTHER_UNIT = 30  # times, as from the tallest pupil in metres to the shortest in centimetres


class Reading(NamedTuple):
    decision: Decision
    values: Values | None = None  # None for a column that is set aside
    note: str | None = None
    unused: Values | None = None  # the cells of a column that is set aside, if they were read
    identifies: bool = False  # whether it was set aside for telling who or which a row is

    def set_aside(self, why: str) -> "Reading":
        decision = Decision(self.decision.name, SET_ASIDE, why)
        return Reading(decision, None, None, self.values or self.unused, self.identifies)


def read_inputs(
    table: Table, rows: Array, skipped: Collection[int] = (), kept: Collection[int] = ()
) -> dict[int, Reading]:
    """What each column is, by its position."""
    positions = [i for i in range(len(table.names)) if i not in skipped]
    # The only input cannot be a mere row number: think of x from 1 to 100.
    is_alone = len(positions) == 1
    readings = {}
    for i in positions:
        readings[i] = read_column(Cells(table, i), rows, i in kept, is_alone)
    for i in [i for i in positions if i in kept or not used_columns(readings.values())]:
        if _is_text(cells := Cells(table, i), rows, readings[i], i in kept):
            detail = "its words and parts of words, of which the model keeps only hashes"
            readings[i] = Reading(Decision(cells.name, "text", detail), cells.sentences())
    if not used_columns(readings.values()):
        reasons = [
            f"{quoted(r.decision.name)} ({r.note or r.decision.detail})" for r in readings.values()
        ]
        why = f"These were set aside: {', '.join(reasons[:8])}." if reasons else "It has no other."
        raise GlassnetError(f"{table.name} has no column to learn the target from. {why}")
    return readings


def _is_text(cells: Cells, rows: Array, reading: Reading, keep: bool) -> bool:
    """Whether to learn from its words. Names and codes are read so only if they are kept."""
    usual = read_column(cells, rows, keep=False) if keep else reading
    if usual.decision.detail == FREE_TEXT:
        return True
    is_varied = usual.identifies and usual.unused is None
    return is_varied and ((keep and reading.values is None) or _is_prose({*cells.head()} - {""}, 2))


def used_columns(readings: Iterable[Reading]) -> dict[str, Values]:
    return {r.decision.name: r.values for r in readings if r.values is not None}


def read_column(cells: Cells, rows: Array, keep: bool, is_alone: bool = False) -> Reading:
    """`rows` are those in use. With `keep`, a column is not taken for an identifier."""
    name = cells.table.names[cells.position]
    numbers = None if _has_codes(name, cells) else cells.quantities()
    if numbers is not None and _is_numeric(cells, numbers):
        code = None if keep else missing_code(numbers)
        numbers = numbers if code is None else without(numbers, code)
        reason = _why_not_numbers(name, numbers, rows, keep or is_alone)
        if reason:
            return _set_aside(name, reason, numbers)
        detail = _of_numbers(numbers, rows) + conversions(cells, numbers)
        decision = Decision(name, numbers.kind, detail)
        return Reading(decision, numbers, _odd_cells(cells, numbers))
    if len(cells.distinct.texts) > max(len(cells.series) / 2, 10_000):
        return _set_aside(name, _unrepeated(cells))
    labels = cells.labels()
    if reason := _why_not_labels(cells, labels, rows, keep):
        is_mixed = numbers is not None and numbers.notation.unit
        note = f"{cells.describe_strays('number')}. Write them alike." if is_mixed else None
        return _set_aside(name, reason)._replace(note=note)
    if not keep and could_be_names([labels.names[code] for code in labels.common(rows)]):
        texts = [labels.names[code] for code in labels.common(rows, as_hashes=True)]
        labels = replace(labels, hashing=Hashing.for_texts(texts))
    return Reading(Decision(name, "category", _of_labels(labels, rows)), labels)


def _set_aside(name: str, reason: str, values: Values | None = None) -> Reading:
    identifies = "identifier" in reason or reason.startswith("too many")
    return Reading(Decision(name, SET_ASIDE, reason), unused=values, identifies=identifies)


def _odd_cells(cells: Cells, numbers: Numbers) -> str | None:
    """A note on cells that are no numbers, or that lie far from the others."""
    if len(cells.strays):
        return f"{cells.describe_strays(numbers.kind)}, and counts as empty."
    values = numbers.values[~numbers.is_empty]
    distinct = np.unique(values)
    low, high = np.split(distinct, [np.diff(distinct).argmax() + 1])
    usual, odd = (low, high) if np.median(values) <= low[-1] else (high, low)
    is_scaled = _OTHER_UNIT * low[-1] < high[0] and low[-1] < 10 * low[0]
    is_lone = len(odd) <= 3 and high[0] - low[-1] > _LONE_GAP * np.ptp(usual)
    if len(usual) == 1 or not (is_scaled or is_lone):
        return None
    return (
        f"{cells.describe(int(np.isin(numbers.values, odd).argmax()))} is very far from most of the"
        " column. If such cells are slips, in another unit or stand for no value, correct them."
    )


def _has_codes(name: str, cells: Cells) -> bool:
    """Postcodes and the like: 01234 is no amount, and shop 4 is not between shops 3 and 5."""
    words = words_of(name)
    if _POSTCODE_NAMES.fullmatch(" ".join(words)):
        return True
    if words[-1:] == ["id"] and len(cells.distinct.texts) <= min(_FEW, len(cells.series) / 2):
        return True
    is_named = cells.kind == "U" and not {"code", "id", "no", "number"}.isdisjoint(words[-1:])
    return is_named and any(re.fullmatch(r"0\d+", text) for text in cells.head())


def _is_numeric(cells: Cells, numbers: Numbers) -> bool:
    """A slip among numbers is still numbers, but 0, 1, 2, 3+ are categories."""
    strays = len(cells.strays)
    if not strays:
        return True
    if cells.strays_recur:
        return len(cells.distinct.texts) > _FEW
    return strays <= max(1, _MOST_STRAYS * np.count_nonzero(~numbers.is_empty))


def _why_not_numbers(name: str, numbers: Numbers, rows: Array, keep: bool) -> str | None:
    values = numbers.values[rows]
    values = values[~np.isnan(values)]
    if not values.size:
        return "it is empty"
    if values.min() == values.max():
        return "it has only one value"
    if values.size < _FEWEST_NUMBERS <= len(rows):
        return "it is nearly empty"
    if keep or numbers.kind == "date" or numbers.notation.unit or (values != values.round()).any():
        return None
    words, distinct = words_of(name) or [""], len(np.unique(values))
    if words[-1] == "id" and distinct > min(_FEW, len(values) / 2):
        return "an identifier"
    # 1 to 30 under "subject" are people, as are a few in blocks, but 1 to 5 under "child" count.
    most_counted = 4 if (np.diff(values) >= 0).all() else 9
    if names_a_person(name) and distinct > most_counted and values.min() > 0:
        return "an identifier"
    is_record = distinct == len(values) and _RECORDS.fullmatch(unnumbered(name))
    if words[-1] in _ID_WORDS and (is_record or values.min() >= 1e6):
        return "an identifier"
    is_counter = _COUNTER_NAMES.fullmatch(" ".join(words)) and (np.diff(values) > 0).all()
    return "it numbers the rows" if is_counter and np.median(np.diff(values)) == 1 else None


def _why_not_labels(cells: Cells, labels: Labels, rows: Array, keep: bool) -> str | None:
    counts = labels.counts(rows)
    distinct, filled = np.count_nonzero(counts), counts.sum()
    if not distinct:
        return "it is empty"
    if distinct == 1 and filled == len(rows):
        return "it has only one value"
    common = counts[labels.common(rows)].sum()
    if not common or (not keep and distinct > max(filled / 2, 2)):
        return _unrepeated(cells)
    if keep:
        return None
    is_remark = _REMARK_NAMES.fullmatch((words_of(cells.name) or [""])[-1])
    if _is_prose(labels.names, 2 if is_remark else _PROSE_WORDS) and (
        is_remark or distinct > _FEW or np.median(counts) < 3
    ):
        return FREE_TEXT
    is_scattered = distinct > _FEW and common < filled / 4
    return f"too many different values ({distinct:,})" if is_scattered else None


def _unrepeated(cells: Cells) -> str:
    sample = list(set(cells.head()) - {""})
    return FREE_TEXT if _is_prose(sample) else "names or identifiers: few of its values recur"


def _is_prose(texts: Collection[str], words: int = _PROSE_WORDS) -> bool:
    unspaced = sum(len(_UNSPACED.findall(text)) for text in texts) / 2
    return sum(len(text.split()) for text in texts) + unspaced > words * len(texts)


def describe_range(numbers: Numbers, rows: Array) -> str:
    ends = np.nanmin(numbers.values[rows]), np.nanmax(numbers.values[rows])
    if numbers.kind == "date":
        return " to ".join(str(np.datetime64(int(np.floor(day)), "D")) for day in ends)
    unit = _UNIT_HINTS.get(numbers.notation.unit, f" {numbers.notation.unit}")
    return f"{ends[0]:.10g} to {ends[1]:.10g}{unit}"


def _of_numbers(numbers: Numbers, rows: Array) -> str:
    empty = int(numbers.is_empty[rows].sum())
    filled = f"; a typical value fills {counted(empty, 'empty cell')}" if empty else ""
    code = "" if numbers.missing is None else f"; {numbers.missing:g} counts as empty"
    return f"{describe_range(numbers, rows)}, scaled{code}{filled}"


def _of_labels(labels: Labels, rows: Array) -> str:
    common = labels.common(rows)
    names = [labels.names[code] for code in common]
    parts = [f"one input each for {listed(names, 5)}"]
    if rare := int(np.count_nonzero(labels.counts(rows))) - len(common):
        parts.append(f"none for {counted(rare, 'rare value')}")
    if empty := int(labels.is_empty[rows].sum()):
        parts.append(f"none for {counted(empty, 'empty cell')}")
    if labels.hashing:
        pseudonyms = [*map(labels.hashing.pseudonym, names)]
        merged = len(names) - len({*pseudonyms})
        parts.append(f"stored as {listed(pseudonyms, 5)}, unless you keep it")
        parts += [f"{merged:,} taken for another"] * bool(merged)
    return "; ".join(parts + respellings(labels))


def conversions(cells: Cells, numbers: Numbers) -> str:
    if (row := cells.converted) is None:
        return ""
    return f"; {quoted(cells.series[row])} is read as {numbers.values[row]:.6g}"


def respellings(labels: Labels) -> list[str]:
    pairs = [f"{quoted(other)} is read as {quoted(name)}" for other, name in labels.respelled[:3]]
    return [", ".join(pairs)] if pairs else []
