"""A model as one TypeScript file, which gives MakeCode some blocks for a micro:bit."""

import json
import re
import textwrap
from string import Template

from glassnet.data.tables.cells.spelling import cased_key
from glassnet.errors import GlassnetError
from glassnet.export.c_text import object_name
from glassnet.export.programs import assembly
from glassnet.export.programs.assembly import Input, Program, commented, portable
from glassnet.export.programs.typescript import translate
from glassnet.model import Model
from glassnet.notes import Option, warn
from glassnet.wording import quoted

_MOST_WEIGHTS = 40_000  # a V2 has 180 KB of flash to spare
_V1_BYTES = 13_500  # The usual download must also fit a V1, which has 24 KB less the code
_MOST_SLOTS = 12  # in one block. More cells go in as a list
_TEXT = re.compile(r'"(?:\\.|[^"\\])*"')


def label(text: str) -> str:
    """As an annotation's value, which ends at any quotation mark, and may hold no `//%`."""
    escaped = (c if c.isalnum() or c == " " else f"\\u{ord(c):04x}" for c in text if c <= "\uffff")
    return '"' + json.dumps("".join(escaped))[1:-1].replace("\\\\", "\\") + '"'


def makecode_file(model: Model, inputs: Input, name: str) -> Program:
    assembly.check_fits(model, "MakeCode", _MOST_WEIGHTS)
    _check_letters(model)
    space, decoder = object_name(name), model.decoder
    count = model.network.parameters
    bits = 16 if _V1_BYTES / 6 < count <= _V1_BYTES / 2 else 32
    if model.encoder.takes_pixels and _V1_BYTES / 2 < count <= _V1_BYTES:
        bits = 8
        warn(["The first layer is rounded to 8 bits for MakeCode, so a few answers may differ."])
    usage = [
        "In MakeCode, choose JavaScript, open the Explorer, and add a file called custom.ts.",
        f"Paste all of this file into it. Back in Blocks, the drawer {space} has the new blocks.",
        "The top of the file has an example, to paste into main.ts.",
    ]
    if bits == 8:
        usage.append("It needs a V2's memory. To fit the download, its first layer has 8 bits.")
    elif count > _V1_BYTES / 3:
        usage.append("If MakeCode finds it too large for a V1, accept its download for a V2 alone.")
    words, example = _block(inputs)
    words |= {"result": "number" if decoder.kind == "number" else "number[]", "space": space}
    usual = portable(__file__, "answer.ts" if decoder.kind == "class" else "amounts.ts")
    blocks = Template(inputs.blocks or usual).safe_substitute(words)
    shown, blocks = blocks.split("\n\n", 1)  # Each file of blocks starts with its own example.
    code = translate(assembly.model_source(model, inputs, "MakeCode", bits))
    body = "\n".join([blocks, code, portable(__file__, "host.ts", *["rounded.ts"] * (bits < 32))])
    heading = commented("//", ["A neural network, exported by glassnet.", "", *usage])
    # MakeCode obeys a `//%` anywhere in a comment, so the example's texts hide their slashes.
    shown = _TEXT.sub(lambda text: text[0].replace("/", "\\u002f"), example + shown)
    text = (
        heading
        + textwrap.indent(shown, "//     ")
        + f'\n\n//% color="#5b4bd6" icon="\\uf0eb" block="{space}"\nnamespace {space} {{\n'
        + textwrap.indent(body, "    ")
        + "}\n"
    )
    return Program(text.encode("ascii"), usage)


def _check_letters(model: Model) -> None:
    """A board keeps only the low byte of each letter, which would confuse some categories."""
    for column in (each for each in model.encoder.fields if each.kind == "category"):
        texts = column.hashing.letters if column.hashing else map(cased_key, column.categories)
        if max("".join(texts), default="") > "\xff":
            raise GlassnetError(
                f"The column {quoted(column.name)} has letters that a text on a micro:bit cannot"
                " hold. Spell its categories from A to Z and train again, or use ",
                Option("to", "python"),
                ".",
            )


def _block(inputs: Input) -> tuple[dict[str, str], str]:
    """The parts of the block that answers, and any lines that must come before a call of it."""
    if not 0 < len(inputs.slots) <= _MOST_SLOTS:
        words = {"label": '"answer for $values"', "parameters": "values: any[]"}
        lines = "" if inputs.blocks else translate(inputs.example)
        return words | {"row": "values", "arguments": "example"}, lines
    names, values = zip(*inputs.slots, strict=True)
    cells = [f"cell{i + 1}" for i in range(len(names))]
    kinds = ["string" if isinstance(value, str) else "number" for value in values]
    plain = (re.sub(r"[*_`|\\[$%]", r"\\\g<0>", " ".join(name.split())) for name in names)
    return {
        "label": label(" ".join(["answer for", *map("{} ${}".format, plain, cells)])),
        "parameters": ", ".join(map("{}: {}".format, cells, kinds)),
        "row": f"[{', '.join(cells)}]",
        "arguments": json.dumps(values)[1:-1],
    }, ""
