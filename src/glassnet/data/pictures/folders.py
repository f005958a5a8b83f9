"""Finding labelled pictures in a folder or a zip that has one subfolder for each class."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from glassnet.data.pictures.files import PICTURE_SUFFIXES, open_picture
from glassnet.data.pictures.idx import is_idx_name
from glassnet.data.tables.cells.spelling import key, tidy, words_of
from glassnet.errors import GlassnetError, MissingExtraError
from glassnet.files import File, suffix_of
from glassnet.nn import Array
from glassnet.wording import counted, listed

MAX_PICTURES = 500_000
MAX_UNZIPPED_BYTES = 4_000_000_000
MAX_ZIPPED_PICTURE_BYTES = 200_000_000
ENOUGH_PIXELS = 1_000  # a side, down to which a JPEG may be reduced as it is decoded
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".xls", ".ods")
_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SPLITS = {  # a word of a folder's name, and the part of the data that it stands for
    **dict.fromkeys(("train", "training", "trainset", "trainingset", "traindata"), "train"),
    **dict.fromkeys(("test", "testing", "testset", "testdata", "holdout"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "validate", "valset", "dev", "eval"), "val"),
}
_UTF8_NAME = 0x800  # a zip member's flag

Opener = Callable[[], Array]


class Entry(NamedTuple):
    label: str
    open: Opener
    is_test: bool = False


@dataclass(frozen=True, eq=False)
class PictureFolder:
    """Pictures that have been found but not yet opened."""

    name: str
    entries: list[Entry]
    notes: list[str]

    def opened(self, notes: list[str]) -> Iterator[tuple[Entry, Array]]:
        """Those that cannot be opened are left out, and named in `notes`."""
        problems = []
        for entry in self.entries:
            try:
                picture = entry.open()
            except MissingExtraError:
                raise
            except GlassnetError as error:
                problems.append(str(error))
            else:
                yield entry, picture
        notes += [f"Left out a picture. {problem}" for problem in problems[:5]]
        if len(problems) > 5:
            notes.append(f"Left out {len(problems) - 5:,} more that could not be opened.")


def find_in_folder(folder: Path) -> PictureFolder:
    files: dict[tuple[str, ...], Opener | None] = {}
    # A class may be a link to a folder elsewhere, and `rglob` does not follow links.
    for top in folder.iterdir():
        for path in (top, *(top.rglob("*") if top.is_dir() else ())):
            opener = partial(open_picture, path, enough=ENOUGH_PIXELS)
            files[path.relative_to(folder).parts] = None if path.is_dir() else opener
            _check_count(str(folder), len(files))
    return _sorted_out(str(folder), files)


def find_in_zip(content: bytes, name: str) -> PictureFolder:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise GlassnetError(f"{name} is not a zip file, or is cut short. Zip it again.") from error
    members = archive.infolist()
    _check_count(name, len(members))
    if sum(member.file_size for member in members) > MAX_UNZIPPED_BYTES:
        raise GlassnetError(f"{name} unzips past the limit of {MAX_UNZIPPED_BYTES:,} bytes.")

    def unzip(member: zipfile.ZipInfo) -> Array:
        if member.file_size > MAX_ZIPPED_PICTURE_BYTES:
            raise GlassnetError(f"{_name_of(member)} is over {MAX_ZIPPED_PICTURE_BYTES:,} bytes.")
        try:
            with archive.open(member) as file:
                picture = file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise GlassnetError(f"{_name_of(member)} is damaged or has a password.") from error
        return open_picture(picture, _name_of(member), enough=ENOUGH_PIXELS)

    files: dict[tuple[str, ...], Opener | None] = {}
    for member in members:
        parts = PurePosixPath(_name_of(member).replace("\\", "/").lstrip("/")).parts
        files[parts] = None if member.is_dir() else partial(unzip, member)
    return _sorted_out(name, files)


def _name_of(member: zipfile.ZipInfo) -> str:
    """Linux and macOS write names in UTF-8 without saying so, and zipfile then assumes cp437."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def is_picture(file: File) -> bool:
    return suffix_of(file) in PICTURE_SUFFIXES


