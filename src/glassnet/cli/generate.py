"""`glassnet generate`."""

from typing import Annotated

import typer

from glassnet.cli.console import JsonOption, show, show_json
from glassnet.cli.options import option


def generate(
    model_name: Annotated[
        str, typer.Argument(metavar="MODEL", help="A model of a text, or `alice` or `names`.")
    ],
    prompt: Annotated[str, option("The start, for it to go on from.", metavar="TEXT")] = "",
    temperature: Annotated[
        float, typer.Option(help="0 always takes the likeliest letter. Higher is wilder.")
    ] = 0.8,
    count: Annotated[int | None, option("How many samples: 1, or 10 for a list.")] = None,
    length: Annotated[int | None, option("Letters to add: 400, or to an item's end.")] = None,
    seed: Annotated[int | None, option("The same seed gives the same samples.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write text, a letter at a time, like that which a model learned."""
    from glassnet.model import load

    model = load(model_name)
    samples = model.generate(prompt, temperature=temperature, count=count, length=length, seed=seed)
    notes = model.encoder.entry.part("writing").notes_on(model, prompt)
    if as_json:
        show_json({"samples": samples, "notes": notes})
    else:
        show(("\n\n---\n\n" if any("\n" in text for text in samples) else "\n").join(samples))
