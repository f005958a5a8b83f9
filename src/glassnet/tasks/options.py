"""The options that say how to read a user's files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, get_args, get_origin, get_type_hints

from glassnet.data.dataset import SplitKind
from glassnet.data.notation import DateOrder
from glassnet.data.targets.answers import Task
from glassnet.errors import GlassnetError, check_choice
from glassnet.kinds import own_options
from glassnet.notes import Option

FILE_OPTIONS = ("encoding", "sheet", "decimal", "dates", "header")


@dataclass(frozen=True, kw_only=True)
class DataOptions:
    """Named as on the command line. Whatever is None is worked out from the data."""

    target: str | None = None
    ignore: Sequence[str] | None = None  # each is a name, or several with commas between
    keep: Sequence[str] | None = None
    task: Task | None = None
    split: SplitKind | None = None
    group: str | None = None
    size: int | None = None
    colour: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: DateOrder | None = None
    header: bool | None = None
    seed: int = 0  # of the split
    own: dict[str, Any] = field(default_factory=dict)  # those that the kinds' entries name

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        shared = {name: value for name, value in options.items() if name not in own_options()}
        for name in shared:
            check_choice("option", name, [*cls.__annotations__, *own_options()])
        own = {name: options[name] for name in own_options() if options.get(name) is not None}
        return replace(cls(own=own), **shared)

    def __post_init__(self) -> None:
        for name, hint in get_type_hints(DataOptions).items():
            kind, value = next(iter(get_args(hint)), None), getattr(self, name)
            if get_origin(kind) is Literal and value is not None:
                check_choice(f"{name} option", value, get_args(kind))
        if self.group is not None and self.split not in (None, "group"):
            raise GlassnetError(
                Option("group"), " splits by group, so leave out ", Option("split", self.split), "."
            )
