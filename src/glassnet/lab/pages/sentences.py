"""The Sentences page: typed examples in classes that the user names, and a network of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.spelling import tidy
from glassnet.data.tables.files.frames import as_table
from glassnet.data.tables.files.writing import to_csv, unguarded
from glassnet.data.tables.table import Table, as_texts
from glassnet.data.targets.answers import FEWEST, Targets
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.tables.arrays import table_builder
from glassnet.kinds.tables.splitting import plan_for_rows
from glassnet.kinds.text.files import decoded
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.classes import Class, Classes, ClassesWorkspace, Example
from glassnet.lab.state.run import Pace
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource
from glassnet.training.splits import hold_out

MAX_LETTERS = 2_000
_HEADER = ("sentence", "class")


class Sentences(Classes):
    page, nouns, first_names = "sentences", ("sentence", "class"), ("kind", "unkind")
    sample = Path(__file__).with_name("sentences.csv")

    def read_file(self, file: File) -> tuple[list[Class], Sequence[str]]:
        """Lines for one class, or a table of two columns. The classes are the one that recurs."""
        source = DataSource(file, DataOptions(), _HEADER)
        if suffix_of(file) == ".txt":
            lines = decoded(source).splitlines()
            return [Class("", [Example(_checked(line)) for line in lines if line.strip()])], ()
        if len((table := source.table).names) != len(_HEADER):
            raise GlassnetError(f"{file} needs two columns: sentences, and their classes.")
        columns = ([*map(unguarded, as_texts(table.column(i)))] for i in (1, 0))
        names, texts = sorted(columns, key=lambda c: len({*c}))
        pairs = [pair for pair in zip(map(tidy, names), texts, strict=True) if all(pair)]
        return [Class(name[:40], [Example(_checked(text))]) for name, text in pairs], table.notes


@dataclass(eq=False, kw_only=True)
class SentencesWorkspace(ClassesWorkspace):
    pace: Pace = "full"

    kind = Sentences
    noun = "sentences"

    def read_dataset(self) -> Dataset:
        taught = [each for each in self.learned if each.examples]
        codes = np.repeat(np.arange(len(taught)), [len(each.examples) for each in taught])
        if len(taught) < 2 or len(codes) < FEWEST:
            raise GlassnetError(f"Learning needs {FEWEST} sentences, in at least two classes.")
        columns = {_HEADER[0]: Cells(_table(taught), 0).sentences()}
        answers = Targets(codes, tuple(c.name for c in taught), _HEADER[1])
        rows = np.arange(len(codes))
        build = table_builder(columns, answers, _HEADER, _HEADER[1])
        dataset = hold_out(build, rows, codes, 0, plan_for_rows(columns, answers, rows))
        return replace(dataset, name="sentences", notes=(*answers.notes_on_rare_classes(rows),))

    def describe(self, row: int) -> list[str]:
        return [[example.value for each in self.learned for example in each.examples][row]]


CLASSES, WORKSPACE = Sentences, SentencesWorkspace


def add(classes: Sentences, to: str, text: str) -> Json:
    return classes.add(to, _checked(text))


def save(classes: Sentences) -> Download:
    """As `glassnet train` takes them."""
    if not classes.examples:
        raise GlassnetError("There are no sentences yet.")
    return Download("sentences.csv", to_csv(_table(classes.classes), {}))


def _table(classes: list[Class]) -> Table:
    rows = [(example.value, each.name) for each in classes for example in each.examples]
    return as_table(dict(zip(_HEADER, zip(*rows, strict=True), strict=True)))


def _checked(text: str) -> str:
    if not 0 < len(text := " ".join(text.split())) <= MAX_LETTERS:
        raise GlassnetError(f"A sentence has from 1 to {MAX_LETTERS:,} letters, not {len(text):,}.")
    return text
