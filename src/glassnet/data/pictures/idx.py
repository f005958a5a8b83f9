"""MNIST's IDX files, and folders of them such as Fashion-MNIST, zipped or not."""

import gzip
import math
import re
import struct
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import cache_folder, keep_in_cache
from glassnet.nn import Array

MNIST_FOLDER = Path(__file__).parents[1] / "mnist"
MAX_IDX_BYTES = 2_000_000_000

_NAME = re.compile(r"(images|labels)[-._]idx[13]([-._]ubyte)?(\.gz)?$", re.IGNORECASE)
_SPLITS = {"train": re.compile("train"), "test": re.compile("t10k|test")}
_UNSIGNED_BYTES = b"\0\0\x08"
_SEAL_BYTES = 24
_STEP_BYTES = 2**19


class Labelled(NamedTuple):
    images: Array  # (n, height, width), uint8
    labels: Array  # (n,), uint8


def is_idx_name(name: str) -> bool:
    return _NAME.search(name) is not None


def is_idx_folder(folder: Path) -> bool:
    return folder.is_dir() and bool(_idx_files(folder))


def read_split(folder: Path, split: str) -> Labelled | None:
    """The "train" or "test" pictures of a folder, or None if it has neither of their files."""
    image_path, label_path = (_find(folder, split, part) for part in ("images", "labels"))
    if image_path is None and label_path is None:
        return None
    if image_path is None or label_path is None:
        missing = "images-idx3" if image_path is None else "labels-idx1"
        raise GlassnetError(
            f"{folder} has {(image_path or label_path or folder).name} but not its partner."
            f" Add the {split} file whose name ends in {missing}-ubyte or {missing}-ubyte.gz."
        )
    is_cached = folder == MNIST_FOLDER and sys.platform != "emscripten"
    images = _read_cached(image_path) if is_cached else read_idx(image_path, dimensions=3)
    labels = read_idx(label_path, dimensions=1)
    if len(images) != len(labels):
        raise GlassnetError(
            f"{image_path} has {len(images):,} images but {label_path.name} has {len(labels):,}"
            " labels. The two files do not match: take both from the same download."
        )
    return Labelled(images, labels)


def read_idx(path: Path, dimensions: int) -> Array:
    """The array of bytes in one IDX file."""
    return deque(read_idx_in_steps(path, dimensions), maxlen=1)[0]


def read_idx_in_steps(path: Path, dimensions: int) -> Iterator[Array]:
    """The same, given after each step. It is whole and checked only once they have ended."""
    with path.open("rb") as file:
        # Browsers unzip downloads and keep the name, so the content decides.
        is_zipped = file.peek(2)[:2] == b"\x1f\x8b"
        try:
            yield from _parse(gzip.GzipFile(fileobj=file) if is_zipped else file, path, dimensions)
        except EOFError as error:
            raise _bad_file(path, "is truncated: its compressed data stops early") from error
        except (gzip.BadGzipFile, zlib.error) as error:
            raise _bad_file(path, f"is a damaged gzip file ({error})") from error


def _read_cached(path: Path) -> Array:
    """MNIST's own pictures, from an unzipped copy if that is of this file and undamaged."""
    name = f"mnist/{path.stem}"
    with path.open("rb") as file:
        file.seek(-8, 2)
        origin = file.read()  # gzip's own checksum and size

    def seal(pixels: Array) -> bytes:
        total = int(pixels.view(np.uint64).sum())  # a CRC would take five times as long
        return origin + struct.pack("<2Q", pixels.size, total)

    with suppress(OSError, RuntimeError, ValueError):
        content = np.asarray(np.memmap(cache_folder() / name, np.uint8, "c"))
        if content[:_SEAL_BYTES].tobytes() == seal(pixels := content[_SEAL_BYTES:]):
            return pixels.reshape(-1, 28, 28)
    images = read_idx(path, dimensions=3)
    keep_in_cache(name, seal(images.ravel()) + images.ravel().data)
    return images


def _parse(stream: BufferedIOBase, path: Path, dimensions: int) -> Iterator[Array]:
    shape = _read_header(stream, path, dimensions)
    size = math.prod(shape)
    if not 0 < size <= MAX_IDX_BYTES:
        raise _bad_file(path, f"claims {size:,} values, and the limits are 1 and {MAX_IDX_BYTES:,}")
    values, found = np.empty(size, np.uint8), 0
    while found < size:
        if not (count := stream.readinto(values[found : found + _STEP_BYTES].data)):
            raise _bad_file(path, f"is truncated: it holds {found:,} of its {size:,} values")
        found += count
        yield values.reshape(shape)
    if stream.read(1):
        raise _bad_file(path, f"holds more than the {size:,} values that its header promises")


def _read_header(stream: BufferedIOBase, path: Path, dimensions: int) -> list[int]:
    header = stream.read(4 + 4 * dimensions)
    if header.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise _bad_file(path, "is an HTML web page, not IDX data: the download failed")
    if len(header) < 4 + 4 * dimensions:
        raise _bad_file(path, f"is truncated: it has only {len(header)} bytes")
    if not header.startswith(_UNSIGNED_BYTES):
        raise _bad_file(path, "is not an IDX file of unsigned bytes")
    if header[3] != dimensions:
        raise GlassnetError(
            f"{path} has {header[3]} dimensions where {dimensions} are expected."
            " Are the image and label files swapped?"
        )
    return [int(length) for length in np.frombuffer(header, ">u4", offset=4)]


def _idx_files(folder: Path) -> list[Path]:
    """Unzipping can leave a file inside a folder of the same name."""
    named = [path for path in folder.iterdir() if is_idx_name(path.name)]
    nested = [inner for path in named if path.is_dir() for inner in path.iterdir()]
    return sorted(
        path
        for path in named + nested
        if path.is_file() and is_idx_name(path.name) and not path.name.startswith(".")
    )


def _find(folder: Path, split: str, part: str) -> Path | None:
    matches = [
        path
        for path in _idx_files(folder)
        if _SPLITS[split].search(path.name.lower()) and part in path.name.lower()
    ]
    if len({_NAME.sub("", path.name).lower() for path in matches}) > 1:
        names = ", ".join(path.name for path in matches)
        raise GlassnetError(f"{folder} mixes several sets ({names}). Give each its own folder.")
    return matches[0] if matches else None


def _bad_file(path: Path, problem: str) -> GlassnetError:
    return GlassnetError(f"{path} {problem}. Download it again.")
