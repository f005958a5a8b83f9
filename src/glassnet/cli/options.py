"""How a command declares its arguments and options, and those that commands share."""

from dataclasses import fields
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Any, Literal

import typer

from glassnet.kinds import own_options


def argument(metavar: str, help_text: str) -> Any:
    """One in [brackets] may be left out."""
    return typer.Argument(None if "[" in metavar else ..., metavar=metavar, help=help_text)


def option(
    help_text: str, *names: str, default: Any = None, under: str | None = None, **settings: Any
) -> Any:
    """With `...` for a default, it is required. `under` is its section of the help."""
    settings |= {"help": help_text, "rich_help_panel": under}
    return typer.Option(default, *names, case_sensitive=False, **settings)


def flag(name: str, help_text: str) -> Any:
    return option(help_text, name, default=False)


def output_option(help_text: str, metavar: str = "FILE", default: Any = None) -> Any:
    return option(help_text, "-o", "--output", metavar=metavar, default=default)


def those_of(kind: Any, given: dict[str, Any]) -> dict[str, Any]:
    """Of a command's options, those that this dataclass has. They go by the same names."""
    return {field.name: given[field.name] for field in fields(kind) if field.name in given}


MODEL = argument("MODEL", "A model file, or a shipped one: `digits` or `tiny`.")
JSON = flag("--json", "Print one JSON document instead.")
TARGET = option(
    "The column to predict: its name or position from 1. A,B for two amounts.", metavar="COLUMN"
)
RATE = option("Readings a second, for recordings with no clock.")
_reading = partial(option, under="If a table is misread")


def _reading_options(
    *,
    encoding: str | None = _reading("If not UTF-8, UTF-16 or Windows-1252.", metavar="NAME"),
    sheet: str | None = _reading("The workbook's sheet to read.", metavar="NAME"),
    decimal: Literal["point", "comma"] | None = _reading("The decimal mark in 1.234 or 1,234."),
    dates: Literal["day-first", "month-first", "year-first"] | None = _reading(
        "How to read 01/02/24."
    ),
    header: bool | None = _reading(
        "Whether the first row names the columns.", "--header/--no-header"
    ),
) -> None:
    """Each is a field of `DataOptions`, and every command that reads tables takes them all."""


def reads_tables(command: Any, *more: Parameter) -> Any:
    """Give a command the reading options. Its last parameter, `**reading`, receives them."""
    *own, _ = signature(command).parameters.values()
    reading = signature(_reading_options).parameters.values()
    command.__signature__ = Signature([*own, *reading, *more])
    return command


def reads_data(command: Any) -> Any:
    """Those, and the options that the kinds of input name in their entries."""
    about = partial(option, under="For some kinds of data")
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=about(text), annotation=type_ | None)
        for name, (type_, text) in own_options().items()
    ]
    return reads_tables(command, *added)
