"""Comparing what was read with what was written, for the tests and the benchmark."""

import csv
import zipfile
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple


class Tally(NamedTuple):
    written: int
    right: int
    invented: int

    @property
    def is_exact(self):
        return self.right == self.written and not self.invented


def tally(read, written):
    """Align two lists of lines as a diff would. A digit with no written partner is invented."""
    read, written = "".join(read).replace(" ", ""), "".join(written)
    # Each cell is (edits, -right, invented) for the best alignment of two beginnings.
    above = [(i, 0, i) for i in range(len(read) + 1)]
    for count, wanted in enumerate(written, 1):
        row = [(count, 0, 0)]
        for got, both, missed in zip(read, above, above[1:], strict=False):
            row.append(
                min(
                    (both[0] + (got != wanted), both[1] - (got == wanted), both[2]),
                    (missed[0] + 1, *missed[1:]),
                    (row[-1][0] + 1, row[-1][1], row[-1][2] + 1),
                )
            )
        above = row
    return Tally(len(written), -above[-1][1], above[-1][2])


def total(tallies):
    return Tally(*map(sum, zip(*tallies, strict=True)))


def score_folder(folder, read):
    """A tally for each picture in a folder's manifest.tsv, whose labels have / between lines."""
    tallies = []
    for name, label, note, *_ in manifest(folder):
        digits = "".join(read(folder / name)).replace(" ", "")
        # Scattered digits have no reading order, and the manifest says so.
        tallies.append(tally(sorted(digits) if "sorted" in note else digits, label.split("/")))
    return tallies


def manifest(folder):
    with (folder / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


class Lines(NamedTuple):
    count: int
    right: int
    invented: int  # digits on pages of words that are not marked as unsure


def score_lines(folder, read_page):
    """The manifest has a bar between lines. Point and comma count as the same mark."""
    count = right = invented = 0
    for name, label, *_ in manifest(folder):
        page, written = read_page(folder / name), Counter(filter(None, _alike(label).split("|")))
        count += written.total()
        right += (written & Counter(map(_alike, page.lines))).total()
        if not written:
            invented += sum(not digit.is_unsure for line in page.digits for digit in line)
    return Lines(count, right, invented)


class Cells(NamedTuple):
    count: int
    right: int
    marked: int  # as unsure, or with no number found
    wrong_unmarked: int


def score_cells(archive, read_page, start=0, step=1):
    outcomes = []
    with zipfile.ZipFile(archive) as cells:
        _, *rows = csv.reader(cells.read("values.tsv").decode().splitlines(), delimiter="\t")
        for name, value in rows[start::step]:
            page = read_page(cells.read(name))
            is_right = list(map(_alike, page.lines)) == [_alike(value)]
            is_marked = not page.lines or any(c.is_unsure for row in page.cells for c in row)
            outcomes.append((1, is_right, is_marked, not (is_right or is_marked)))
    return Cells(*map(sum, zip(*outcomes, strict=True)))


class Entries(NamedTuple):
    count: int
    right: int
    marked: int
    wrong_unmarked: int  # misread, invented or missed, with no mark in that place
    is_whole: bool  # every entry is right, and in its row and column


def score_form(page, rows):
    cells = [cell for row in page.cells for cell in row if cell.text or cell.is_unsure]
    written = [text for row in rows for text in row if text]
    read, right, unmarked = [_alike(cell.text) for cell in cells], 0, 0
    for kind, a, b, c, d in SequenceMatcher(None, written, read, autojunk=False).get_opcodes():
        unsure = sum(cell.is_unsure for cell in cells[c:d])
        right += (b - a) * (kind == "equal")
        unmarked += (max(b - a, d - c) - unsure) * (kind != "equal")
    is_whole = _trimmed(page.rows) == _trimmed(rows)
    return Entries(len(written), right, sum(c.is_unsure for c in cells), unmarked, is_whole)


def _trimmed(rows):
    columns = zip(*(map(_alike, row) for row in rows if any(row)), strict=True)
    return [column for column in columns if any(column)]


def _alike(text):
    return text.replace(",", ".")
