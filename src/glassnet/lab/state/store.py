"""A project's files: JSON for each part, and large values in files named by their content."""

import hashlib
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from glassnet.data.folders import most_unzipped
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, write_whole
from glassnet.training.slices import Steps

MAX_PROJECT_BYTES = 500_000_000
_ZIPPED_STEP = 2**17  # bytes
_FORMATS = (b"glassnet project 1", b"glassnet project 2")
_BLOB = re.compile(r"[0-9a-f]{32}\.bin")
_FILE = re.compile(rf"[\w%.~-]{{1,150}}\.json|{_BLOB.pattern}", re.ASCII)


class Store:
    """What is not yet in the folder, or cannot be written there, stays in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._unwritten: dict[str, bytes | None] = {}  # None is a file to delete
        self._sizes: dict[str, int] = {}  # of blobs, which never change
        found = folder.iterdir() if folder and folder.is_dir() else ()
        self.has_changed = False
        self.names = {path.name for path in found if _FILE.fullmatch(path.name)}

    def read(self, name: str) -> bytes:
        if (content := self._unwritten.get(name)) is not None:
            return content
        if not self._folder or name not in self.names:
            raise FileNotFoundError(name)
        return (self._folder / name).read_bytes()

    def size(self, name: str) -> int:
        if name not in self._sizes:
            self._sizes[name] = len(self.read(name)) if name in self.names else 0
        return self._sizes[name]

    def write(self, name: str, content: bytes | None) -> None:
        self._unwritten[name], self.has_changed = content, True
        (self.names.discard if content is None else self.names.add)(name)

    def add_blob(self, content: bytes) -> str:
        if (name := _blob_name(content)) not in self.names:
            self.write(name, content)
        return name

    def keep_blobs(self, needed: set[str]) -> None:
        for name in self.names - needed:
            if name.endswith(".bin"):
                self.write(name, None)

    def flush(self) -> bool:
        """New blobs, then parts, then old blobs, so that a crash leaves every part whole."""
        self.has_changed = False
        if not self._folder or not self._unwritten:
            return False
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        waiting = self._unwritten
        for name in sorted(waiting, key=lambda n: n.endswith(".json") or 2 * (waiting[n] is None)):
            if (content := waiting[name]) is None:
                (self._folder / name).unlink(missing_ok=True)
            elif sys.platform == "emscripten" and name.endswith(".bin"):
                (self._folder / name).write_bytes(content)  # IndexedDB takes all or nothing
            else:
                write_whole(self._folder / name, content)
            del waiting[name]
        return True


def blobs_in(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in re.findall(rf'"blob": "({_BLOB.pattern})"', text)}


def to_archive(files: dict[str, bytes]) -> Steps[bytes]:
    if (size := sum(map(len, files.values()))) > MAX_PROJECT_BYTES:
        raise GlassnetError(
            f"The project holds {size / 1e6:,.0f} MB, and a project file up to"
            f" {MAX_PROJECT_BYTES / 1e6:,.0f} MB. Remove a large file from My data."
        )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in {"format": _FORMATS[-1], **files}.items():
            with archive.open(name, "w") as file:
                for at in range(0, len(data), _ZIPPED_STEP):
                    file.write(data[at : at + _ZIPPED_STEP])
                    yield
    return content.getvalue()


def from_archive(file: InMemoryFile) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(file.open("rb")) as archive:
            whole = sum(each.file_size for each in archive.infolist())
            text = sum(each.file_size for each in archive.infolist() if ".json" in each.filename)
            if whole > MAX_PROJECT_BYTES or text > most_unzipped(len(file.content)):
                raise GlassnetError(f"{file} unzips past the limit for a project.")
            if archive.read("format") not in _FORMATS:
                raise GlassnetError(f"{file} is from a newer glassnet. Upgrade it to open this.")
            files = {n: archive.read(n) for n in archive.namelist() if _FILE.fullmatch(n)}
        blobs = {_blob_name(content) for name, content in files.items() if name.endswith(".bin")}
        texts = [content.decode() for name, content in files.items() if name.endswith(".json")]
        for each in texts:
            with suppress(ValueError):  # one damaged part leaves the others of use
                json.loads(each)
        if blobs_in(texts) <= blobs & files.keys():
            return files
    except GlassnetError:
        raise
    except RecursionError:
        raise GlassnetError(f"{file} is nested past the limit for a project.") from None
    except Exception:  # zipfile and its codecs have a dozen errors for a damaged file
        pass
    raise GlassnetError(f"{file} is not a project saved from the lab, or is damaged.")


def _blob_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}.bin"
