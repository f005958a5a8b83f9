"""What passes between a page and the lab. A message carries a file's content, never a path."""

import re
from typing import Any, NamedTuple

from glassnet.notes import Option, worded

Json = dict[str, Any]

_CONTROLS = {
    Option("ignore"): "its checkbox",
    Option("keep"): "its checkbox",
    Option("header", True): "“First row: Names”",
    Option("header", False): "“First row: Data”",
    Option("window", 1): "the command `glassnet train --window 1`",
    Option("window"): "the command `glassnet train --window`",
    Option("rate"): "a column of times",
    Option("mode", "single"): "“One board”",
    Option("to", "js"): "“JavaScript”",
    Option("to", "python"): "“Python”",
    Option("to", "c"): "“C header”",
}
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Download(NamedTuple):
    """A reply that the page saves as a file."""

    name: str
    content: bytes
    notes: tuple[str, ...] = ()


def for_page(note: str) -> str:
    """A note, with each option named as the page's own control for it."""
    return worded(note, _as_control)


def _as_control(option: Option) -> str:
    name = option.name.replace("_", " ").capitalize()
    plain = f"“{name}”" if option.value is None else f"“{name}: {option.value}”"
    return _CONTROLS.get(option, plain)


def safe_name(name: str) -> str:
    """A plain file name on every system, with no folder in it."""
    plain = re.sub(r"[^\w. ()-]+", "_", re.split(r"[/\\]", name)[-1])[-60:].strip(". ")
    return f"_{plain}" if _WINDOWS_DEVICES.match(plain) else plain or "file"
