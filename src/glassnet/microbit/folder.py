"""Kits on disk: a .hex for each board, its source, the sheet, and boards.json to list them."""

import contextlib
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.files import scratch_folder, zipped
from glassnet.microbit.hexfile import universal_hex
from glassnet.microbit.kit import Kit
from glassnet.microbit.sheet import sheet
from glassnet.model import load

INDEX, MODEL, SHEET, SOURCE = "boards.json", "model.safetensors", "sheet.html", "source"

_NAME = r"[a-z0-9][a-z0-9_.-]*"
_BoardName = Annotated[str, StringConstraints(pattern=f"^{_NAME}$")]
_InnerPath = Annotated[str, StringConstraints(pattern=f"^{_NAME}(/{_NAME})*$")]


class Index(Frozen):
    program: str
    boards: tuple[_BoardName, ...] = Field(min_length=1)
    learns: bool
    team: int | None
    channel: int | None
    sha256: dict[_InnerPath, str]  # of every file, so that a rebuild replaces only its own work


def write_kits(
    kits: list[Kit], folder: Path, on_progress: Callable[[float], None] = lambda fraction: None
) -> None:
    """Replace an earlier build in `folder`, but no file that somebody else wrote or changed."""
    if folder.exists() and not folder.is_dir():
        raise GlassnetError(f"{folder} is a file. Name a folder for the boards' files.")
    earlier = _earlier_files(folder)
    boards, done = sum(len(kit.boards) for kit in kits), 0
    with scratch_folder(folder) as scratch:
        moves: dict[Path, Path] = {}
        for name, content in _contents(kits):
            target, waiting = folder / name, scratch / str(len(moves))
            _check_replaceable(target, folder, earlier)
            waiting.write_bytes(content)
            moves[target] = waiting
            done += name.endswith(".hex")
            on_progress(done / boards)
        _remove(earlier - moves.keys(), folder)
        for target, waiting in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            waiting.replace(target)


def zip_kits(kits: list[Kit]) -> bytes:
    return zipped(dict(_contents(kits)), level=1)


def kit_folders(folder: Path) -> list[Path]:
    """The folder itself, or its teams' folders in order."""
    found = _indexed_folders(folder)
    if not found:
        reason = f"has no {INDEX}" if folder.is_dir() else "is not a folder"
        raise GlassnetError(f"{folder} {reason}. Name one that `glassnet microbit build` wrote.")
    return found


def hex_files(folder: Path, first: str | None = None) -> dict[str, Path]:
    """By a name such as output-0 or team-2/output-0, in order, from the board called `first`."""
    files = {
        (kit_folder / board).relative_to(folder).as_posix(): kit_folder / f"{board}.hex"
        for kit_folder in kit_folders(folder)
        for board in _read_index(kit_folder).boards
    }
    names = list(files)
    if first is not None:
        first = first.removesuffix(".hex")
        if first not in files:
            raise GlassnetError(
                f"{folder} has the boards {names[0]} to {names[-1]}, but no {first}."
            )
        names = names[names.index(first) :]
    for name in names:
        if not files[name].is_file():
            raise GlassnetError(f"{files[name]} is missing. Build again.")
    return {name: files[name] for name in names}


def _read_index(folder: Path) -> Index:
    try:
        return Index.model_validate_json((folder / INDEX).read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]["msg"]
        raise GlassnetError(
            f"{folder / INDEX} is damaged ({problem}). Build again, into another folder."
        ) from None


def read_kit(folder: Path) -> Kit:
    """The boards as their source files are now, edits included."""
    index = _read_index(folder)
    boards = {
        name: {
            path.name: path.read_bytes()
            for path in (folder / SOURCE / name).iterdir()
            if path.is_file()
        }
        for name in index.boards
    }
    model = None if index.program == "logger" else load(folder / MODEL)
    return Kit(index.program, boards, model, index.learns, index.team, index.channel)


def _contents(kits: list[Kit]) -> Iterator[tuple[str, bytes]]:
    for kit in kits:
        prefix = "" if kit.team is None else f"team-{kit.team}/"
        digests = {}
        for name, content in _kit_contents(kit):
            digests[name] = _digest(content)
            yield prefix + name, content
        index = Index(
            program=kit.program,
            boards=tuple(kit.boards),
            learns=kit.learns,
            team=kit.team,
            channel=kit.channel,
            sha256=digests,
        )
        yield prefix + INDEX, index.model_dump_json(indent=1).encode()


def _kit_contents(kit: Kit) -> Iterator[tuple[str, bytes]]:
    if kit.model is not None:
        yield SHEET, sheet(kit, kit.model).encode()
        yield MODEL, kit.model.without_traces().to_bytes()  # a kit is handed out to a class
    for board, files in kit.boards.items():
        yield f"{board}.hex", universal_hex(files).encode()
        for name, content in files.items():
            yield f"{SOURCE}/{board}/{name}", content


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _indexed_folders(folder: Path) -> list[Path]:
    teams = sorted(folder.glob("team-*"), key=lambda path: (len(path.name), path.name))
    return [path for path in (folder, *teams) if (path / INDEX).is_file()]


def _earlier_files(folder: Path) -> set[Path]:
    """What an earlier build wrote here, and nobody has changed since."""
    files = set()
    for kit_folder in _indexed_folders(folder):
        files.add(kit_folder / INDEX)
        for name, digest in _read_index(kit_folder).sha256.items():
            path = kit_folder / name
            if path.is_file() and _digest(path.read_bytes()) == digest:
                files.add(path)
    return files


def _check_replaceable(target: Path, folder: Path, earlier: set[Path]) -> None:
    inner_folders = [folder / parent for parent in target.relative_to(folder).parents]
    in_the_way = [path for path in inner_folders if path.is_file()]
    if target.exists() and target not in earlier:
        in_the_way.append(target)
    if in_the_way:
        raise GlassnetError(
            f"{in_the_way[0]} is not as glassnet wrote it, and would be replaced. Move it, or"
            " choose another folder."
        )


def _remove(files: set[Path], folder: Path) -> None:
    for path in files:
        path.unlink()
        for parent in path.relative_to(folder).parents[:-1]:
            with contextlib.suppress(OSError):  # It still has other files in it.
                (folder / parent).rmdir()
