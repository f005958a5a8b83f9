"""`glassnet piet dataset` and `glassnet piet train`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from glassnet.cli.console import JsonOption, note, progress_bar, show
from glassnet.cli.options import option
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path

SeedOption = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]


def dataset(
    output: Annotated[Path, option("A new or empty folder.", "-o", "--output")],
    count: Annotated[int, typer.Option(help="Programs in all, a third in each tier.")] = 3000,
    seed: SeedOption = 0,
    pad: Annotated[bool, option("Pad with black to the largest size in the set.", "--pad")] = False,
    min_length: Annotated[int, typer.Option(help="The fewest commands in a program.")] = 4,
    max_length: Annotated[int, typer.Option(help="The most commands in a program.")] = 24,
    codel_size: Annotated[int, typer.Option(min=1, help="Pixels to the side of a codel.")] = 1,
) -> None:
    """Make random Brainfuck programs, each with a marked and an unmarked picture."""
    from glassnet.piet.neural.dataset import Plan, write_dataset
    from glassnet.piet.neural.programs import Lengths

    plan = Plan(count, seed, Lengths(min_length, max_length), codel_size, pad)
    with progress_bar("Compiling") as update:
        entries = write_dataset(output, plan, lambda fraction: update(fraction, ""))
    splits = Counter(entry.split for entry in entries)
    show(
        f"Saved the programs, {splits['train']:,} to train on and {splits['test']:,} to test, "
        f"in {output / 'marked'} and {output / 'unmarked'}."
    )


def train(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Folder trees of NAME.png with NAME.bf beside it."),
    ],
    output: Annotated[Path | None, option("The model file to write.", "-o", "--output")] = None,
    test: Annotated[
        Path | None, option("Pairs to score on, besides any under a folder `test`.", metavar="DIR")
    ] = None,
    epochs: Annotated[
        int | None, option("Passes over the pictures. By default, enough.", min=1)
    ] = None,
    seed: SeedOption = 0,
    learning_rate: Annotated[float, typer.Option("--lr", help="The size of the steps.")] = 0.01,
    as_json: JsonOption = False,
) -> None:
    """Train a network to read the pictures of any compiler back as Brainfuck."""
    usual = Path("piet.safetensors")
    check_writable(output or unused_path(usual), size=2_000_000)

    from glassnet.cli.training import run_with_progress, save_and_report
    from glassnet.data.codels import PICTURE_SUFFIXES
    from glassnet.piet.brainfuck.parser import BRAINFUCK_SUFFIXES
    from glassnet.piet.neural.attempts import train_until_it_fits
    from glassnet.piet.neural.pairs import load_dataset
    from glassnet.tasks.recipes.choices import Choices
    from glassnet.tasks.recipes.defaults import recipe_for

    if output and output.suffix.lower() in PICTURE_SUFFIXES + BRAINFUCK_SUFFIXES:
        raise GlassnetError(f"-o names the model to write, such as piet.safetensors, not {output}.")
    note("Reading the pictures.")
    pictures = load_dataset(folders, test)
    note(*pictures.notes)
    recipe = recipe_for(pictures, Choices(epochs=epochs, seed=seed, learning_rate=learning_rate))
    trainer, interrupted = train_until_it_fits(pictures, recipe, run_with_progress, note)
    save_and_report(trainer, output, usual, interrupted, as_json)
