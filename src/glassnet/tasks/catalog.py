"""What a name or a path means as data. Each kind has a module here, which is loaded when needed."""

from dataclasses import fields, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, cast

from glassnet.data.dataset import Dataset
from glassnet.data.pictures import idx
from glassnet.errors import GlassnetError, check_choice
from glassnet.files import InMemoryFile, suffix_of
from glassnet.kinds.recordings.folders import holds_recordings
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.tasks.options import DataOptions

Source = str | PathLike[str] | InMemoryFile

BUILT_IN = {"mnist": "digits", "xor": "logic", "counter": "logic", "register": "logic"}
BUILT_IN |= {"sample-gestures": "recordings"}
_BY_SUFFIX = {".zip": "pictures", ".npz": "arrays", ".json": "recordings", ".hex": "recordings"}


class Reader(Protocol):
    def read_dataset(self, source: Any, options: DataOptions) -> Dataset: ...
    def read_examples(
        self, model: Model, source: Any, options: DataOptions
    ) -> tuple[Examples, list[str]]: ...


def read_data(source: Source, **options: Any) -> Dataset:
    """Open whatever `glassnet train` opens. The `options` are that command's, such as target=."""
    for name in options:
        check_choice("option", name, [field.name for field in fields(DataOptions)])
    reader, found = _reader(source)
    dataset = reader.read_dataset(found, DataOptions(**options))
    if dataset.built_in or dataset.defaults == "mnist":
        return dataset
    return replace(dataset, name=Path(str(found)).resolve().stem or "model", source=str(found))


def examples_for(model: Model, source: Source, **options: Any) -> tuple[Examples, list[str]]:
    """The examples that `source` offers for scoring, encoded for this model, and notes."""
    reader, found = _reader(source)
    if model.encoder.kind == "recording":  # Whatever the file is, it must hold recordings.
        reader = _module("recordings")
    return reader.read_examples(model, found, DataOptions(**options))


def known_examples(
    model: Model, source: Source | None, **options: Any
) -> tuple[Examples | None, list[str]]:
    """Those that the user named, or else those of the built-in data that the model learned."""
    source = model.built_in if source is None and model.built_in in BUILT_IN else source
    return (None, []) if source is None else examples_for(model, source, **options)


def _reader(source: Source) -> tuple[Reader, Any]:
    found: Any = source
    if isinstance(source, InMemoryFile):
        module = _BY_SUFFIX.get(suffix_of(source), "tables")
    elif isinstance(source, str) and (name := source.lower()) in BUILT_IN:
        module, found = BUILT_IN[name], idx.MNIST_FOLDER if name == "mnist" else name
    elif not isinstance(source, str | PathLike):
        raise GlassnetError("read_data takes a path. For data in memory, use from_arrays(x, y).")
    elif source == "" or not (found := Path(source)).exists():
        raise GlassnetError(f"{source} does not exist. Name your data, or {', '.join(BUILT_IN)}.")
    elif found.is_dir():
        module = "digits" if idx.is_idx_folder(found) else "pictures"
    else:
        module = _BY_SUFFIX.get(suffix_of(found), "tables")
    return _module(
        "recordings" if module == "pictures" and holds_recordings(found) else module
    ), found


def _module(name: str) -> Reader:
    homes = {"digits": "kinds.pictures.digits", "logic": "kinds.numbers.logic"}
    homes |= {"arrays": "tasks.arrays"}
    return cast(Reader, import_module("glassnet." + homes.get(name, f"kinds.{name}.reader")))
