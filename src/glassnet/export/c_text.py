"""Names, strings, numbers and arrays, written as C."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from string import Template

from glassnet.nn import Array

C_TYPES = {"float32": "float", "float64": "double", "int8": "int8_t", "uint8": "uint8_t"}
INDENT = "    "

# Quotes, backslashes, trigraphs, the marks of comments, and whatever is not printable ASCII.
_UNSAFE_BYTE = re.compile(rb'["\\]|(?<=\?)\?|(?<=\*)/|(?<=/)\*|[^ -~]')
_READABLE_ESCAPES = {b'"': rb"\"", b"\\": rb"\\", b"?": rb"\?", b"\n": rb"\n", b"\t": rb"\t"}
_SECTION = re.compile(r"^\$if (not )?(\w+)\n(.*?)^\$end\n", re.MULTILINE | re.DOTALL)
_LONGEST_LINE = 98
_NUMBERS_PER_LINE = {"float": 6, "double": 4, "int8_t": 16, "uint8_t": 16}


def identifier(text: str) -> str:
    """The nearest lower-case C name, such as my_model for "My Model"."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", plain)
    return "_".join(words if words and words[0][0].isalpha() else ["model", *words])


def object_name(text: str) -> str:
    """Such as digitsModel, which hides nothing that a browser, p5.js or MakeCode has."""
    first, *others = f"{identifier(text).removesuffix('model') or 'my'}_model".split("_")
    return first + "".join(word.capitalize() for word in others)


def string(text: str) -> str:
    """A literal for the text's UTF-8 bytes, which is also safe inside a comment."""
    escaped = _UNSAFE_BYTE.sub(
        lambda match: _READABLE_ESCAPES.get(match[0], b"\\%03o" % ord(match[0])), text.encode()
    )
    return f'"{escaped.decode()}"'


def literals(values: Array) -> list[str]:
    """The shortest literals that give back exactly these values."""
    suffix = "f" if values.dtype.name == "float32" else ""
    return [text + suffix for text in values.astype(str).ravel().tolist()]


def array(name: str, values: Array, placement: str) -> str:
    """A constant array of one or two dimensions."""
    c_type = C_TYPES[values.dtype.name]
    per_line = _NUMBERS_PER_LINE[c_type]

    def wrapped(row: Array, separator: str) -> str:
        items = literals(row)
        starts = range(0, len(items), per_line)
        return separator.join(", ".join(items[start : start + per_line]) for start in starts)

    if values.ndim == 1:
        body = wrapped(values, ",\n")
    else:
        body = ",\n".join("{" + wrapped(row, ",\n ") + "}" for row in values)
    sizes = "".join(f"[{length}]" for length in values.shape)
    return block(f"static const {c_type} {name}{sizes} {placement} =", [body]) + ";"


def block(opening: str, lines: Iterable[str]) -> str:
    """Lines, or blocks of them, in braces."""
    return f"{opening} {{\n" + textwrap.indent("\n".join(lines), INDENT) + "\n}"


def loop(counter: str, count: int | str, lines: Iterable[str]) -> str:
    return block(f"for (size_t {counter} = 0; {counter} < {count}; {counter}++)", lines)


def function(about: str, signature: str, lines: Iterable[str]) -> str:
    """`inline` keeps compilers from warning about a function that a program does not use."""
    opening = f"static inline {signature}"
    if len(opening) > _LONGEST_LINE:
        opening = opening.replace("(", f"(\n{INDENT}").replace(", ", f",\n{INDENT}")[:-1] + "\n)"
    return comment(about) + "\n" + block(opening, lines)


def template(beside: str, file: str, **words: object) -> str:
    """The code in a file beside a module, with its ${words} filled in. NAME is `name` in capitals.

    The lines from `$if word` or `$if not word` to `$end` are kept only if that is so.
    """
    text = Path(beside).with_name(file).read_text("utf-8")
    text = _SECTION.sub(lambda found: found[3] * (bool(words[found[2]]) != bool(found[1])), text)
    return Template(text.rstrip()).substitute(words, NAME=str(words["name"]).upper())


def comment(text: str) -> str:
    return "\n".join(f"// {line}".rstrip() for line in text.split("\n"))
