"""A CSV file of labelled sensor readings, which grows from one recording to the next."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from glassnet.errors import GlassnetError
from glassnet.files import check_writable
from glassnet.microbit.gestures.growing import GrowingFile

HEADER = b"x,y,z,label"


def check_label(label: str) -> str:
    label = " ".join(label.split())
    if not label or label[0] in "=+-@":  # A spreadsheet would run these as a formula.
        raise GlassnetError(f"A label starts with a letter or a digit, unlike {label!r}.")
    return label


def earlier_readings(path: Path) -> bytes:
    """What the file holds so far, or just the header. Fails if more cannot be added to it."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise GlassnetError(f"Readings are saved as CSV, so name the file {path.stem}.csv.")
    check_writable(path)
    content = path.read_bytes() if path.is_file() else b""
    if not content.strip():
        return HEADER + b"\n"
    if content.removeprefix(b"\xef\xbb\xbf").splitlines()[0].strip().lower() != HEADER:
        raise GlassnetError(
            f"{path} does not start with {HEADER.decode()}, so readings cannot be added to it."
            " Choose another name."
        )
    try:
        content.decode()
    except UnicodeDecodeError:
        raise GlassnetError(
            f"{path} is no longer UTF-8, so new labels would not match its own. Save it as"
            " CSV UTF-8, or choose another name."
        ) from None
    return content.rstrip(b"\r\n") + b"\n"


def add_readings(file: GrowingFile, label: str, readings: Iterable[tuple[int, int, int]]) -> None:
    """What has been read is kept even if the cable is pulled, or the user gives up, half way."""
    rows = io.StringIO()
    try:
        csv.writer(rows, lineterminator="\n").writerows((*row, label) for row in readings)
    finally:
        if rows.getvalue():
            file.add(lambda content: content + rows.getvalue().encode())
