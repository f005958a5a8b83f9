"""The files in a folder or a zip, listed without opening them."""

import itertools
import threading
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile

MAX_FILES = 500_000
MAX_UNZIPPED_BYTES = 4_000_000_000
MAX_ZIPPED_FILE_BYTES = 200_000_000
_LITTER = {"__macosx", "thumbs.db", "desktop.ini"}
_UTF8_NAME = 0x800  # a zip member's flag
_unzipping = threading.Lock()  # Python 3.12's threads lose their places in a zip that they share

Parts = tuple[str, ...]
# By the parts of each path, in order: what gives that file, or None for a folder.
Listing = dict[Parts, Callable[[], File] | None]


def list_files(file: File) -> Listing:
    """Without those that an operating system leaves about, and the user never sees."""
    found: Listing = {}
    if isinstance(file, Path) and file.is_dir():
        # A class may be a link to a folder elsewhere, and `rglob` does not follow links.
        paths = (path for top in file.iterdir() for path in (top, *top.rglob("*")))
        for path in itertools.islice(paths, MAX_FILES + 1):
            found[path.relative_to(file).parts] = None if path.is_dir() else partial(Path, path)
    else:
        archive = _open_zip(file)
        for member in archive.infolist():
            parts = PurePosixPath(_name_of(member).replace("\\", "/").lstrip("/")).parts
            found[parts] = None if member.is_dir() else partial(_unzip, archive, member)
    if len(found) > MAX_FILES:
        raise GlassnetError(f"{file} is past the limit of {MAX_FILES:,} files.")
    return {
        parts: found[parts]
        for parts in sorted(found)
        if parts and not any(part.startswith(".") or part.lower() in _LITTER for part in parts)
    }


def most_unzipped(zipped_bytes: int) -> int:
    """Real data shrinks less than this. A small file must not be able to cost minutes."""
    return max(100 * zipped_bytes, 20_000_000)


def _open_zip(file: File) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file if isinstance(file, Path) else file.open("rb"))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise GlassnetError(f"{file} is not a zip file, or is cut short. Zip it again.") from error
    members = archive.infolist()
    most = min(most_unzipped(sum(member.compress_size for member in members)), MAX_UNZIPPED_BYTES)
    if sum(member.file_size for member in members) > most:
        raise GlassnetError(f"{file} unzips past the limit of {most:,} bytes. Unzip it first.")
    return archive


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> InMemoryFile:
    if member.file_size > MAX_ZIPPED_FILE_BYTES:
        raise GlassnetError(f"{_name_of(member)} is over {MAX_ZIPPED_FILE_BYTES:,} bytes.")
    try:
        with _unzipping, archive.open(member) as file:
            return InMemoryFile(_name_of(member), file.read(member.file_size))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise GlassnetError(f"{_name_of(member)} is damaged or has a password.") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    """Linux and macOS write names in UTF-8 without saying so, and zipfile then assumes cp437."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
