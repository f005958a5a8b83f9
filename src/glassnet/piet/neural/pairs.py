"""Pictures with their Brainfuck beside them, from any compiler, as a dataset to train on."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from glassnet.data.codels import PICTURE_SUFFIXES, read_codels
from glassnet.data.dataset import Dataset
from glassnet.data.targets.decoders import SequenceDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.piet.encoder import PietEncoder, column_features
from glassnet.nn import Array, Examples
from glassnet.piet.brainfuck.parser import BRAINFUCK_SUFFIXES, read_program

DECODER = SequenceDecoder(alphabet="+-<>.,[]")
MAX_ALIGNMENT = 20_000_000  # columns times commands: CTC fills a table of that size for a picture

_HELD_OUT_SHARE = 0.05


class Pair(NamedTuple):
    columns: Array  # the picture's column features
    source: str


def load_dataset(folders: Sequence[Path], test_folder: Path | None = None) -> Dataset:
    """Pairs in `test_folder`, or under a folder named test, are only scored.

    If there are none, some programs are set aside for that. Either way, no program is both
    learned and scored, however many pictures it has.
    """
    train: list[Pair] = []
    notes: list[str] = []
    test = [read_pair(*files) for files in find_pairs(test_folder, notes)] if test_folder else []
    for folder in folders:
        root = folder.parent if len(folders) > 1 else folder  # `train test` names a test folder
        for picture, source in find_pairs(folder, notes):
            is_test = "test" in map(str.lower, picture.parent.relative_to(root).parts)
            (test if is_test else train).append(read_pair(picture, source))
    if not test:
        train, test = _hold_out(train, notes)
    return replace(make_dataset(_without(train, test, notes), test), notes=tuple(notes))


def make_dataset(train: Sequence[Pair], test: Sequence[Pair]) -> Dataset:
    if not train:
        raise GlassnetError("Every program here is kept for testing, so none is left to learn.")
    encoder = PietEncoder.fitted([pair.columns for pair in train])
    return Dataset(encoder, DECODER, examples(encoder, train), examples(encoder, test))


def examples(encoder: PietEncoder, pairs: Sequence[Pair]) -> Examples:
    strips = encoder.strips([pair.columns for pair in pairs])
    return Examples(strips, DECODER.encode(pair.source for pair in pairs))


def find_pairs(folder: Path, notes: list[str]) -> list[tuple[Path, Path]]:
    """Every picture in the tree that has a source of the same name, in a fixed order."""
    if not folder.is_dir():
        raise GlassnetError(f"{folder} is not a folder. `glassnet piet dataset` makes one.")
    files = sorted(
        file
        for file in folder.rglob("*")
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )
    sources = {f.with_suffix(""): f for f in files if f.suffix.lower() in BRAINFUCK_SUFFIXES}
    pictures = [file for file in files if file.suffix.lower() in PICTURE_SUFFIXES]
    pairs = [(p, sources[p.with_suffix("")]) for p in pictures if p.with_suffix("") in sources]
    if not pairs:
        raise GlassnetError(f"{folder} holds no NAME.png with a NAME.bf beside it.")
    if lone := len(pictures) - len(pairs):
        notes.append(f"Pictures in {folder} left out for want of a .bf beside them: {lone}.")
    return pairs


def read_pair(picture: Path, source_file: Path) -> Pair:
    columns, source = column_features(read_codels(picture)), read_program(source_file)
    # Each command takes a column, and a blank column must part two equal commands.
    if len(columns) < len(source) + sum(a == b for a, b in pairwise(source)):
        raise GlassnetError(
            f"{picture} is too narrow for the {len(source):,} commands of {source_file.name}. "
            "The network reads pictures whose code runs from left to right."
        )
    if len(columns) * len(source) > MAX_ALIGNMENT:
        raise GlassnetError(
            f"{picture} is too long to learn from: its columns times its commands are over "
            f"{MAX_ALIGNMENT:,}. Short programs are enough to teach the network long ones."
        )
    return Pair(columns, source)


def _hold_out(pairs: list[Pair], notes: list[str]) -> tuple[list[Pair], list[Pair]]:
    programs = sorted({pair.source for pair in pairs})
    count = max(1, round(len(programs) * _HELD_OUT_SHARE))
    kept = set(random.Random(0).sample(programs, count))
    notes.append(f"No folder is named test, so programs are set aside for testing: {count}.")
    return [p for p in pairs if p.source not in kept], [p for p in pairs if p.source in kept]


def _without(train: list[Pair], test: list[Pair], notes: list[str]) -> list[Pair]:
    tested = {pair.source for pair in test}
    kept = [pair for pair in train if pair.source not in tested]
    if dropped := len(train) - len(kept):
        notes.append(f"Pictures left out because their program is also in the test: {dropped}.")
    return kept
