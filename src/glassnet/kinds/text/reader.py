"""Reading a running text, or a list with an item on each line."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from glassnet.errors import GlassnetError, check_choice, check_count
from glassnet.kinds.text.corpus import Corpus, LastTenth, notes_on_learned, scoring_windows
from glassnet.kinds.text.encoder import MAX_LETTERS, TextEncoder, tidied
from glassnet.kinds.text.files import SAMPLE, decoded
from glassnet.kinds.text.looking import item_hash
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.nn.layers.attention import MAX_PLACES
from glassnet.notes import Note, Option
from glassnet.tasks.answers import Inputs
from glassnet.tasks.source import DataSource

_MOST_LEARNED, _MOST_SCORED = 10_000_000, 2_000_000  # letters
_LEAST_LETTERS, _LEAST_ITEMS = 200, 20
_COPY = 200  # letters in a row, which no chorus or chance repeats all through a tenth
_STRETCHES = 500  # of a text that is too long to use whole
_CLAUSE_ENDS = tuple(",.;:!?…{}，。；：！？、،؟।۔።။។")  # noqa: RUF001
_CLOSERS = "\"'\u2019\u201d\u00bb\u300d\u300f"  # of speech, which come after its stop


def read_dataset(source: DataSource) -> Corpus:
    source.allow_only("a text", "encoding", "read_as", "context")
    options, name = source.options, source.built_in
    own = {key: options.own.get(key) for key in ("read_as", "context")}
    dataset = from_text(decoded(source), **own, name=str(source))
    return replace(dataset, name=name, built_in=name) if name else dataset


def from_text(
    text: str, *, read_as: str | None = None, context: int | None = None, name: str = "The text"
) -> Corpus:
    """A dataset for learning to continue a "text", or to invent items like those of a "list"."""
    if not isinstance(text, str):
        raise GlassnetError("from_text takes one text. Put a list's items on lines of their own.")
    if read_as is not None:
        check_choice("way to read a text", read_as, ("text", "list"))
    text, notes = _shortened(text, _MOST_LEARNED)
    is_list = read_as == "list" if read_as else _is_list(text[:SAMPLE])
    context = (32 if is_list else 64) if context is None else context
    check_count("The context", context, least=2)
    if context > MAX_PLACES:
        raise GlassnetError(f"The context can be {MAX_PLACES:,} letters at most, not {context:,}.")
    alphabet = "\n" + "".join(sorted(set(text) - {"\n"}))
    if half := re.search("[\ud800-\udfff]", alphabet):
        raise GlassnetError(f"{name} has {half[0]!a}, which is half of a character. Remove it.")
    if len(alphabet) > MAX_LETTERS:
        raise GlassnetError(
            f"{name} has {len(alphabet):,} different characters, and the limit is {MAX_LETTERS:,}."
        )
    parts = _parted(text, is_list)
    count = "".join(parts).count("\n") if is_list else len(text)
    amount = f"{count:,} {'different items' if is_list else 'letters'}"
    what, other = ("a list", "text") if is_list else ("a running text", "list")
    remedy = Note(f"If it is not {what}, use ", Option("read_as", other), ".")
    if count < (least := _LEAST_ITEMS if is_list else _LEAST_LETTERS):
        raise GlassnetError(
            f"{name} has {amount}. Learning needs {least}, and thousands are better.",
            *(" ", remedy) * is_list,
        )
    if not is_list and _repeats(*parts):
        notes.append("The last tenth repeats earlier text, so the test shows only its memory.")
    corpus = Corpus.of(TextEncoder(alphabet=alphabet, context=context, is_list=is_list), *parts)
    return replace(corpus, notes=(*notes, Note(f"Read {amount}. ", remedy)))


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    """All of a file. Of built-in data, only the part that is for testing."""
    source.allow_only("a text", "encoding")
    encoder = model.encoder
    assert isinstance(encoder, TextEncoder)
    text, notes = _shortened(decoded(source), _MOST_SCORED)
    parts = _parted(text, encoder.is_list)
    if source.built_in:
        corpus = Corpus.of(encoder, *parts)
        tenth = LastTenth(corpus.test.inputs, corpus.test.targets, corpus=corpus)
        return tenth, encoder.notes_on(text)
    notes += encoder.notes_on(text := "".join(parts))
    notes += notes_on_learned(model, text, "this text")
    return scoring_windows(encoder.enough_tokens(text), encoder.context), notes


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    yield Inputs(model.encoder.encode(source), [])


def _shortened(text: str, most: int) -> tuple[str, list[str]]:
    """Tidied, and if it is very long, stretches from all through it. Also gives notes."""
    notes = []
    if len(text) > most:
        notes.append(f"Of the {len(text):,} letters, it uses about {most:,}, from all through.")
        starts = np.linspace(0, len(text), _STRETCHES, endpoint=False, dtype=np.int64).tolist()
        stretches = (text[start : start + most // _STRETCHES] for start in starts)
        text = "".join(s[s.find("\n") + 1 : s.rfind("\n") + 1] or s for s in stretches)
    return tidied(text.removeprefix("\ufeff")), notes


def _is_list(text: str) -> bool:
    """Items are short. Verse is too, but it has punctuation, or empty lines between stanzas."""
    lines = [line.strip() for line in text.strip().split("\n")]
    items = [line for line in lines if line]
    gaps = sum(bool(line) and not after for line, after in pairwise(lines))
    has_paragraphs = 0.05 * len(items) < gaps < 0.9 * len(items) and gaps > 3
    clauses = sum(item.rstrip(_CLOSERS).endswith(_CLAUSE_ENDS) for item in items)
    is_short = len(items) > 1 and sum(map(len, items)) <= 36 * len(items)
    is_short &= len(text.split()) < 4.5 * len(items)
    return is_short and not has_paragraphs and clauses < 0.2 * len(items)


def _parted(text: str, is_list: bool) -> tuple[str, str]:
    """What is learned, and the tenth that is for testing.

    A list has each item once. An item's hash decides its place and its part, so that none hints at
    the next, and no seed and no edit of the list can bring a learned one into the test.
    """
    if not is_list:
        cut = len(text) - round(len(text) / 10)
        return text[:cut], text[cut:]
    lines = sorted({line.strip() for line in text.split("\n")} - {""})
    items = sorted((item_hash(x), x + "\n") for x in {x.casefold(): x for x in lines}.values())
    cut = min(bisect_left(items, (0.9 * 2**32, "")), len(items) - 1)
    return "".join(item for _, item in items[:cut]), "".join(item for _, item in items[cut:])


def _repeats(learned: str, unseen: str) -> bool:
    """Whether nearly all of the one is in the other, word for word."""
    starts = np.linspace(0, len(unseen) - _COPY, 20, dtype=np.int64).tolist()
    return len(unseen) > _COPY and sum(unseen[i : i + _COPY] in learned for i in starts) >= 18
