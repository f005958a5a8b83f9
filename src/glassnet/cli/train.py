"""`glassnet train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand, TyperOption

from glassnet.cli.console import JsonOption
from glassnet.cli.options import Target, option, reads_tables, those_of
from glassnet.errors import GlassnetError
from glassnet.files import check_not_an_input, check_writable, unused_path


class Command(TyperCommand):
    """Fills in the lists in the help only when it is shown, as they load NumPy."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from glassnet.nn.activations import HIDDEN_ACTIVATIONS
        from glassnet.tasks.recipes.digits import PRESETS

        for word, names in (("ACTIVATIONS", HIDDEN_ACTIVATIONS), ("PRESETS", PRESETS)):
            for parameter in self.params:
                if isinstance(parameter, TyperOption) and parameter.help:
                    parameter.help = parameter.help.replace(word, ", ".join(names))
        super().format_help(ctx, formatter)


@reads_tables
def train(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA",
            help="mnist, counter, register or xor; a CSV, TSV or xlsx table; a folder or zip with"
            " a subfolder of pictures for each class; an .npz file; or a folder of IDX files.",
        ),
    ],
    output: Annotated[Path | None, option("The model file to write.", "-o", "--output")] = None,
    start: Annotated[
        str | None, option("A model to go on from: a file, or digits.", "--from", metavar="MODEL")
    ] = None,
    target: Target = None,
    ignore: Annotated[list[str] | None, option("Columns to leave out.", metavar="A,B")] = None,
    keep: Annotated[
        list[str] | None, option("Columns to use though they look like identifiers.", metavar="A,B")
    ] = None,
    task: Annotated[
        Literal["classification", "regression"] | None, option("Predict classes, or amounts.")
    ] = None,
    split: Annotated[
        Literal["random", "group", "time"] | None, option("How to choose the examples to test on.")
    ] = None,
    group: Annotated[
        str | None, option("Keep rows together that share this column.", metavar="COLUMN")
    ] = None,
    size: Annotated[int | None, option("For pictures: the pixels a side to resize to.")] = None,
    colour: Annotated[
        bool | None,
        option("For pictures: keep colour, or not.", "--colour/--grey", "--color/--gray"),
    ] = None,
    preset: Annotated[str | None, option("For digits: PRESETS.")] = None,
    boxes: Annotated[int | None, option("For the counter: 1 to 15 inputs.")] = None,
    layers: Annotated[
        str | None,
        option("Hidden layers: sizes, none, or such as conv8:5x5,pool,64.", metavar="16,16"),
    ] = None,
    activation: Annotated[
        str | None, option("Of the hidden layers: ACTIVATIONS.", metavar="NAME")
    ] = None,
    dropout: Annotated[float | None, option("The fraction of neurons silenced.")] = None,
    optimizer: Annotated[
        Literal["sgd", "adam"] | None, option("Use it plain, without the recipe's penalties.")
    ] = None,
    learning_rate: Annotated[float | None, option("The rate at its highest.", "--lr")] = None,
    schedule: Annotated[
        Literal["constant", "cosine", "one-cycle"] | None, option("How the rate changes.")
    ] = None,
    momentum: Annotated[float | None, option("For sgd, such as 0.9.")] = None,
    loss: Annotated[
        Literal["cross-entropy", "binary-cross-entropy", "squared-error"] | None,
        option("The cost to make small."),
    ] = None,
    l1: Annotated[float | None, option("A pull to zero on the first layer's weights.")] = None,
    weight_decay: Annotated[float | None, option("How fast all weights shrink.")] = None,
    weight_bits: Annotated[
        int | None, option("Learn rounded weights. 4 halves the size of an 8-bit export to C.")
    ] = None,
    class_weights: Annotated[
        str | None, option("balanced, or a weight for each class.", metavar="1,1,5")
    ] = None,
    batch_size: Annotated[int | None, option("Examples for each update.")] = None,
    epochs: Annotated[int | None, option("Passes over the data.")] = None,
    validation: Annotated[
        float | None, option("The part of the training data to set aside.", metavar="FRACTION")
    ] = None,
    patience: Annotated[
        int | None, option("Stop after this many epochs with no better validation score.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    engine: Annotated[
        Literal["compiled", "reference"], typer.Option(help="The reference is plain NumPy.")
    ] = "compiled",
    half: Annotated[bool, option("Save in half precision, at half the size.", "--half")] = False,
    as_json: JsonOption = False,
    **reading: Any,
) -> None:
    """Train a network and save it. Every option has a default that suits the data."""
    given = locals() | reading
    check_writable(output or unused_path(Path("model.safetensors")))
    if output:
        check_not_an_input(output, Path(data))

    from glassnet.cli.training import run_and_score, save_and_report
    from glassnet.model import load
    from glassnet.tasks.catalog import read_data
    from glassnet.tasks.options import DataOptions
    from glassnet.tasks.recipes.choices import Choices
    from glassnet.tasks.recipes.defaults import trainer_for

    given |= {"class_weights": _parse_class_weights(class_weights)}
    given |= {
        "activation": activation and activation.lower(),
        "ignore": ignore or None,
        "keep": keep or None,
    }
    choices = Choices(**those_of(Choices, given))
    first = None if start is None else load(start)
    options = those_of(DataOptions, given)
    if first:
        from glassnet.tasks.continuing import reading_options

        options = reading_options(first, data, options)
    dataset = read_data(data, **options)
    trainer = trainer_for(dataset, choices, start=first)
    interrupted = run_and_score(trainer)
    output = output or unused_path(Path(f"{dataset.name}.safetensors"))
    save_and_report(trainer, output, interrupted, as_json, half)


def _parse_class_weights(text: str | None) -> Literal["balanced"] | tuple[float, ...] | None:
    if text is None:
        return None
    try:
        return "balanced" if text == "balanced" else tuple(map(float, text.split(",")))
    except ValueError:
        raise GlassnetError(f"--class-weights takes balanced or 1,1,5, not {text!r}.") from None
