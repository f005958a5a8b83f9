"""`glassnet train`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperArgument, TyperOption

from glassnet.cli import help
from glassnet.cli.console import JsonOption
from glassnet.cli.options import Target, option, reads_tables, takes_own_options, those_of
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path
from glassnet.kinds import KINDS, own_options

_data, _network, _learning, _overfitting, _size = (
    partial(option, under=section)
    for section in ("Data", "Network", "Learning", "Against overfitting", "A smaller model")
)


class Command(help.Command):
    """Fills in the lists in the help only when it is shown, as they load NumPy."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from glassnet.nn.activations import HIDDEN_ACTIVATIONS

        presets = dict.fromkeys(name for kind in KINDS.values() for name in kind.presets)
        built_in = sorted(name for kind in KINDS.values() for name in kind.built_in)
        lists = {"ACTIVATIONS": HIDDEN_ACTIVATIONS, "PRESETS": presets, "BUILT_IN": built_in}
        for word, names in lists.items():
            for parameter in self.params:
                if isinstance(parameter, TyperArgument | TyperOption) and parameter.help:
                    parameter.help = parameter.help.replace(word, ", ".join(names))
        super().format_help(ctx, formatter)


@takes_own_options
@reads_tables
def train(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA",
            help="A table (CSV, TSV or xlsx); a .txt text or list; a folder or zip with a subfolder"
            " of pictures, sounds or recordings for each class; a CreateAI file; an .npz file; a"
            " folder of IDX files; or data that comes with glassnet: BUILT_IN.",
        ),
    ],
    output: Annotated[Path | None, option("The model file to write.", "-o", "--output")] = None,
    target: Target = None,
    layers: Annotated[
        str | None,
        option("Hidden layers: sizes, none, or such as conv8:5x5,pool,64.", metavar="16,16"),
    ] = None,
    epochs: Annotated[int | None, option("How many times to go through the data.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    ignore: Annotated[list[str] | None, _data("Columns to leave out.", metavar="A,B")] = None,
    keep: Annotated[list[str] | None, _data("Columns never to leave out.", metavar="A,B")] = None,
    task: Annotated[
        Literal["classification", "regression"] | None, _data("Predict classes, or amounts.")
    ] = None,
    split: Annotated[
        Literal["random", "group", "time"] | None, _data("How to choose the examples to test on.")
    ] = None,
    group: Annotated[
        str | None, _data("Keep rows together that share this column.", metavar="COLUMN")
    ] = None,
    size: Annotated[int | None, _data("Resize pictures to this many pixels a side.")] = None,
    colour: Annotated[
        bool | None,
        _data("Keep pictures' colour, or not.", "--colour/--grey", "--color/--gray"),
    ] = None,
    start: Annotated[str | None, _network("Train this further.", "--from", metavar="MODEL")] = None,
    preset: Annotated[
        str | None, _network("PRESETS. Texts have quick and best.", metavar="NAME")
    ] = None,
    activation: Annotated[str | None, _network("For hidden layers: ACTIVATIONS.")] = None,
    learning_rate: Annotated[float | None, _learning("The peak learning rate.", "--lr")] = None,
    schedule: Annotated[
        Literal["constant", "cosine", "one-cycle", "trapezoid"] | None,
        _learning("How that rate changes."),
    ] = None,
    batch_size: Annotated[int | None, _learning("Examples for each step.")] = None,
    optimizer: Annotated[
        Literal["sgd", "adam", "muon"] | None,
        _learning("Also turns off the default L1, weight decay and label smoothing."),
    ] = None,
    momentum: Annotated[float | None, _learning("For sgd, such as 0.9.")] = None,
    loss: Annotated[
        Literal["cross-entropy", "binary-cross-entropy", "squared-error"] | None,
        _learning("How errors are measured."),
    ] = None,
    class_weights: Annotated[
        str | None, _learning("balanced, or a weight for each class.", metavar="1,1,5")
    ] = None,
    engine: Annotated[
        Literal["compiled", "reference"], _learning("The reference is plain NumPy, and slower.")
    ] = "compiled",
    validation: Annotated[
        float | None, _overfitting("Set this much aside, to score each epoch.", metavar="0.1")
    ] = None,
    patience: Annotated[
        int | None, _overfitting("Stop after this many epochs with no better validation score.")
    ] = None,
    dropout: Annotated[float | None, _overfitting("The share of neurons off in each step.")] = None,
    weight_decay: Annotated[float | None, _overfitting("Shrink every weight in each step.")] = None,
    l1: Annotated[float | None, _overfitting("Pull the first layer's weights to zero.")] = None,
    weight_bits: Annotated[
        int | None, _size("Learn rounded weights. 4 halves the size of an 8-bit export to C.")
    ] = None,
    half: Annotated[bool, _size("Save in half precision, at half the size.", "--half")] = False,
    as_json: JsonOption = False,
    **reading: Any,
) -> None:
    """Train a network and save it. The defaults suit the data."""
    given = locals() | reading
    check_writable(output or unused_path(Path("model.safetensors")), Path(data))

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
    options = those_of(DataOptions, given) | {name: given.get(name) for name in own_options()}
    if first or layers is not None:  # the layers are settled, so no pretrained base need be fetched
        options["base"] = options["base"] or "none"
    if first:
        from glassnet.tasks.continuing import reading_options

        options = reading_options(first, data, options)
    dataset = read_data(data, **options)
    trainer = trainer_for(dataset, choices, start=first)
    usual = Path(f"{dataset.name}.safetensors")
    check_writable(output or unused_path(usual), size=4 * trainer.network().parameters + 100_000)
    interrupted = run_and_score(trainer)
    save_and_report(trainer, output, usual, interrupted, as_json, half)


def _parse_class_weights(text: str | None) -> Literal["balanced"] | tuple[float, ...] | None:
    if text is None:
        return None
    try:
        return "balanced" if text == "balanced" else tuple(map(float, text.split(",")))
    except ValueError:
        raise GlassnetError(f"--class-weights takes balanced or 1,1,5, not {text!r}.") from None
