"""Finding labelled pictures in a folder or a zip that has one subfolder for each class."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from glassnet.data.folders import Listing
from glassnet.data.pictures.files import ENOUGH_TO_RESIZE, PICTURE_SUFFIXES, open_each
from glassnet.data.pictures.idx import is_idx_name
from glassnet.data.tables.cells.spelling import key, tidy, words_of
from glassnet.errors import GlassnetError, MissingExtraError
from glassnet.files import File
from glassnet.nn import Array
from glassnet.wording import counted, listed

T = TypeVar("T")

_BURST = re.compile(r"(?<![a-z])burst[ _-]*\d", re.IGNORECASE)  # but "burst pipes" is a class
_SPLITS = {  # a word of a folder's name, and the part of the data that it stands for
    **dict.fromkeys(("train", "training", "trainset", "trainingset", "traindata"), "train"),
    **dict.fromkeys(("test", "testing", "testset", "testdata", "holdout"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "validate", "valset", "dev", "eval"), "val"),
}


class Entry(NamedTuple):
    label: str
    file: Callable[[], File]
    is_test: bool = False
    burst: str = ""  # the folder that it is in, if that is named as one, such as cat/burst 2/


class PictureFolder(NamedTuple):
    """Pictures that have been found but not yet opened."""

    name: str
    entries: list[Entry]
    notes: list[str]

    def opened(
        self, prepare: Callable[[Array], T], enough: int = ENOUGH_TO_RESIZE
    ) -> Iterator[tuple[Entry, T]]:
        """Those that cannot be opened are left out, and named in the notes."""
        problems, files = [], [entry.file for entry in self.entries]
        for entry, (_, found) in zip(self.entries, open_each(files, prepare, enough), strict=True):
            if isinstance(found, MissingExtraError):
                raise found
            if isinstance(found, GlassnetError):
                problems.append(found)
            else:
                yield entry, found
        self.notes.extend(f"Left out a picture. {problem}" for problem in problems[:5])
        if len(problems) > 5:
            self.notes.append(f"Left out {len(problems) - 5:,} more that could not be opened.")


def is_picture(name: str) -> bool:
    return Path(name).suffix.lower() in PICTURE_SUFFIXES


def find_pictures(name: str, files: Listing) -> PictureFolder:
    paths = list(files)
    pictures = [p for p in paths if files[p] and is_picture(p[-1])]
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
            is_burst = len(path) > level_of(path) + 2 and "burst" in path[-2].lower()
            burst = "/".join(path[:-1]) * is_burst
            entries.append(Entry(tidy(path[level_of(path)]), opener, is_test, burst))
            used.add(path)
    if not entries:
        if sets := ["/".join(p) for p in paths if is_idx_name(p[-1])]:
            raise GlassnetError(
                f"{name} holds IDX files, such as {sets[0]}. Name the folder that they are in,"
                " unzipped."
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
        inner = {p[depth + 1] for p in pictures if len(p) > depth + 2}
        if not is_wrapper or all(map(_BURST.search, inner)):
            break
        depth += 1
    return depth


def _split_of(folder: str) -> str | None:
    """As in train, Train_Data, training_set and seg_train."""
    words = (word.rstrip("0123456789") for word in words_of(folder))
    splits = {_SPLITS[word] for word in words if word in _SPLITS}
    return splits.pop() if len(splits) == 1 else None
