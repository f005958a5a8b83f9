"""Grouping Python's files into bundles, each of which a visitor fetches when it is first needed."""

import hashlib
from collections import defaultdict
from typing import Literal

from pydantic import BaseModel

from glassnet.lab.site.sources import Files

# "start": at once. "soon" and "later": in the background too, for working offline.
When = Literal["start", "soon", "later", "on use"]

_PIECE_BYTES = 2_500_000  # a blocked worker cannot see a download's progress, but can count pieces
_LARGE_DATA, _LARGE_BUNDLE = 100_000, 800_000
_SELDOM_NEEDED = ("chardet",)  # until a user brings a file
_AT_START = "glassnet/data/mnist/t10k-"
_ON_USE = ("glassnet/data/mnist/train-images", "glassnet/kinds/photos/mobilenet.bin")


class Bundle(BaseModel):
    when: When
    pieces: dict[str, int]  # each file of the site, and its size. Joined, they make an archive


def grouped(files: Files, imported: set[str]) -> dict[str, Files]:
    """By the module or the data file that calls for them, or else under "start"."""
    groups: dict[str, Files] = defaultdict(dict)
    for path, content in files.items():
        parts = [part.partition(".")[0] for part in path.split("/")]
        depth = 1 if parts[0] != "glassnet" else 3 if parts[1] == "kinds" else 2
        module = ".".join(parts[:-1][:depth] or parts)
        is_data = parts[0] == "glassnet" and not path.endswith(".pyc")
        if is_data and len(content) > _LARGE_DATA and not path.startswith(_AT_START):
            groups[path][path] = content
        else:
            is_needed = module in imported or module == "glassnet.models"
            groups["start" if is_needed else module][path] = content
    return groups


def cut(name: str, archive: bytes, is_for_start: bool) -> tuple[Bundle, Files]:
    """The pieces are named by their content, and by a suffix that no host treats specially."""
    pieces = (archive[at : at + _PIECE_BYTES] for at in range(0, len(archive), _PIECE_BYTES))
    files = {f"bundles/{hashlib.sha256(piece).hexdigest()[:16]}.bin": piece for piece in pieces}
    is_large = "/" in name or len(archive) >= _LARGE_BUNDLE
    when: When = "later" if is_large or name in _SELDOM_NEEDED else "soon"
    when = "start" if is_for_start else "on use" if name.startswith(_ON_USE) else when
    return Bundle(when=when, pieces={path: len(piece) for path, piece in files.items()}), files
