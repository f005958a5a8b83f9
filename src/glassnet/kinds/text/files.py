"""Telling a text from a table, and decoding it."""

import io
import re
from collections import Counter
from importlib.resources import files

from glassnet.data.file_types import other_type
from glassnet.data.tables.files.delimited import encoding_of
from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.tasks.source import DataSource

MAX_BYTES = 200_000_000
SAMPLE = 100_000  # letters, which show what sort of text it is
_SUFFIXES = (".txt", ".text", ".md")
# What stands between a table's cells, and how often in a line at least.
_SEPARATORS = {
    r"(?<=\S)\t": 1,
    r"[,;](?=\S)": 1,
    r"\|": 1,
    "[,;] ": 2,
}


def recognises(source: DataSource) -> bool:
    """Whether it is no table: no column is named, and its lines do not split into like cells."""
    if source.options.own.get("read_as") and not source.holds_files:
        return True
    if source.options.target or source.suffix not in _SUFFIXES or _other_type(source):
        return False
    lines = [line for line in decoded(source, SAMPLE).split("\n")[:200] if line.strip()]
    words = " ".join(lines).split()
    numbers = sum(bool(re.fullmatch(r"[-+]?[\d.,]*\d(e[-+]?\d+)?[,;]?", word)) for word in words)
    if len(words) > len(lines) > 2 and numbers >= max(len(words) / 2, 1.5 * len(lines)):
        return False
    for separator, least in _SEPARATORS.items():
        counts = Counter(len(re.findall(separator, line)) for line in lines)
        if len(lines) > 2 and any(n >= least and counts[n] >= 0.9 * len(lines) for n in counts):
            return False
    return True


def _other_type(source: DataSource) -> str | None:
    is_named_so = source.options.own.get("read_as") or source.suffix in _SUFFIXES[1:]
    return None if is_named_so and not source.holds_files else other_type(source.file)


def decoded(source: DataSource, letters: int = -1) -> str:
    if source.built_in:
        return files(__package__).joinpath(f"{source.built_in}.txt").read_text("utf-8")
    if other := _other_type(source):
        raise GlassnetError(f"{source} is {other}.")
    with source.file.open("rb") as stream:
        if letters < 0 and stream.seek(0, io.SEEK_END) > MAX_BYTES:
            raise GlassnetError(
                f"{source} is past the limit of {MAX_BYTES // 10**6} MB for a text."
            )
        stream.seek(0)
        encoding = source.options.encoding or encoding_of(stream)
        try:
            text = io.TextIOWrapper(stream, encoding).read(letters)
        except (UnicodeError, LookupError):
            text = "\0"
    if "\0" in text[:SAMPLE]:
        raise GlassnetError(
            f"{source} is not all text in {encoding.upper()}. Save it as UTF-8, or name its"
            " encoding, such as ",
            Option("encoding", "cp1252"),
            ".",
        )
    return text
