"""Saying what a file is, when it is no table."""

import re
from pathlib import Path

from glassnet.data.pictures.files import PICTURE_SUFFIXES
from glassnet.data.pictures.idx import is_idx_name
from glassnet.files import File, suffix_of
from glassnet.kinds import TABLE_SUFFIXES

_ARCHIVE = "an archive. Unpack it first"
_BY_SUFFIX = {
    ".npy": "a single array. Save an .npz file, with numpy.savez(FILE, x=x, y=y)",
    ".safetensors": "a model, where data is needed",
    ".json": "JSON, but not the recordings that CreateAI or ML-Machine saves. If it is a table, get"
    " it as CSV or xlsx",
    **dict.fromkeys((".zip", ".tgz", ".tar", ".7z", ".rar"), _ARCHIVE),
    **dict.fromkeys(
        PICTURE_SUFFIXES,
        "one picture, where a table is needed, or a folder with a subfolder of pictures for each"
        " class",
    ),
}
# Workbooks, Parquet, gzip and UTF-16 are not plain text, and yet hold tables.
_TABLE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b", b"\xff\xfe", b"\xfe\xff")
_NOT_TEXT = re.compile(rb"[\x01-\x08\x0e-\x19]")


def other_type(file: File) -> str | None:
    """What follows "FILE is", or None if it may be a table."""
    if file.is_dir():
        return "a folder, where a table is needed"
    if is_idx_name(file.name):
        return "one IDX file of a set. Name the folder that holds them"
    suffix = ".tgz" if file.name.lower().endswith(".tar.gz") else suffix_of(file)
    if suffix in _BY_SUFFIX or (isinstance(file, Path) and not file.is_file()):  # or is a pipe
        return _BY_SUFFIX.get(suffix)
    with file.open("rb") as stream:
        head = stream.read(4096)
    is_binary = _NOT_TEXT.search(head) and not head.startswith(_TABLE_STARTS)
    is_named_so = suffix in (*TABLE_SUFFIXES, ".gz")
    if not head or (is_named_so and not is_binary):
        return None
    import puremagic

    try:
        found, *_ = puremagic.magic_string(head, file.name)
    except (puremagic.PureError, ValueError):
        found = None
    if found and found.mime_type == "text/plain" and suffix == ".txt":
        return None  # as is UTF-16 with no byte-order mark. Its reader asks for the encoding
    # A short signature is no proof: a table may start with BMI, as a bitmap starts with BM.
    if found and (found.extension == suffix != "" or (is_binary and found.confidence > 0.3)):
        what = f"a file of the type “{found.name.strip()}”"
    elif is_binary and not is_named_so:
        what = f"a binary {suffix} file" if suffix else "a binary file"
    else:
        return None
    return f"{what}, which glassnet does not learn from. `glassnet train -h` lists what it does"
