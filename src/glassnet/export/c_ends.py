"""The two ends of the C function: raw input to the first layer, and the last layer to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from glassnet.data.columns import CategoryColumn, Column, NumberColumn
from glassnet.data.tables.cells.spelling import differ_by_case
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.export import c_text as c
from glassnet.export.columns import inputs_of, missing_code, number_columns, precision
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.tables.c_categories import category_definitions

_CURVE = """\
// The next input of a number column. Its period, its input for an empty cell, its base and its
// count of lines are at `*at`, and then each line's low, high, start and slope.
static inline float {name}_next_input({T} value, int is_empty, const {T} **at) {{
    {T} period = {NAME}_FLOAT((*at)[0]), input = {NAME}_FLOAT((*at)[is_empty ? 1 : 2]);
    size_t lines = (size_t){NAME}_FLOAT((*at)[3]);
    if (period > 0) value -= period * {floor}(value / period);
    for (*at += 4; lines > 0; lines--, *at += 4) {{
        {T} low = {NAME}_FLOAT((*at)[0]), high = {NAME}_FLOAT((*at)[1]);
        {T} within = value < low ? low : value > high ? high : value;
        if (!is_empty) input += (within - {NAME}_FLOAT((*at)[2])) * {NAME}_FLOAT((*at)[3]);
    }}
    return (float)input;
}}"""


@dataclass
class End:
    """What an encoder or a decoder adds to each part of the header."""

    sizes: dict[str, int] = field(default_factory=dict)  # macros, without their prefix
    parameters: dict[str, str] = field(default_factory=dict)  # name: declaration
    definitions: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    example: list[str] = field(default_factory=list)  # in a decoder's, CALL stands for the call
    returns: str = "void"
    flash_bytes: int = 0


def pixel_input(name: str, encoder: PixelsEncoder) -> End:
    count = f"{name.upper()}_PIXELS"
    order = "row by row" if encoder.channels == 1 else "row by row, as red, green, blue"
    style = "" if encoder.style == "picture" else f", a light {encoder.style} centred on black"
    return End(
        sizes={
            "HEIGHT": encoder.height,
            "WIDTH": encoder.width,
            "PIXELS": encoder.height * encoder.width * encoder.channels,
        },
        parameters={"pixels": "const uint8_t *pixels"},
        example=[f"static uint8_t pixels[{count}];  // 0 to 255, {order}{style}"],
    )


def column_input(name: str, columns: Sequence[Column], store: Callable[[str], str]) -> End:
    """Fills `x` with the network's inputs. `store` gives the C that turns a float into one."""
    end, numbers = End(), number_columns(columns)
    categories = [column for column in columns if isinstance(column, CategoryColumn)]
    if numbers:
        _add_numbers(end, name, numbers)
    if categories:
        _add_categories(end, name, categories)

    number = category = 0
    for column, count in _runs(columns):
        if isinstance(column, NumberColumn):
            value = f"numbers[{number} + i]" if number else "numbers[i]"
            read = f"{name.upper()}_FLOAT(at[{{}}])".format
            inputs = [f"float input = {name}_next_input({value}, is_empty, &at);"]
            lines = [
                f"int is_empty = isnan({value}) || ({value} >= {read(0)} && {value} <= {read(0)});",
                f"size_t width = (size_t){read(1)};",
                "at += 2;",
                c.loop("k", "width", [*inputs, f"*x++ = {store('input')};"]),
            ]
            number += count
        else:
            pair = f"categories[{category}], {name}_categories{category}[i]"
            value = f"(float){name}_matches({pair}, {differ_by_case(column.categories):d})"
            lines = [f"*x++ = {store(value)};"]
            category += 1
        end.statements.append(c.loop("i", count, lines))
    return end


def _runs(columns: Sequence[Column]) -> list[tuple[Column, int]]:
    """Each category column, or first of several number columns in a row, and how many."""
    runs: list[tuple[Column, int]] = []
    for column in columns:
        if runs and isinstance(column, NumberColumn) and isinstance(runs[-1][0], NumberColumn):
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((column, 1 if isinstance(column, NumberColumn) else column.width))
    return runs


