"""What a user has brought to learn from, and how it is to be read."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.nn import Array
from glassnet.tasks.catalog import kind_of, read_data
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table

# Drawings are cut out and centred as digits are, so that a handful is enough to learn from.
DRAWN = PixelsEncoder(height=28, width=28, style="drawing")


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or drawings with their labels. For a saved model, it is only a name."""

    name: str
    file: InMemoryFile | None = None
    options: DataOptions = field(default_factory=DataOptions)
    columns: tuple[tuple[str, str], ...] = ()  # what the options call each, and its name
    labels: list[str] = field(default_factory=list)
    pixels: Array | None = None

    @cached_property
    def is_table(self) -> bool:
        kind = self.file and kind_of(DataSource(self.file, self.options))
        return bool(kind and kind.has_columns)

    @cached_property
    def table(self) -> "Table":
        assert self.file
        return DataSource(self.file, self.options).table

    @cached_property
    def sheets(self) -> list[str]:
        if not self.file or suffix_of(self.file) not in (".xlsx", ".xlsm", ".xls", ".ods"):
            return []
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            return CalamineWorkbook.from_filelike(self.file.open("rb")).sheet_names
        except CalamineError:  # reading the table says what is wrong with it
            return []

    @property
    def digest(self) -> str:
        """The same data, read in the same way, leads back to the same workspace."""
        digest = hashlib.sha256(json.dumps([self.name, vars(self.options), self.labels]).encode())
        digest.update(self.file.content if self.file else np.asarray(self.pixels).tobytes())
        return digest.hexdigest()[:16]

    def with_columns(self) -> "Source":
        """Forget choices of columns that are not there, as on another sheet.

        A table's target is its last column, until the user chooses another.
        """
        if not self.file or not self.is_table:
            return self
        from glassnet.data.tables.roles.pixels import PIXELS, label_position

        table, options = DataSource(self.file, self.options).table, self.options
        label, keys = label_position(table, PIXELS), list(table.names)
        if table.header_is_guess:  # choosing by position makes the reader ask about the first row
            keys = [str(number + 1) for number in range(len(keys))]
        usual = keys[-1 if label is None else label]
        target = options.target if options.target in keys else usual
        ignore, keep = (
            sorted({*keys} & {*(names or ())} - {target}) or None
            for names in (options.ignore, options.keep)
        )
        group = options.group if options.group in keys else None
        options = replace(options, target=target, ignore=ignore, keep=keep, group=group)
        return replace(self, options=options, columns=tuple(zip(keys, table.names, strict=True)))

    def read(self) -> Dataset | None:
        if self.pixels is None:
            return read_data(self.file, **vars(self.options)) if self.file else None
        from glassnet.data.targets.answers import Targets
        from glassnet.kinds.pictures.gathering import Pictures
        from glassnet.kinds.pictures.reader import pictures_dataset

        classes, labels = np.unique(self.labels, return_inverse=True)
        if len(classes) < 2:
            raise GlassnetError("Learning needs drawings in at least two classes.")
        answers = Targets(labels, tuple(classes.tolist()), "class")
        found = Pictures(self.pixels, answers, np.zeros(len(labels), bool))
        dataset = pictures_dataset("The set of drawings", found)
        return replace(dataset, encoder=DRAWN, name=self.name)
