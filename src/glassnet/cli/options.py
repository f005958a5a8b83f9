"""Options that commands share: how to read a user's table."""

from dataclasses import fields
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal

import typer

from glassnet.kinds import own_options


def option(help_text: str, *names: str, under: str | None = None, **settings: Any) -> Any:
    """An option whose default follows from the data, so that none is shown."""
    settings |= {"help": help_text, "rich_help_panel": under}
    return typer.Option(*names, show_default=False, case_sensitive=False, **settings)


def those_of(kind: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Of a command's options, those that this dataclass has. They go by the same names."""
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}


Target = Annotated[
    str | None,
    option(
        "The column to predict: its name or position from 1. A,B for two amounts.", metavar="COLUMN"
    ),
]
Rate = Annotated[float | None, option("Readings a second, for recordings with no clock.")]
_reading = partial(option, under="If a table is misread")


def _reading_options(
    *,
    encoding: Annotated[
        str | None, _reading("If not UTF-8, UTF-16 or Windows-1252.", metavar="NAME")
    ] = None,
    sheet: Annotated[str | None, _reading("The workbook's sheet to read.", metavar="NAME")] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, _reading("The decimal mark in 1.234 or 1,234.")
    ] = None,
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, _reading("How to read 01/02/24.")
    ] = None,
    header: Annotated[
        bool | None, _reading("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
) -> None:
    """Each is a field of `DataOptions`, and every command that reads tables takes them all."""


def reads_tables(command: Any) -> Any:
    """Give a command the reading options. Its last parameter, `**reading`, receives them."""
    *own, _ = signature(command).parameters.values()
    command.__signature__ = Signature([*own, *signature(_reading_options).parameters.values()])
    return command


def takes_own_options(command: Any) -> Any:
    """Give a command the options that the kinds of input name in their entries."""
    added = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[type_ | None, option(text, under="For some kinds of data")],
        )
        for name, (type_, text) in own_options().items()
    ]
    command.__signature__ = Signature([*signature(command).parameters.values(), *added])
    return command
