"""What a user should be told. A note names an option as data, and each front end words it."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Self


class Option(NamedTuple):
    name: str  # as Python has it, such as "learning_rate"
    value: object = None


Wording = Callable[[Option], str]

# For slow reading. Given a label, it gives a function of the fraction done and a status.
# The command line puts its own here.
progress_bar: Callable[[str], AbstractContextManager[Callable[[float, str], None]]]
progress_bar = lambda label: nullcontext(lambda fraction, status: None)  # noqa: E731


class Note(str):
    """Text with options in it. As a string, it has them as Python's keyword arguments."""

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        note = super().__new__(cls, "".join(worded(part, _as_keyword) for part in parts))
        note.parts = parts
        return note


def worded(note: str | Option, wording: Wording) -> str:
    if isinstance(note, Note):
        return "".join(worded(part, wording) for part in note.parts)
    return wording(note) if isinstance(note, Option) else note


def warn(notes: Iterable[str]) -> None:
    """For Python calls that give a bare result, such as an array, with no place for notes."""
    import logging

    for note in notes:
        logging.getLogger("glassnet").warning(note)


def _as_keyword(option: Option) -> str:
    return f"`{option.name}`" if option.value is None else f"{option.name}={option.value!r}"
