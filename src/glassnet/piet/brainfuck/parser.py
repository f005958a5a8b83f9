"""Brainfuck text to its commands. Every character but the eight commands is a comment."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from glassnet.errors import GlassnetError

EndOfInput = Literal["0", "255", "unchanged"]
"""What `,` leaves in the cell once the input has ended."""

BRAINFUCK_SUFFIXES = (".bf", ".b")
MAX_SOURCE_LENGTH = 2**25

_COMMENT = re.compile(r"[^-+<>.,\[\]]+")
_BRACKET = re.compile(r"[\[\]]")
_LINE_END = re.compile(r"\r\n?|\n")


def parse(text: str, name: str = "the program") -> str:
    """The commands of `text`, once its brackets are known to balance."""
    _check_length(len(text), name)
    for _ in bracket_pairs(text, name):
        pass
    return _COMMENT.sub("", text)


def bracket_pairs(text: str, name: str = "the program") -> Iterator[tuple[int, int]]:
    """The positions of each `[` and its `]`."""
    unclosed = []
    for bracket in _BRACKET.finditer(text):
        position = bracket.start()
        if bracket[0] == "[":
            unclosed.append(position)
        elif unclosed:
            yield unclosed.pop(), position
        else:
            raise _unbalanced(text, position, name, "this ] has no [ before it")
    if unclosed:
        raise _unbalanced(text, unclosed[-1], name, "this [ is never closed by a ]")


def read_program(path: Path) -> str:
    """The commands in a Brainfuck file."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_LENGTH + 1)
    except OSError as error:
        raise GlassnetError(f"Cannot read {path}: {error.strerror or error}.") from error
    _check_length(len(data), str(path))
    # Read as bytes, a comment in UTF-16 would hold commands: half of a Cyrillic "m" is a "<".
    encoding = "utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    return parse(data.decode(encoding, errors="replace"), str(path))


def _check_length(length: int, name: str) -> None:
    if length > MAX_SOURCE_LENGTH:
        raise GlassnetError(
            f"Cannot read {name}: it is longer than the limit of {MAX_SOURCE_LENGTH:,} characters."
        )


def _unbalanced(text: str, position: int, name: str, fault: str) -> GlassnetError:
    lines = _LINE_END.split(text[:position])
    return GlassnetError(
        f"In {name}, line {len(lines)}, column {len(lines[-1]) + 1}: {fault}. "
        "Brackets must balance, in comments too."
    )
