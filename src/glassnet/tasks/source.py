"""What a user has named as data. It is opened once, however many kinds of input look at it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from glassnet.data.folders import Listing, list_files
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds import FOLDER
from glassnet.notes import Option
from glassnet.tasks.options import DataOptions

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table


@dataclass(frozen=True, eq=False)
class DataSource:
    file: File
    options: DataOptions = field(default_factory=DataOptions)
    expected: Collection[str] = ()  # the names of columns, which help to find a table's header
    built_in: str = ""  # the name, if that is what `file` is

    def __str__(self) -> str:
        return str(self.file)

    @property
    def suffix(self) -> str:
        return FOLDER if self.file.is_dir() else suffix_of(self.file)

    @property
    def holds_files(self) -> bool:
        return self.suffix in (FOLDER, ".zip")

    @cached_property
    def listing(self) -> Listing:
        return list_files(self.file) if self.holds_files else {}

    @cached_property
    def table(self) -> "Table":
        from glassnet.data.file_types import other_type
        from glassnet.data.tables.files.reading import read_table

        file, options, target = self.file, self.options, self.options.target
        if other := other_type(file):
            raise GlassnetError(f"{file} is {other}.")
        return read_table(
            file if isinstance(file, Path) else file.content,
            file.name,
            encoding=options.encoding,
            sheet=options.sheet,
            decimal=None if options.decimal is None else "." if options.decimal == "point" else ",",
            dates=options.dates,
            header=options.header,
            expected=self.expected or ([target, *target.split(",")] if target else []),
        )

    def allow_only(self, data: str, *names: str) -> None:
        """An option that would do nothing is a misunderstanding, so it is refused."""
        for name, value in (vars(self.options) | self.options.own).items():
            if name not in (*names, "seed", "own") and value not in (None, "none"):
                raise GlassnetError(Option(name), f" does not apply to {data}. Leave it out.")
