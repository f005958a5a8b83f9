"""For a network from your own program: `glassnet import` and `glassnet gradients`."""

from functools import partial
from pathlib import Path
from typing import Literal

import typer

from glassnet.cli.console import note, show, show_json, with_flags
from glassnet.cli.options import JSON, MODEL, argument, option, output_option, those_of
from glassnet.files import check_writable, unused_path, write_output

_pictures = partial(option, under="If the inputs are pixels")


def import_weights(
    files: list[Path] = argument("FILE...", "ONNX, JSON, or .npz files or state dicts."),
    output: Path | None = output_option("The model file to write."),
    activation: str | None = option("Of the hidden layers, or of each.", metavar="relu|tanh,relu"),
    output_activation: str | None = option(
        "Of the last layer, such as softmax, sigmoid or linear.", metavar="NAME"
    ),
    task: Literal["classification", "regression", "bits"] | None = option(
        "Whether the outputs are classes, amounts, or each a yes or no."
    ),
    classes: str | None = option("A name for each output.", metavar="A,B"),
    layout: Literal["inputs-first", "neurons-first"] | None = option(
        "Whether your program computes x @ w, or w @ x."
    ),
    order: str | None = option("The names of the matrices, first layer first.", metavar="A,B"),
    no_biases: bool | None = option("The network has none.", "--no-biases"),
    picture: str | None = _pictures(
        "Their shape. 784 inputs are a digit.", metavar="digit|8x8|none"
    ),
    pixels: str | None = _pictures("The values of black and white.", metavar="0..1"),
    mean: str | None = _pictures("What was then subtracted from each.", metavar="0.1307"),
    std: str | None = _pictures("What each was then divided by.", metavar="0.3081"),
    as_json: bool = JSON,
) -> None:
    """Make a model of weights that you trained elsewhere."""
    given = locals()
    usual = Path(f"{files[0].stem}.safetensors")
    check_writable(output or unused_path(usual), *files)

    from glassnet.explain.passes import sources
    from glassnet.importing.files import read_model
    from glassnet.importing.options import ImportOptions

    model = read_model(files[0], ImportOptions(**those_of(ImportOptions, given)), *files[1:])
    output = write_output(output, usual, model.to_bytes())
    network = model.network
    activations = [network.layers[i].activation for i in sources(network)]
    if as_json:
        show_json(
            {
                "model": str(output),
                "parameters": network.parameters,
                "input_shape": network.input_shape,
                "activations": activations,
                "outputs": model.decoder.output_names(),
                "notes": [with_flags(text) for text in model.notes],
            }
        )
        return
    show(f"Imported {network}, with the activations {', '.join(activations)}.")
    show(f"Saved {output}")
    note(*model.notes)


def gradients(
    model_name: str = MODEL,
    file: Path = argument(
        "FILE", "JSON with an example x, its answer y, and your gradients: weights and biases."
    ),
    loss: str | None = option("The loss that you used, if not the model's own.", metavar="NAME"),
    as_json: bool = JSON,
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
