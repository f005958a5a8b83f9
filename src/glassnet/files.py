"""Writing files whole or not at all, and never over something the user did not name."""

import hashlib
import io
import itertools
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from glassnet.errors import GlassnetError


@dataclass(frozen=True, eq=False)
class InMemoryFile:
    """A file that came without a path, as an upload does. Readers take either."""

    name: str
    content: bytes

    def read_bytes(self) -> bytes:
        return self.content

    def open(self, mode: Literal["rb"]) -> BinaryIO:
        return io.BytesIO(self.content)

    def is_dir(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.name


File = Path | InMemoryFile


def suffix_of(file: File) -> str:
    return Path(file.name).suffix.lower()


def check_writable(path: Path, *inputs: Path, size: int = 1) -> None:
    """Fail now, before any long work, if `path` cannot take so many bytes, or is an input."""
    try:
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise GlassnetError(f"{path} is also an input of this command. Choose another name.")
        if path.is_dir():
            raise GlassnetError(f"Cannot write {path}: it is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise GlassnetError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.exists() and not os.access(path, os.W_OK):
            raise GlassnetError(f"Cannot write {path}: the file is read-only.")
        if not _is_device(path):
            probe = _scratch_name(path.resolve().parent)
            try:
                probe.write_bytes(os.urandom(size))  # zeros might take no room
            finally:
                probe.unlink(missing_ok=True)
    except OSError as error:
        raise _write_failure(path, error) from error


def is_signed(path: Path, signature: str) -> bool:
    """Whether a file starts as one that glassnet wrote earlier does, and so may be replaced."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return signature.encode() in file.read(256)


def unused_path(path: Path) -> Path:
    """`path` if nothing is there, or else the first free one of name-2.ext, name-3.ext, ..."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(p for p in itertools.chain([path], numbered) if not os.path.lexists(p))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path to write to, which becomes `path` only if the block succeeds."""
    check_writable(path)
    if _is_device(path):
        yield path
        return
    target = path.resolve()
    scratch = _scratch_name(target.parent, path.suffix)
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        raise _write_failure(path, error) from error
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder in which to gather files that are moved into `parent` once all are written."""
    folder = _scratch_name(parent)
    try:
        folder.mkdir(parents=True)
        yield folder
    except OSError as error:
        raise _write_failure(parent, error) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_whole(path: Path, content: bytes | str) -> None:
    """Write bytes, or text as UTF-8, so that a failure leaves what was there before."""
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_output(named: Path | None, usual: Path, content: bytes | str) -> Path:
    """To the file that the user named, or else to a new one that no other run can take too."""
    if named:
        write_whole(named, content)
        return named
    while True:
        check_writable(path := unused_path(usual))
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        write_whole(path, content)
    except BaseException:
        path.unlink()
        raise
    return path


def zipped(files: Mapping[str, bytes], level: int = 6) -> bytes:
    """It has no dates, so the same files always give the same bytes. Level 0 only stores them."""
    import zipfile

    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry, is_stored = zipfile.ZipInfo(name), not level or name.endswith(".gz")
            entry.external_attr = 0o644 << 16
            method = zipfile.ZIP_STORED if is_stored else zipfile.ZIP_DEFLATED
            archive.writestr(entry, data, method, level)
    return content.getvalue()


def cache_folder() -> Path:
    """For what glassnet can make again. It raises RuntimeError if the user has no home."""
    from platformdirs import user_cache_path  # a browser has neither this nor a cache

    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen, "glassnet") if chosen else user_cache_path("glassnet")


def cached(name: str, key: Callable[[], bytes], make: Callable[[], bytes]) -> bytes:
    """What `make` gives, kept for next time. What `key` gives must change whenever that would.

    The file begins with a hash of the key and the content, so no damage or mix-up goes unnoticed.
    """
    if sys.platform == "emscripten":
        return make()
    if (content := from_cache(name, key)) is None:
        content, (name, digest) = make(), _entry(name, key)
        keep_in_cache(name, hashlib.sha256(digest + content).digest() + content)
    return content


def from_cache(name: str, key: Callable[[], bytes]) -> bytes | None:
    name, digest = _entry(name, key)
    with suppress(OSError, RuntimeError):  # the latter if the user has no home
        kept = (cache_folder() / name).read_bytes()
        if kept[: len(digest)] == hashlib.sha256(digest + kept[len(digest) :]).digest():
            return kept[len(digest) :]
    return None


def _entry(name: str, key: Callable[[], bytes]) -> tuple[str, bytes]:
    digest = hashlib.sha256(key()).digest()
    return f"{name}.{digest.hex()[:16]}", digest


def keep_in_cache(name: str, content: bytes) -> None:
    """Where that cannot be done, the only cost is making it again."""
    with suppress(OSError, RuntimeError, GlassnetError):
        path = cache_folder() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def _scratch_name(folder: Path, suffix: str = "") -> Path:
    """On Windows, tempfile retries a denied folder almost for ever, and makes private files."""
    return folder / f".glassnet-{secrets.token_hex(4)}{suffix}"


def _is_device(path: Path) -> bool:
    """Things like /dev/null are written to, never replaced."""
    return path.exists() and not path.is_file()


def _write_failure(path: Path, error: OSError) -> GlassnetError:
    return GlassnetError(f"Cannot write {path}: {error.strerror or error}. Choose another place.")
