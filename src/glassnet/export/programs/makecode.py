"""A model as one TypeScript file, which gives MakeCode some blocks for a micro:bit."""

import json
import re
import textwrap
from string import Template

from glassnet.export.c_text import object_name
from glassnet.export.programs import assembly
from glassnet.export.programs.assembly import Input, Program, commented, portable
from glassnet.export.programs.typescript import translate
from glassnet.model import Model

_MOST_WEIGHTS = 50_000  # a V2 has about 240 KB of flash to spare
_MOST_SLOTS = 12  # in one block. More cells go in as a list


def label(text: str) -> str:
    """As an annotation's value, which ends at any quotation mark, and may hold no `//%`."""
    escaped = (c if c.isalnum() or c == " " else f"\\u{ord(c):04x}" for c in text if c <= "\uffff")
    return '"' + json.dumps("".join(escaped))[1:-1].replace("\\\\", "\\") + '"'


def makecode_file(model: Model, inputs: Input, name: str) -> Program:
    assembly.check_fits(model, "MakeCode", _MOST_WEIGHTS)
    space, decoder = object_name(name), model.decoder
    usage = [
        "In MakeCode, choose JavaScript, open the Explorer, and add a file called custom.ts.",
        f"Paste all of this file into it. Back in Blocks, the drawer {space} has the new blocks.",
        "The top of the file has an example, to paste into main.ts.",
    ]
    words, example = _block(inputs)
    words |= {"result": "number" if decoder.kind == "number" else "number[]", "space": space}
    usual = portable(__file__, "answer.ts" if decoder.kind == "class" else "amounts.ts")
    blocks = Template(inputs.blocks or usual).safe_substitute(words)
    shown, blocks = blocks.split("\n\n", 1)  # Each file of blocks starts with its own example.
    source = assembly.model_source(model, inputs, "MakeCode") + "\n\n" + portable(__file__, "lists")
    body = "\n".join([blocks, translate(source), portable(__file__, "host.ts")])
    heading = commented("//", ["A neural network, exported by glassnet.", "", *usage])
    text = (
        heading
        + textwrap.indent(f"{example}{shown}", "//     ")
        + f'\n\n//% color="#5b4bd6" icon="\\uf0eb" block="{space}"\nnamespace {space} {{\n'
        + textwrap.indent(body, "    ")
        + "}\n"
    )
    return Program(text.encode("ascii"), usage)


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
