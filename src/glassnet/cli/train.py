"""`glassnet train`."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from glassnet.cli.options import JSON, TARGET, argument, option, output_option, reads_data, those_of
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path
from glassnet.kinds import KINDS, own_options

_data, _network, _learning, _overfitting, _size = (
    partial(option, under=section)
    for section in ("Data", "Network", "Learning", "Against overfitting", "A smaller model")
)
_PRESETS = ", ".join(dict.fromkeys(name for kind in KINDS.values() for name in kind.presets))
_BUILT_IN = ", ".join(sorted(name for kind in KINDS.values() for name in kind.built_in))


@reads_data
def train(
    data: str = argument(
        "DATA",
        "A table (CSV, TSV or xlsx); a .txt text or list; a folder or zip with a subfolder"
        " of pictures, sounds or recordings for each class; a CreateAI file; an .npz file; a"
        f" folder of IDX files; or data that comes with glassnet: {_BUILT_IN}.",
    ),
    output: Path | None = output_option("The model file to write."),
    target: str | None = TARGET,
    layers: str | None = option(
        "Hidden layers: sizes, none, or such as conv8:5x5,pool,64.", metavar="16,16"
    ),
    epochs: int | None = option("How many times to go through the data."),
    seed: int = option("The same seed gives the same model.", default=0),
    ignore: list[str] | None = _data("Columns to leave out.", metavar="A,B"),
    keep: list[str] | None = _data("Columns never to leave out.", metavar="A,B"),
    task: Literal["classification", "regression"] | None = _data("Predict classes, or amounts."),
    split: Literal["random", "group", "time"] | None = _data("How to pick test examples."),
    group: str | None = _data("Keep rows together that share this column.", metavar="COLUMN"),
    size: int | None = _data("Resize pictures to this many pixels a side."),
    colour: bool | None = _data(
        "Keep pictures' colour, or not.", "--colour/--grey", "--color/--gray"
    ),
    start: str | None = _network("Train this further.", "--from", metavar="MODEL"),
    preset: str | None = _network(
        f"For pictures: {_PRESETS}. For texts: quick, best.", metavar="NAME"
    ),
    activation: str | None = _network("For hidden layers: ACTIVATIONS.", metavar="NAME"),
    learning_rate: float | None = _learning("The peak learning rate.", "--lr"),
    schedule: Literal["constant", "cosine", "one-cycle", "trapezoid"] | None = _learning(
        "How that rate changes."
    ),
    batch_size: int | None = _learning("Examples for each step."),
    optimizer: Literal["sgd", "adam", "muon"] | None = _learning(
        "How to step. It turns off the default L1, weight decay and label smoothing."
    ),
    momentum: float | None = _learning("For sgd, such as 0.9."),
    loss: Literal["cross-entropy", "binary-cross-entropy", "squared-error"] | None = _learning(
        "How errors are measured."
    ),
    class_weights: str | None = _learning("balanced, or a weight for each class.", metavar="1,1,5"),
    engine: Literal["compiled", "reference"] = _learning(
        "The reference is plain NumPy, and slower.", default="compiled"
    ),
    validation: float | None = _overfitting(
        "Set this much aside, to score each epoch.", metavar="0.1"
    ),
    patience: int | None = _overfitting(
        "Stop after this many epochs with no better validation score."
    ),
    dropout: float | None = _overfitting("The share of neurons off in each step."),
    weight_decay: float | None = _overfitting("Shrink every weight in each step."),
    l1: float | None = _overfitting("Pull the first layer's weights to zero."),
    weight_bits: int | None = _size(
        "Learn rounded weights. 4 halves the size of an 8-bit export to C."
    ),
    half: bool = _size("Save in half precision, at half the size.", "--half", default=False),
    as_json: bool = JSON,
    **reading: Any,
) -> None:
    """Train a network and save it. The defaults suit the data."""
    given = locals() | reading
    check_writable(output or unused_path(Path("model.safetensors")), Path(data))

    from glassnet.engine import can_compile

    if engine == "compiled":
        can_compile()  # so that, on a first run, a second process compiles while the data is read

    from glassnet.cli.training import run_and_score, save_and_report
    from glassnet.model import load
    from glassnet.tasks.catalog import read_data
    from glassnet.tasks.options import DataOptions
    from glassnet.tasks.recipes.choices import Choices
    from glassnet.tasks.recipes.defaults import trainer_for

    given |= {
        "class_weights": _parse_class_weights(class_weights and class_weights.lower()),
        "preset": preset and preset.lower(),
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
