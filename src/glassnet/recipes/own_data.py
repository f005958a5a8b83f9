"""Jobs for a user's own tables, pictures and arrays, and their examples for scoring a model."""

from collections.abc import Collection, Iterable
from pathlib import Path

from glassnet.data import albums, folders, idx, npz
from glassnet.data.answers import Task
from glassnet.data.arrays import encode_arrays
from glassnet.data.decoders import ClassDecoder, NumberDecoder
from glassnet.data.study import Study
from glassnet.data.tables.cells import Cells
from glassnet.data.tables.matching import inputs_from, target_position
from glassnet.data.tables.reading import read_table
from glassnet.data.tables.studies import study_table
from glassnet.data.tables.table import Table
from glassnet.data.tables.target import read_known_target
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.recipes.choices import Choices
from glassnet.recipes.job import FILE_OPTIONS, DataOptions, Job
from glassnet.training.defaults import default_recipe

_NO_CHOICES = Choices()
_NOT_TABLES = {
    ".npy": "a single array. Save an .npz file, with numpy.savez(FILE, x=x, y=y)",
    ".safetensors": "a model, where data is needed",
    **dict.fromkeys((".json", ".parquet"), "not a table that glassnet reads. Save it as CSV"),
    **dict.fromkeys((".gz", ".tgz", ".tar", ".7z", ".rar"), "an archive. Unpack it first"),
}


def table_job(
    table: Table,
    target: str | None,
    choices: Choices = _NO_CHOICES,
    *,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    task: Task | None = None,
) -> Job:
    study = study_table(table, target, ignore=ignore, keep=keep, task=task, seed=choices.seed or 0)
    return _job(table.name, study, choices)


def pictures_job(pictures: folders.Pictures, choices: Choices = _NO_CHOICES) -> Job:
    return _job(pictures.name, folders.study_pictures(pictures, choices.seed or 0), choices)


def file_job(path: Path, choices: Choices, options: DataOptions) -> Job:
    if _is_album(path):
        album = _album(path)  # first, since it may turn out to hold a table instead
        options.allow_only("pictures in folders", "size", "colour")
        return pictures_job(folders.gather(album, options.size, options.colour), choices)
    if is_npz(path):
        options.allow_only("an .npz file", "target", "task")
        study = npz.study_npz(path, options.target, options.task, choices.seed or 0)
        return _job(str(path), study, choices)
    options.allow_only("a table", "target", "ignore", "keep", "task", *FILE_OPTIONS)
    table = open_table(path, options, [options.target] if options.target else [])
    ignore, keep = (_split_names(table, names or []) for names in (options.ignore, options.keep))
    return table_job(table, options.target, choices, ignore=ignore, keep=keep, task=options.task)


def file_examples(model: Model, path: Path, options: DataOptions) -> tuple[Examples, list[str]]:
    """The examples in a file or folder, encoded as this model needs them, and notes."""
    encoder, decoder = model.encoder, model.decoder
    if _is_album(path):
        options.allow_only("pictures in folders")
        if encoder.kind != "pixels" or decoder.kind != "class":
            raise GlassnetError(
                f"{path} holds pictures in classes, which this model did not learn."
            )
        return folders.examples_in(_album(path), encoder, decoder)
    if is_npz(path):
        options.allow_only("an .npz file", "target")
        main, test = npz.read_npz(path, options.target, needs_answers=True)
        arrays = test or main
        return encode_arrays(encoder, decoder, npz.inputs_for(encoder.kind, arrays.x), arrays.y), []
    if not isinstance(decoder, ClassDecoder | NumberDecoder):
        raise GlassnetError(f"{path} would be read as a table, which this model did not learn.")
    table = open_table(path, options, expected_names(model))
    inputs, notes = inputs_from(encoder, table)
    cells = Cells(table, target_position(encoder, table, options.target))
    rows, targets, left_out = read_known_target(cells, decoder)
    return Examples(inputs[rows], targets), [*table.notes, *notes, *left_out]


def open_table(path: Path, options: DataOptions, expected: Collection[str]) -> Table:
    if albums.is_picture(path):
        raise GlassnetError(
            f"{path} is one picture, where a table is needed, or a folder with a subfolder of"
            " pictures for each class."
        )
    if idx.is_idx_name(path.name):
        raise GlassnetError(f"{path} is one IDX file of a set. Name the folder that holds them.")
    if problem := _NOT_TABLES.get(path.suffix.lower()):
        raise GlassnetError(f"{path} is {problem}.")
    return read_table(
        path,
        encoding=options.encoding,
        sheet=options.sheet,
        decimal=None if options.decimal is None else "." if options.decimal == "point" else ",",
        day_first=None if options.dates is None else options.dates == "day-first",
        expected=expected,
    )


def expected_names(model: Model) -> tuple[str, ...]:
    return model.encoder.header if model.encoder.kind == "table" else ()


def is_npz(path: Path) -> bool:
    return path.suffix.lower() == ".npz"


def _job(source: str, study: Study, choices: Choices) -> Job:
    recipe = choices.apply(default_recipe(study.dataset))
    name = Path(source).resolve().stem or "model"
    return Job(name, study.dataset, recipe, study.notes, study.columns, study.folds, source)


def _is_album(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def _album(path: Path) -> albums.Album:
    if path.is_dir():
        return albums.folder_album(path)
    return albums.zip_album(path.read_bytes(), str(path))


def _split_names(table: Table, texts: list[str]) -> list[str]:
    """Commas part names, unless the whole text is one column's name."""
    groups = ([text] if table.find(text) is not None else text.split(",") for text in texts)
    return [name for group in groups for name in group if name.strip()]
