"""What a name or a path means as data: which kind of input it is, and then that kind's reader."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile
from glassnet.kinds import KINDS, TABLE_SUFFIXES, Kind
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.tasks.answers import Inputs
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource
from glassnet.wording import counted, listed

Source = str | PathLike[str] | InMemoryFile


def read_data(source: Source, **options: Any) -> Dataset:
    """Open whatever `glassnet train` opens. The `options` are that command's, such as target=."""
    found = _find(source, DataOptions.of(options))
    if found.suffix == ".npz":
        from glassnet.tasks.arrays import read_dataset
    elif kind := kind_of(found):
        read_dataset = kind.part("reader").read_dataset
    else:
        raise GlassnetError(f"{found} {_what_else(found)}.")
    dataset = read_dataset(found)
    if dataset.name != Dataset.name:  # as built-in data and sets of IDX files are named already
        return dataset
    return replace(dataset, name=Path(str(found)).resolve().stem or "model", source=str(found))


def kind_of(source: DataSource) -> Kind | None:
    if source.built_in:
        return _built_in()[source.built_in]
    for kind in sorted(KINDS.values(), key=lambda kind: "*" in kind.suffixes):
        is_possible = source.suffix != ".npz" and {source.suffix, "*"} & set(kind.suffixes)
        if is_possible and (not kind.recognises or kind.part("recognises")(source)):
            return kind
    return None


def examples_for(model: Model, source: Source, **options: Any) -> tuple[Examples, list[str]]:
    """The examples that `source` offers for scoring, encoded for this model, and notes."""
    found = _find(source, DataOptions.of(options), model.encoder.expected_names)
    if found.built_in and found.built_in not in model.encoder.entry.built_in:
        raise GlassnetError(f"{found} holds other inputs than those that this model takes.")
    examples, notes = _reader_for(model, found).read_examples(model, found)
    return examples, notes


def known_examples(
    model: Model, source: Source | None, **options: Any
) -> tuple[Examples | None, list[str]]:
    """Those that the user named, or else those of the built-in data that the model learned."""
    source = model.built_in if source is None and model.built_in in _built_in() else source
    return (None, []) if source is None else examples_for(model, source, **options)


def inputs_in(model: Model, file: File, options: DataOptions) -> Iterable[Inputs]:
    source = DataSource(file, options, model.encoder.expected_names)
    yield from _reader_for(model, source).read_inputs(model, source)


def _reader_for(model: Model, source: DataSource) -> Any:
    kind = model.encoder.entry
    if not kind.reader:
        raise GlassnetError(f"This model reads {kind.noun}. Use `glassnet {kind.command}`.")
    if not source.built_in and {source.suffix, "*"} & set(kind.tables):
        from glassnet.tasks import tables

        return tables
    return kind.part("reader")


def _built_in() -> dict[str, Kind]:
    return {name: kind for kind in KINDS.values() for name in kind.built_in}


def _find(source: Source, options: DataOptions, expected: Sequence[str] = ()) -> DataSource:
    if isinstance(source, InMemoryFile):
        return DataSource(source, options, expected)
    if isinstance(source, str) and (name := source.lower()) in _built_in():
        return DataSource(InMemoryFile(name, b""), options, built_in=name)
    if not isinstance(source, str | PathLike):
        raise GlassnetError("read_data takes a path. For data in memory, use from_arrays(x, y).")
    if source == "" or not Path(source).exists():
        names = ", ".join(sorted(_built_in()))
        raise GlassnetError(f"{source} does not exist. Name your data, or {names}.")
    return DataSource(Path(source), options, expected)


def _what_else(source: DataSource) -> str:
    from glassnet.data.file_types import other_type

    if not source.holds_files:
        return f"is {other_type(source.file)}"
    names = ["/".join(parts) for parts, give in source.listing.items() if give]
    if not names:
        return "has no files in it. Put each class in a folder of its own, such as cats/ and dogs/"
    [(suffix, count)] = Counter(Path(name).suffix.lower() for name in names).most_common(1)
    tables = listed([name for name in names if name.lower().endswith(TABLE_SUFFIXES)], 5)
    advice = f". To learn from a table in it, name that file itself, unzipped: {tables}"
    what = counted(count, f"{suffix} file".strip())
    return f"holds {what}, and no classes that glassnet can learn" + advice * bool(tables)
