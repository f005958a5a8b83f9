"""`glassnet gradients`."""

from pathlib import Path
from typing import Annotated

import typer

from glassnet.cli.console import JsonOption, ModelArgument, show, show_json
from glassnet.cli.options import option


def gradients(
    model_name: ModelArgument,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="JSON with an example x, its answer y, and your gradients: weights and biases.",
        ),
    ],
    loss: Annotated[str | None, option("If not the model's own.", metavar="NAME")] = None,
    as_json: JsonOption = False,
) -> None:
    """Check your own program's gradients. Exits with 1 if they differ."""
    from glassnet.explain.gradients import compare_gradients
    from glassnet.importing.json_file import read_gradients
    from glassnet.model import load

    check = compare_gradients(load(model_name), **read_gradients(file), loss=loss)
    if as_json:
        show_json({"ok": check.ok, "findings": check.findings})
    else:
        show(str(check))
    raise typer.Exit(0 if check else 1)
