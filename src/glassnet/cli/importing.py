"""`glassnet import`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from glassnet.cli.console import JsonOption, note, show, show_json, with_flags
from glassnet.cli.options import option, those_of
from glassnet.files import check_writable, unused_path, write_output

_pictures = partial(option, under="If the inputs are pixels")


def import_weights(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="ONNX, JSON, or .npz files or state dicts."),
    ],
    output: Annotated[Path | None, option("The model file to write.", "-o", "--output")] = None,
    activation: Annotated[
        str | None, option("Of the hidden layers, or of each.", metavar="relu|tanh,relu")
    ] = None,
    output_activation: Annotated[
        str | None, option("Of the last layer, such as softmax, sigmoid or linear.", metavar="NAME")
    ] = None,
    task: Annotated[
        Literal["classification", "regression", "bits"] | None,
        option("Whether the outputs are classes, amounts, or each a yes or no."),
    ] = None,
    classes: Annotated[str | None, option("A name for each output.", metavar="A,B")] = None,
    layout: Annotated[
        Literal["inputs-first", "neurons-first"] | None,
        option("Whether your program computes x @ w, or w @ x."),
    ] = None,
    order: Annotated[
        str | None, option("The names of the matrices, first layer first.", metavar="A,B")
    ] = None,
    no_biases: Annotated[bool | None, option("The network has none.", "--no-biases")] = None,
    picture: Annotated[
        str | None, _pictures("Their shape. 784 inputs are a digit.", metavar="digit|8x8|none")
    ] = None,
    pixels: Annotated[
        str | None, _pictures("The values of black and white.", metavar="0..1")
    ] = None,
    mean: Annotated[
        str | None, _pictures("What was then subtracted from each.", metavar="0.1307")
    ] = None,
    std: Annotated[
        str | None, _pictures("What each was then divided by.", metavar="0.3081")
    ] = None,
    as_json: JsonOption = False,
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
