"""`glassnet train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from glassnet.cli.console import JsonOption, note
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path


def _option(help_text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help_text, metavar=metavar, show_default=False)


def train(
    data: Annotated[
        str,
        typer.Argument(metavar="DATA", help="mnist, counter, register, xor, or a folder of IDX."),
    ],
    output: Annotated[Path | None, _option("The model file to write.", "-o", "--output")] = None,
    preset: Annotated[str | None, _option("For digits: strokes, cnn or best.")] = None,
    boxes: Annotated[int | None, _option("For the counter: 1 to 15 inputs.")] = None,
    layers: Annotated[str | None, _option("Hidden layer sizes, or none.", metavar="16,16")] = None,
    activation: Annotated[
        Literal["sigmoid", "tanh", "relu", "linear"] | None, _option("Of the hidden layers.")
    ] = None,
    dropout: Annotated[float | None, _option("The fraction of neurons silenced.")] = None,
    optimizer: Annotated[
        Literal["sgd", "adam"] | None, _option("Use it plain, without the recipe's penalties.")
    ] = None,
    lr: Annotated[float | None, _option("The learning rate at its highest.")] = None,
    schedule: Annotated[
        Literal["constant", "cosine", "one-cycle"] | None, _option("How the rate changes.")
    ] = None,
    momentum: Annotated[float | None, _option("For sgd, such as 0.9.")] = None,
    loss: Annotated[
        Literal["cross-entropy", "binary-cross-entropy", "squared-error"] | None,
        _option("The cost to make small."),
    ] = None,
    l1: Annotated[float | None, _option("A pull to zero on the first layer's weights.")] = None,
    weight_decay: Annotated[float | None, _option("How fast all weights shrink.")] = None,
    class_weights: Annotated[
        str | None, _option("balanced, or a weight for each class.", metavar="1,1,5")
    ] = None,
    batch_size: Annotated[int | None, _option("Examples for each update.")] = None,
    epochs: Annotated[int | None, _option("Passes over the data.")] = None,
    validation: Annotated[
        float | None, _option("The part of the training data to set aside.", metavar="FRACTION")
    ] = None,
    patience: Annotated[
        int | None, _option("Stop after this many epochs with no better validation score.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same model.")] = 0,
    engine: Annotated[
        Literal["compiled", "reference"], typer.Option(help="The reference is plain NumPy.")
    ] = "compiled",
    as_json: JsonOption = False,
) -> None:
    """Train a network and save it. Every option has a default that suits the data."""
    check_writable(output or unused_path(Path("model.safetensors")))

    from glassnet.cli.training import report_training, run_with_progress
    from glassnet.recipes.catalog import prepare
    from glassnet.recipes.choices import Choices
    from glassnet.training.trainer import Trainer

    choices = Choices(
        sizes=_parse_sizes(layers),
        activation=activation,
        dropout=dropout,
        optimizer=optimizer,
        learning_rate=lr,
        schedule=schedule,
        momentum=momentum,
        loss=loss,
        l1=l1,
        weight_decay=weight_decay,
        class_weights=_parse_class_weights(class_weights),
        batch_size=batch_size,
        epochs=epochs,
        validation=validation,
        patience=patience,
        seed=seed,
        engine=engine,
    )
    job = prepare(data, choices, preset, boxes)
    for text in job.notes:
        note(text)
    trainer = Trainer(job.dataset, job.recipe)
    interrupted = run_with_progress(trainer)
    model = trainer.model()
    output = output or unused_path(Path(f"{job.name}.safetensors"))
    model.save(output)
    report_training(trainer, model, output, interrupted, as_json)


def _parse_sizes(text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    try:
        return () if text.lower() == "none" else tuple(map(int, text.replace(",", " ").split()))
    except ValueError:
        raise GlassnetError(f"--layers takes whole numbers, like 16,16, not {text!r}.") from None


def _parse_class_weights(text: str | None) -> Literal["balanced"] | tuple[float, ...] | None:
    if text is None:
        return None
    try:
        return "balanced" if text == "balanced" else tuple(map(float, text.split(",")))
    except ValueError:
        raise GlassnetError(f"--class-weights takes balanced or 1,1,5, not {text!r}.") from None
