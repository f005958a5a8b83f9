"""`glassnet piet dataset` and `glassnet piet train`."""

from collections import Counter
from pathlib import Path

from glassnet.cli.console import note, progress_bar, show
from glassnet.cli.options import JSON, argument, flag, option, output_option
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path

_SEED = option("The same seed gives the same result.", default=0, min=0)


def dataset(
    output: Path = output_option("A new or empty folder.", "DIR", default=...),
    count: int = option("Programs in all, a third in each tier.", default=3000),
    seed: int = _SEED,
    pad: bool = flag("--pad", "Pad with black to the largest size in the set."),
    min_length: int = option("The fewest commands in a program.", default=4),
    max_length: int = option("The most commands in a program.", default=24),
    codel_size: int = option("Pixels to the side of a codel.", default=1, min=1),
) -> None:
    """Make random Brainfuck programs, each with a marked and an unmarked picture."""
    from glassnet.piet.neural.dataset import Plan, write_dataset
    from glassnet.piet.neural.programs import Lengths

    plan = Plan(count, seed, Lengths(min_length, max_length), codel_size, pad)
    with progress_bar("Compiling") as update:
        entries = write_dataset(output, plan, update)
    splits = Counter(entry.split for entry in entries)
    show(
        f"Saved the programs, {splits['train']:,} to train on and {splits['test']:,} to test, "
        f"in {output / 'marked'} and {output / 'unmarked'}."
    )


def train(
    folders: list[Path] = argument("DIR...", "Folder trees of NAME.png with NAME.bf beside it."),
    output: Path | None = output_option("The model file to write."),
    test: Path | None = option(
        "Pairs to score on, besides any under a folder `test`.", metavar="DIR"
    ),
    epochs: int | None = option("Passes over the pictures. By default, enough.", min=1),
    seed: int = _SEED,
    learning_rate: float = option("The size of the steps.", "--lr", default=0.01),
    as_json: bool = JSON,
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
