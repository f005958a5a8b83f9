"""A model as one module, for Python and MicroPython."""

import keyword
import sys
import textwrap

from glassnet.export.c_text import identifier
from glassnet.export.columns import is_too_fine_for_a_board, number_columns
from glassnet.export.programs import assembly
from glassnet.export.programs.assembly import Input, Program, commented, portable
from glassnet.model import Model

_MOST_WEIGHTS = 2_000_000  # beyond which one answer takes plain Python many seconds
_NEEDS_DOUBLES = """
if 1 + float("1e-10") == 1:
    raise ValueError("A column of this model needs more digits than this board's numbers have.")
"""
_UNFAMILIAR = """\
def unfamiliar(example):
    # Whether it is unlike anything that the model learned.
    return is_far(inputs_from(example))
"""


def module_name(name: str) -> str:
    """One that can be imported, and that hides none of Python's own."""
    plain = identifier(name)
    is_taken = keyword.iskeyword(plain) or plain in sys.stdlib_module_names
    return f"{plain}_model" if is_taken else plain


def python_module(model: Model, inputs: Input, name: str) -> Program:
    assembly.check_fits(model, "plain Python", _MOST_WEIGHTS, only_dense=False)
    module = (
        name if name.isidentifier() and module_name(name) == name.lower() else module_name(name)
    )
    usage = [
        f"Put it beside your program as {module}.py, on a computer or a MicroPython board.",
        f"Write `from {module} import predict`, and then `predict(example)`.",
        f"An example is {inputs.takes}. The file ends with one.",
    ]
    heading = ["A neural network, exported by glassnet. It needs nothing else.", "", *usage]
    is_fine = any(map(is_too_fine_for_a_board, number_columns(model.encoder.fields)))
    example = textwrap.indent(f"{inputs.example}print(predict(example))\n", "    ")
    parts = [
        commented("#", heading) + portable(__file__, "host") + _NEEDS_DOUBLES * is_fine,
        assembly.model_source(model, inputs, "Python"),
        *[_UNFAMILIAR] * bool(model.familiar),
        f'if __name__ == "__main__":\n{example}',
    ]
    return Program("\n\n".join(parts).encode("ascii"), usage)