def _add_numbers(end: End, name: str, columns: Sequence[NumberColumn]) -> None:
    dtype, macro = precision(columns), name.upper()
    c_type, rows = c.C_TYPES[dtype.name], []
    for column in columns:
        rows.append([missing_code(column), column.width])
        for period, empty, base, lines in inputs_of(column, dtype):
            rows += [[period, empty, base, len(lines)], *lines.tolist()]
    table = np.array([figure for row in rows for figure in row], dtype)
    end.sizes["NUMBERS"] = len(columns)
    end.parameters["numbers"] = f"const {c_type} *numbers"
    end.flash_bytes += table.nbytes
    end.definitions += [
        "// For each number: the value that stands for an empty cell, its count of inputs, and\n"
        "// then those inputs.\n" + c.array(f"{name}_curves", table, f"{macro}_FLASH"),
        _CURVE.format(name=name, NAME=macro, T=c_type, floor="floor" + "f" * (c_type == "float")),
    ]
    end.statements.append(f"const {c_type} *at = {name}_curves;")
    typical = c.literals(np.array([column.fill for column in columns], dtype))
    cells = [
        f"{value},  // {c.string(column.name)}"
        + (", in days since 1970-01-01" if column.kind == "date" else "")
        for column, value in zip(columns, typical, strict=True)
    ]
    declaration = f"{c_type} numbers[{macro}_NUMBERS] ="
    end.example += ["// NAN stands for an empty cell.", c.block(declaration, cells) + ";"]


def _add_categories(end: End, name: str, columns: Sequence[CategoryColumn]) -> None:
    macro = name.upper()
    end.sizes["CATEGORIES"] = len(columns)
    end.parameters["categories"] = "const char *const *categories"
    definitions, size = category_definitions(name, columns)
    end.definitions += definitions
    end.flash_bytes += size
    cells = [f"{c.string(col.categories[0])},  // {c.string(col.name)}" for col in columns]
    end.example += [
        "// NULL, or a category that training never met, stands for an empty cell.",
        c.block(f"const char *categories[{macro}_CATEGORIES] =", cells) + ";",
    ]


def class_output(name: str, decoder: ClassDecoder, activation: str) -> End:
    end, count = _probability_output(name, decoder), f"{name.upper()}_OUTPUTS"
    end.returns = "int"
    end.statements = [
        "size_t best = 0;",
        c.loop("k", count, ["if (probabilities[k] > probabilities[best]) best = k;"]),
    ]
    total = ["total += probabilities[k];"]
    if activation == "softmax":
        end.statements.append("float largest = probabilities[best];")
        total.insert(0, "probabilities[k] = expf(probabilities[k] - largest);")
    end.statements += [
        "float total = 0.0f;",
        c.loop("k", count, total),
        c.loop("k", count, ["probabilities[k] /= total;"]),
        "return (int)best;",
    ]
    end.example += [
        "int best = CALL;",
        f"const char *answer = {name}_name(best);",
        "float confidence = probabilities[best];",
    ]
    return end


def bits_output(name: str, decoder: BitsDecoder) -> End:
    end = _probability_output(name, decoder)
    end.example += ["CALL;", f"int answer = probabilities[0] > 0.5f;  // for {name}_name(0)"]
    return end


def number_output(decoder: NumberDecoder) -> End:
    dtype = precision([decoder])
    c_type = c.C_TYPES[dtype.name]
    return End(
        statements=[f"return {_amount('output[0]', decoder, dtype)};"],
        example=[f"{c_type} answer = CALL;  // {c.string(decoder.name)}"],
        returns=c_type,
    )


def numbers_output(name: str, decoder: NumbersDecoder) -> End:
    dtype = precision(decoder.parts)
    c_type = c.C_TYPES[dtype.name]
    end = _named_outputs(name, decoder.output_names(), c_type, "amounts")
    end.statements = [
        f"amounts[{i}] = {_amount(f'output[{i}]', part, dtype)};"
        for i, part in enumerate(decoder.parts)
    ]
    end.example += ["CALL;", f"{c_type} answer = amounts[0];  // for {name}_name(0)"]
    return end


def _amount(output: str, decoder: NumberDecoder, dtype: np.dtype[np.floating]) -> str:
    scale, centre = c.literals(np.array([decoder.scale, decoder.centre], dtype))
    amount = f"{output} * {scale} + {centre}"
    if decoder.limits is None:
        return amount
    (low, high), suffix = c.literals(np.array(decoder.limits, dtype)), "f" * (dtype.itemsize == 4)
    return f"fmin{suffix}(fmax{suffix}({amount}, {low}), {high})"


def _probability_output(name: str, decoder: ClassDecoder | BitsDecoder) -> End:
    return _named_outputs(name, decoder.output_names(), "float", "probabilities")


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
