"""A model as one C99 header, which is also C++, and allocates nothing."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from glassnet.errors import GlassnetError
from glassnet.export import c_text as c
from glassnet.export.c_ends import End, output_end
from glassnet.export.c_layers import NetworkCode
from glassnet.export.lowering import Operation
from glassnet.model import Model
from glassnet.model.familiar import Familiar

MAX_PARAMETERS = 5_000_000  # about 80 MB of source
_AVR_LARGEST_ARRAY = 32_767
_AVR_NEAR_FLASH = 64_000  # what 16-bit pointers reach, less the interrupt table and the core's data


def c_header(
    model: Model, operations: Sequence[Operation], name: str, c_input: Callable[..., End]
) -> tuple[str, dict[str, Any]]:
    """With its sizes. All its names start with `name`, so several models fit in one program."""
    if model.network.parameters > MAX_PARAMETERS:
        raise GlassnetError(
            f"This model has {model.network.parameters:,} parameters, and the limit for C"
            f" is {MAX_PARAMETERS:,}. Export it to ONNX, or train a smaller one."
        )
    name, is_int8 = c.identifier(name), operations[-1].quantised is not None
    network = NetworkCode(operations, name, not model.encoder.takes_pixels)
    start = c_input(model.encoder, model.decoder.size, name, network.store_input)
    end = output_end(name, model.decoder, model.network.layers[-1].activation)
    if model.familiar:
        _judge_input(start, name, network.read_input("i"), model.familiar)
    parameters, sizes = start.parameters | end.parameters, start.sizes | end.sizes
    arguments, declared = ", ".join(parameters), ", ".join(parameters.values())

    amounts = len(model.decoder.quantities)
    destination = "output" if amounts else "probabilities"
    layers = network.statements("pixels", start.statements, destination)
    predict_with = c.function(
        f"{name}_predict, in memory of your own. Give each thread its own scratch.",
        f"{end.returns} {name}_predict_with({name}_scratch *scratch, {declared})",
        [*[f"float output[{amounts}];"] * bool(amounts), *layers, *end.statements],
    )
    call = f"{name}_predict_with({name}_shared(), {arguments});"
    predict = c.function(
        "Runs the model, as in the example at the top. It serves one caller at a time.",
        f"{end.returns} {name}_predict({declared})",
        [call if end.returns == "void" else f"return {call}"],
    )
    answer = (line.replace("CALL", f"{name}_predict({arguments})", 1) for line in end.example)
    definitions = [*start.definitions, *end.definitions, *network.definitions(*start.members)]
    # These leave out the code, and the caller's own input and output.
    flash, ram = start.flash_bytes + sum(network.array_bytes), start.ram_bytes + network.ram_bytes
    text = c.template(
        __file__,
        "header.h",
        name=name,
        parameters=f"{model.network.parameters:,}",
        numbers=f"{model.recipe.weight_bits or 8}-bit" if is_int8 else "float",
        flash=f"{flash:,}",
        ram=f"{ram:,}",
        example=c.comment(textwrap.indent("\n".join([*start.example, *answer]), c.INDENT)),
        sizes="\n".join(f"#define {name.upper()}_{what} {size}" for what, size in sizes.items()),
        fits_avr=max(ram, *network.array_bytes) <= _AVR_LARGEST_ARRAY and flash <= _AVR_NEAR_FLASH,
        remedy="Train a smaller one." if is_int8 else "Export it in 8-bit integers (int8).",
        definitions="\n\n".join(definitions),
        predict_with=predict_with,
        predict=predict,
        familiar=model.familiar,
        functions="".join(f"{function}\n\n" for function in start.functions),
    )
    facts = {"parameter_bytes": sum(network.array_bytes), "flash_bytes": flash, "ram_bytes": ram}
    return text + "\n", facts | {"function": f"{name}_predict"}


def _judge_input(start: End, name: str, value: str, familiar: Familiar) -> None:
    """Before the first layer, after which the input is overwritten."""
    centres = familiar.centres.array
    words = {"name": name, "classes": len(centres), "inputs": centres.shape[1], "input": value}
    start.statements.append(c.template(__file__, "nearest.h", **words))
    start.members += ["int unfamiliar;", "float distance;  // from the nearest class"]
    start.sizes["REACH"] = float(familiar.reach)
    array = c.array(f"{name}_centres", centres, f"{name.upper()}_FLASH")
    start.definitions.append(f"// The mean input of each class.\n{array}")
    start.flash_bytes += centres.nbytes
