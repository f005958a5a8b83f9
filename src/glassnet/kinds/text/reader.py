"""Reading a running text, or a list with an item on each line."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError, check_choice, check_count
from glassnet.kinds.text.corpus import Corpus, LastTenth, parted, scoring_windows
from glassnet.kinds.text.encoder import MAX_LETTERS, TextEncoder, tidied
from glassnet.kinds.text.files import SAMPLE, decoded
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


def read_dataset(source: DataSource) -> Dataset:
    source.allow_only("a text", "encoding", "read_as", "context")
    options, name = source.options, source.built_in
    own = {key: options.own.get(key) for key in ("read_as", "context")}
    dataset = from_text(decoded(source), **own, name=str(source))
    return replace(dataset, name=name, built_in=name) if name else dataset


def from_text(
    text: str, *, read_as: str | None = None, context: int | None = None, name: str = "The text"
) -> Dataset:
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
    encoder = TextEncoder(alphabet=alphabet, context=context, is_list=is_list)
    return _dataset(encoder, text, name, notes)


def _dataset(encoder: TextEncoder, text: str, name: str, notes: list[str]) -> Dataset:
    is_list, digest = encoder.is_list, _digest(text)
    text = _as_items(text) if is_list else text
    count, least = (text.count("\n"), _LEAST_ITEMS) if is_list else (len(text), _LEAST_LETTERS)
    amount = f"{count:,} {'different items' if is_list else 'letters'}"
    what, other = ("a list", "text") if is_list else ("a running text", "list")
    remedy = Note(f"If it is not {what}, use ", Option("read_as", other), ".")
    if count < least:
        raise GlassnetError(
            f"{name} has {amount}. Learning needs {least}, and thousands are better.",
            *(" ", remedy) * is_list,
        )
    train, test = parted(encoder.tokens(text), 0.1, is_list)
    if not is_list and _repeats(text, len(train)):
        notes.append("The last tenth repeats earlier text, so the test shows only its memory.")
    corpus = Corpus(encoder, train, test, digest)
    reading = Note(f"Read {amount}. ", remedy)
    return replace(corpus.dataset_for(encoder), notes=(*notes, reading))


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    """All of a file. Of built-in data, only the part that is for testing."""
    source.allow_only("a text", "encoding")
    encoder = model.encoder
    assert isinstance(encoder, TextEncoder)
    text, notes = _shortened(decoded(source), _MOST_SCORED)
    notes += encoder.notes_on(text)
    tokens = encoder.enough_tokens(_as_items(text) if encoder.is_list else text)
    if source.built_in:
        train, test = parted(tokens, 0.1, encoder.is_list)
        rows, corpus = scoring_windows(test, encoder.context), Corpus(encoder, train, test, "")
        return LastTenth(rows.inputs, rows.targets, corpus=corpus), notes
    if model.learned == _digest(text):
        notes.append("The model learned from nine tenths of this text, so this loss flatters it.")
    return scoring_windows(tokens, encoder.context), notes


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


def _as_items(text: str) -> str:
    """Each once, so that no copy is tested on, and shuffled, so that none hints at the next.

    The order takes no seed, or one run would be tested on what another learned.
    """
    lines = sorted({line.strip() for line in text.split("\n")} - {""})
    items = [*{line.casefold(): line for line in lines}.values()]
    return "".join([items[i] + "\n" for i in np.random.default_rng(0).permutation(len(items))])


def _repeats(text: str, end: int) -> bool:
    """Whether nearly all that comes after that place was there before it, word for word."""
    starts = np.linspace(end, len(text) - _COPY, 20, dtype=np.int64).tolist()
    copies = sum(text.find(text[start : start + _COPY], 0, end) >= 0 for start in starts)
    return len(text) - end > _COPY and copies >= 18


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
