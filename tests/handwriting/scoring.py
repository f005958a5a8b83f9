"""Comparing what was read with what was written, for the tests and the benchmark."""

import csv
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
    read, written = "".join(read), "".join(written)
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
    with (folder / "manifest.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    tallies = []
    for name, label, note, *_ in rows:
        digits = "".join(read(folder / name))
        # Scattered digits have no reading order, and the manifest says so.
        tallies.append(tally(sorted(digits) if "sorted" in note else digits, label.split("/")))
    return tallies