def pictures_in(folder: Path) -> list[Path]:
    """Every picture in a folder and below it, whatever its class."""
    found = (path for path in folder.rglob("*") if is_picture(path))
    files = sorted(p for p in found if not any(map(_is_litter, p.relative_to(folder).parts)))
    if not files:
        raise GlassnetError(f"{folder} has no pictures in it.")
    return files


def _sorted_out(name: str, files: Mapping[tuple[str, ...], Opener | None]) -> PictureFolder:
    """`files` has the parts of each path. A folder has no opener."""
    paths = sorted(p for p in files if p and not any(map(_is_litter, p)))
    pictures = [p for p in paths if files[p] and is_picture(Path(p[-1]))]
    depth = _depth_of_classes(pictures, 0)
    splits = {p[depth]: _split_of(p[depth]) for p in pictures if len(p) > depth + 2}
    # Beside car/ and plane/, train/ is a class, even if it has folders inside.
    kinds = set(splits.values())
    has_splits = "train" in kinds and (len(kinds - {None}) > 1 or len(splits) == 1)
    testing = "test" if "test" in kinds else "val"
    levels = {
        top: _depth_of_classes([p for p in pictures if p[depth : depth + 1] == (top,)], depth + 1)
        for top, split in splits.items()
        if has_splits and split
    }

    def level_of(path: tuple[str, ...]) -> int:
        """Where its class is named. Outside the splits' folders, that is past its end."""
        return levels.get("".join(path[depth : depth + 1]), len(path)) if has_splits else depth

    entries, used = [], set()
    for path in pictures:
        if (opener := files[path]) and len(path) > level_of(path) + 1:
            is_test = has_splits and splits[path[depth]] == testing
            entries.append(Entry(tidy(path[level_of(path)]), opener, is_test))
            used.add(path)
    if not entries:
        if sets := ["/".join(p) for p in paths if is_idx_name(p[-1])]:
            raise GlassnetError(
                f"{name} holds IDX files, such as {sets[0]}. Name the folder that they are in,"
                " unzipped."
            )
        tables = ["/".join(p) for p in paths if p[-1].lower().endswith(TABLE_SUFFIXES)]
        if tables and not pictures:
            raise GlassnetError(
                f"{name} holds no pictures. To learn from a table in it, name that file itself,"
                f" unzipped: {listed(tables, 5)}."
            )
        raise GlassnetError(
            f"{name} has no subfolders of pictures. Put each class in a folder of its own, such"
            " as cats/ and dogs/."
        )
    notes = []
    if strays := ["/".join(p) for p in paths if files[p] and p not in used]:
        notes.append(
            f"Left out {counted(len(strays), 'file')} that"
            f" {'is' if len(strays) == 1 else 'are'} no picture in a class's folder:"
            f" {listed(strays, 5)}."
        )
    classes = {key(entry.label) for entry in entries}
    folders = {p[level_of(p)] for p in paths if len(p) > level_of(p) + bool(files[p])}
    if empty := sorted(folder for folder in folders if key(folder) not in classes):
        notes.append(f"These folders have no pictures, so they are not classes: {listed(empty)}.")
    return PictureFolder(name, entries, notes)


def _depth_of_classes(pictures: list[tuple[str, ...]], depth: int) -> int:
    """Past any single folder around all the classes, as most zips have."""
    while len(tops := {p[depth] for p in pictures if len(p) > depth + 1}) == 1:
        # A split may hold just one class, with folders of its own inside.
        is_split = depth > 0 and _split_of(pictures[0][depth - 1]) is not None
        is_wrapper = not is_split or _split_of(*tops) or key(*tops) in ("images", "data")
        if not (is_wrapper and any(len(p) > depth + 2 for p in pictures)):
            break
        depth += 1
    return depth


def _split_of(folder: str) -> str | None:
    """As in train, Train_Data, training_set and seg_train."""
    words = (word.rstrip("0123456789") for word in words_of(folder))
    splits = {_SPLITS[word] for word in words if word in _SPLITS}
    return splits.pop() if len(splits) == 1 else None


def _is_litter(part: str) -> bool:
    """Files that an operating system leaves about, and the user never sees."""
    return part.startswith(".") or part.lower() in _LITTER


def _check_count(name: str, count: int) -> None:
    if count > MAX_PICTURES:
        raise GlassnetError(f"{name} is past the limit of {MAX_PICTURES:,} files.")
