"""Help in sections, with examples. Typer's own sections need Rich, which is slow to load."""

from collections import defaultdict
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup


class _InSections:
    def format_options(self: Any, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for name, command in getattr(self, "commands", {}).items():
            if not command.hidden:
                sections[command.rich_help_panel or "Commands"].append((name, command.help))
        for parameter in self.get_params(ctx):
            title = parameter.rich_help_panel or f"{parameter.param_type_name.title()}s"
            sections[title].append(parameter.get_help_record(ctx))
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows, col_max=24)

    def format_epilog(self: Any, ctx: Any, formatter: Any) -> None:
        with formatter.section("Examples"):
            for line in self.epilog.splitlines():  # never wrapped, so that it can be copied
                formatter.write(f"  {ctx.command_path} {line}\n")


class Command(_InSections, TyperCommand): ...


class Group(_InSections, TyperGroup): ...


class App(typer.Typer):
    """Commands under one name. An example is what follows the name that it belongs to."""

    def __init__(self, summary: str, *examples: str, **settings: Any) -> None:
        settings |= {"help": summary, "epilog": "\n".join(examples), "no_args_is_help": True}
        super().__init__(cls=Group, rich_markup_mode=None, **settings)

    def add(self, function: Any, *examples: str, under: str | None = None, **settings: Any) -> None:
        settings = {"cls": Command, "rich_help_panel": under, **settings}
        self.command(epilog="\n".join(examples), **settings)(function)
