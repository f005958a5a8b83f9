"""The errors that a user can put right, and the checks that many callers share."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import TypeVar

from glassnet.notes import Note, Option

Key = TypeVar("Key")
Entry = TypeVar("Entry")


class GlassnetError(ValueError):
    """Bad input or a wrong call. The message names the place, the cause and what to do."""

    def __init__(self, *parts: str | Option) -> None:
        self.note = Note(*parts)
        super().__init__(self.note)


class DivergedError(GlassnetError):
    """Training drove the weights or the loss past any useful number."""


class MissingExtraError(GlassnetError):
    """The input is sound, but reading it takes a library that a plain install leaves out."""


class UnsupportedError(GlassnetError):
    """A back end has no entry for some part of a model."""


@contextmanager
def about(place: object) -> Iterator[None]:
    """For work that does not know which file it is on, so that its errors name that."""
    try:
        yield
    except GlassnetError as error:
        raise GlassnetError(f"{place}: ", error.note) from error


def entry_for(table: Mapping[Key, Entry], part: Key, back_end: str) -> Entry:
    """Look a part up in a back end's table. A class is looked up as itself, never as its base."""
    if part not in table:
        raise UnsupportedError(f"{back_end} does not support {getattr(part, '__name__', part)}.")
    return table[part]


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise GlassnetError(f"There is no {name} {value!r}. Use one of: {', '.join(choices)}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise GlassnetError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_range(name: str, value: float, below: float = math.inf) -> None:
    if not isinstance(value, Real | float) or not 0 <= value < below:
        limit = "finite" if below == math.inf else f"under {below:g}"
        raise GlassnetError(f"{name} must be at least 0 and {limit}, not {value!r}.")
