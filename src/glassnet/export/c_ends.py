"""The two ends of the C function: raw input to the first layer, and the last layer to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from glassnet.data.targets.decoders import Decoder, NumberDecoder
from glassnet.export import c_text as c
from glassnet.export.columns import precision

Store = Callable[[str], str]  # gives the C that turns a float into one of the network's inputs


@dataclass
class End:
    """What an encoder or a decoder adds to each part of the header."""

    sizes: dict[str, float] = field(default_factory=dict)  # macros, without their prefix
    parameters: dict[str, str] = field(default_factory=dict)  # name: declaration
    definitions: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)  # those that call the model
    example: list[str] = field(default_factory=list)  # in a decoder's, CALL stands for the call
    returns: str = "void"
    members: list[str] = field(default_factory=list)  # of the scratch
    flash_bytes: int = 0
    ram_bytes: int = 0


def output_end(name: str, decoder: Decoder, activation: str) -> End:
    if decoder.quantities:
        return _amounts_end(name, decoder)
    end = _named_outputs(name, decoder.output_names(), "float", "probabilities")
    if decoder.kind == "bits":
        end.example += ["CALL;", f"int answer = probabilities[0] > 0.5f;  // for {name}_name(0)"]
        return end
    end.returns, is_softmax = "int", activation == "softmax"
    end.statements = [c.template(__file__, "classes.h", name=name, is_softmax=is_softmax)]
    end.example += [
        "int best = CALL;",
        f"const char *answer = {name}_name(best);",
        "float confidence = probabilities[best];",
    ]
    return end


def _amounts_end(name: str, decoder: Decoder) -> End:
    dtype = precision(decoder.quantities)
    c_type = c.C_TYPES[dtype.name]
    amounts = [_amount(f"output[{i}]", part, dtype) for i, part in enumerate(decoder.quantities)]
    if decoder.kind == "number":
        example = f"{c_type} answer = CALL;  // {c.string(decoder.name)}"
        return End(statements=[f"return {amounts[0]};"], example=[example], returns=c_type)
    end = _named_outputs(name, decoder.output_names(), c_type, "amounts")
    end.statements = [f"amounts[{i}] = {amount};" for i, amount in enumerate(amounts)]
    end.example += ["CALL;", f"{c_type} answer = amounts[0];  // for {name}_name(0)"]
    return end


def _amount(output: str, decoder: NumberDecoder, dtype: np.dtype[np.floating]) -> str:
    scale, centre = c.literals(np.array([decoder.scale, decoder.centre], dtype))
    amount = f"{output} * {scale} + {centre}"
    if decoder.limits is None:
        return amount
    (low, high), suffix = c.literals(np.array(decoder.limits, dtype)), "f" * (dtype.itemsize == 4)
    return f"fmin{suffix}(fmax{suffix}({amount}, {low}), {high})"


def _named_outputs(name: str, outputs: Sequence[str], c_type: str, array: str) -> End:
    """For a function that fills an array of the caller's."""
    texts = [f"{c.string(text)}," for text in outputs]
    names = c.block("static const char *const names[] =", texts) + ";"
    lookup = c.function(
        "The name of an output, in UTF-8.",
        f"const char *{name}_name(int output)",
        [names, f'return output >= 0 && output < {name.upper()}_OUTPUTS ? names[output] : "";'],
    )
    return End(
        sizes={"OUTPUTS": len(outputs)},
        parameters={array: f"{c_type} *{array}"},
        definitions=[lookup],
        example=[f"{c_type} {array}[{name.upper()}_OUTPUTS];"],
    )
