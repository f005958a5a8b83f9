"""Something ready to train, and the options that say how to read a user's files."""

from dataclasses import dataclass, fields
from typing import Literal

from glassnet.data.answers import Task
from glassnet.data.dataset import Dataset
from glassnet.data.study import Decision
from glassnet.errors import GlassnetError
from glassnet.recipe import Recipe

FILE_OPTIONS = ("encoding", "sheet", "decimal", "dates")


@dataclass(frozen=True)
class Job:
    name: str
    dataset: Dataset
    recipe: Recipe
    notes: tuple[str, ...] = ()  # what the user should hear of
    columns: tuple[Decision, ...] = ()  # what became of each column of a table
    folds: tuple[Dataset, ...] = ()  # to cross-validate on, where the dataset has no test part
    source: str | None = None  # the user's file or folder


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """Named as on the command line. Whatever is None is worked out from the data."""

    boxes: int | None = None
    target: str | None = None
    ignore: list[str] | None = None  # each is a name, or several with commas between
    keep: list[str] | None = None
    task: Task | None = None
    size: int | None = None
    colour: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["day-first", "month-first"] | None = None

    def allow_only(self, data: str, *names: str) -> None:
        """An option that would do nothing is a misunderstanding, so it is refused."""
        for field in fields(self):
            if field.name not in names and getattr(self, field.name) is not None:
                raise GlassnetError(f"--{field.name} does not apply to {data}. Leave it out.")
