"""Help in sections, with examples. Typer's own sections need Rich, which is slow to load."""

import re
from collections import defaultdict
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

_VALUES = {"int": "N", "float": "NUMBER", "path": "PATH", "str": "TEXT", "list[str]": "TEXT"}


def _row(parameter: Any, ctx: Any) -> tuple[str, str]:
    """Typer's own has Python's types in it, such as <list[str]> and [0<=x<=9]."""
    text, default = parameter.help, parameter.default
    if parameter.param_type_name == "argument":
        return parameter.metavar, text
    if "ACTIVATIONS" in text:  # only now, as the list loads NumPy
        from glassnet.nn.activations import HIDDEN_ACTIVATIONS

        text = text.replace("ACTIVATIONS", ", ".join(HIDDEN_ACTIVATIONS))
    if parameter.required:
        text += "  [required]"
    elif default not in (None, "") and not parameter.is_flag:
        text += f"  [default: {default}]"
    name = parameter.get_help_record(ctx)[0].removeprefix(" / ")
    return re.sub("<(.*?)( range)?>", lambda kind: _VALUES.get(kind[1], kind[1]), name), text


class _InSections:
    def format_options(self: Any, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for name, command in getattr(self, "commands", {}).items():
            if not command.hidden:
                sections[command.rich_help_panel or "Commands"].append((name, command.help))
        for parameter in self.get_params(ctx):
            title = parameter.rich_help_panel or f"{parameter.param_type_name.title()}s"
            sections[title].append(_row(parameter, ctx))
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows, col_max=24)

    def format_epilog(self: Any, ctx: Any, formatter: Any) -> None:
        with formatter.section("Examples"):
            for line in self.epilog.splitlines():  # never wrapped, so that it can be copied
                formatter.write(f"  {ctx.command_path} {line}".rstrip() + "\n")


class Command(_InSections, TyperCommand):
    def collect_usage_pieces(self: Any, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(p.metavar for p in self.params if p.param_type_name == "argument")]


class Group(_InSections, TyperGroup): ...


class App(typer.Typer):
    """Commands under one name. An example is what follows the name that it belongs to."""

    def __init__(self, summary: str, *examples: str, **settings: Any) -> None:
        settings |= {"help": summary, "epilog": "\n".join(examples), "no_args_is_help": True}
        super().__init__(cls=Group, rich_markup_mode=None, **settings)

    def add(self, function: Any, *examples: str, under: str | None = None, **settings: Any) -> None:
        epilog = "\n".join(examples)
        self.command(cls=Command, rich_help_panel=under, epilog=epilog, **settings)(function)
