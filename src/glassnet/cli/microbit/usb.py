"""The `glassnet microbit` commands for a board on a USB cable: flash, send, log and record."""

import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from glassnet.cli.console import as_typed, note, progress_bar, show, show_json
from glassnet.cli.options import JSON, argument, option, output_option
from glassnet.errors import GlassnetError, about
from glassnet.notes import Note
from glassnet.wording import counted

if TYPE_CHECKING:
    from glassnet.microbit.drive import Drive
    from glassnet.microbit.gestures.growing import GrowingFile
    from glassnet.microbit.usb import Port

KIT = argument("DIR", "A folder from `build`.")
_PORT = option(
    "Such as COM3, or a folder from `build` for a virtual board.", "--port", metavar="PORT"
)


def flash(
    folder: Path = KIT,
    path: Path | None = option("The MICROBIT drive, if it is not found.", "--drive"),
    first: str | None = option("Start here, such as output-0.", "--from", metavar="BOARD"),
) -> None:
    """Copy each board's file to the MICROBIT drive, one board after another."""
    from glassnet.microbit import drive
    from glassnet.microbit.folder import hex_files

    files = hex_files(folder, first)
    flashed: dict[str, str] = {}  # what each board has been given, by its unique ID
    are_all_confirmed = True
    for count, (name, file) in enumerate(files.items(), start=1):
        try:
            if len(files) == 1:
                board = drive.find_drive(path)
            else:
                board = _next_board(f"{name} ({count} of {len(files)})", path, flashed)
            is_confirmed = drive.flash(file, board)
        except GlassnetError as error:
            again = f"\nTo go on from there, add --from {name}" if count > 1 else ""
            raise GlassnetError(error.note, again) from error
        flashed[board.unique_id] = name
        doubt = "copied, but the drive did not come back to confirm it. Check the LEDs."
        show(f"{name}: {'done' if is_confirmed else doubt}")
        are_all_confirmed &= is_confirmed
    if not are_all_confirmed:
        raise typer.Exit(1)


def send(
    images: list[Path] = argument("IMAGE...", "A picture of a digit."),
    port_name: str | None = _PORT,
    as_json: bool = JSON,
) -> None:
    """Give a board a digit to read, and print its answer."""
    from glassnet.data.pictures.files import open_picture
    from glassnet.microbit import usb

    pictures = [open_picture(image) for image in images]
    with _connect(port_name) as port:
        encoder = usb.ask_for_encoder(port)
        replies = []
        for image, picture in zip(images, pictures, strict=True):
            with about(image):
                replies.append(usb.send_picture(port, encoder.from_picture(picture)))
    answers = list(zip(map(str, images), replies, strict=True))
    if as_json:
        show_json(
            [{"file": f, "prediction": r.name, "confidence": r.confidence} for f, r in answers]
        )
    else:
        for file, (name, confidence) in answers:
            show(f"{file}: {name} ({confidence:.1%} sure)")


def log(
    output: Path = output_option("New rows go at its end.", default=..., metavar="FILE.csv"),
    labels: list[str] | None = option("Record this now. Without it, you are asked.", "--label"),
    rows: int = option(
        "Rows for each label, at about 20 a second.", default=100, min=1, max=100_000
    ),
    port_name: str | None = _PORT,
) -> None:
    """Record how a board with logger.hex is held, as a table."""
    from glassnet.microbit import usb
    from glassnet.microbit.gestures import recording
    from glassnet.microbit.gestures.growing import GrowingFile

    checked = [recording.check_label(label) for label in labels or ()]
    file = GrowingFile(output, recording.earlier_readings)
    with _recording(file, port_name) as port:
        for label in _announced(checked) if checked else _typed_labels("Hold the board, then type"):
            usb.discard_old(port)  # These came while the board was being moved into place.
            readings = itertools.islice(usb.readings(port), rows)
            recording.add_readings(file, label, _with_progress(readings, label, rows))
            show(f"{label}: {rows:,} rows added to {file.place}")
    note(f"Next:\n  glassnet train {as_typed(file.place)} --target label")


def record(
    output: Path = output_option("Recordings are added to it.", default=..., metavar="FILE.json"),
    labels: list[str] | None = option(
        "Record this gesture now. Without it, you are asked.", "--label"
    ),
    count: int = option("Recordings of each gesture.", default=5, min=1, max=100),
    seconds: float | None = option(
        "How long each lasts, from 0.5 to 2: as the file's others, or 1.", min=0.5, max=2
    ),
    port_name: str | None = _PORT,
) -> None:
    """Record gestures from a board with logger.hex."""
    from glassnet.microbit.gestures import capturing
    from glassnet.microbit.gestures.recording import check_label

    checked, file = [check_label(label) for label in labels or ()], capturing.GestureFile(output)
    length = file.length_for(seconds)
    with _recording(file, port_name) as port:
        for label in _announced(checked) if checked else _typed_labels("For a gesture, type"):
            for number in range(1, count + 1):
                note(f"{label}, {number} of {count}. Get ready.")
                file.add_recording(label, capturing.capture(port, length, note))
            show(f"{label}: {counted(count, 'recording')} added to {file.place}")
    note(f"Next:\n  glassnet train {as_typed(file.place)}")


@contextmanager
def _recording(file: "GrowingFile", port_name: str | None) -> "Iterator[Port]":
    """However it ends, the user hears where the recordings are."""
    from glassnet.microbit import usb

    try:
        with _connect(port_name) as port:
            next(usb.readings(port))
            yield port
    except GlassnetError as error:
        if not file.additions:
            raise
        kept = f"\nWhat was recorded before that is in {file.place}. Run this again to add more."
        raise GlassnetError(error.note, kept) from error
    finally:
        note(*file.notes)
    if not file.place.exists():
        raise GlassnetError(
            "No label was given, so nothing was recorded. Type one, or use --label."
        )


@contextmanager
def _connect(name: str | None) -> "Iterator[Port]":
    from glassnet.microbit.folder import kit_folders, read_kit
    from glassnet.microbit.simulator.room import Room, VirtualPort
    from glassnet.microbit.usb import open_port

    if name is not None and Path(name).is_dir():
        with Room() as room:
            *_, board = room.add(read_kit(kit_folders(Path(name))[0])).values()
            yield VirtualPort(room, board)
    else:
        with open_port(name) as port:
            yield port


def _ask(question: str) -> str | None:
    """None once there is no more input."""
    note(question)
    line = sys.stdin.readline()
    return line.strip() if line else None


def _next_board(wanted: str, path: Path | None, flashed: dict[str, str]) -> "Drive":
    from glassnet.microbit.drive import find_drive

    problem = "Nobody pressed Enter, so nothing more was copied."
    reply = _ask(f"Plug in the board for {wanted}, and press Enter.")
    while reply is not None:
        try:
            board = find_drive(path)
        except GlassnetError as error:
            problem, advice = error.note, "Press Enter to try again."
        else:
            if not board.unique_id or board.unique_id not in flashed or reply.lower() == "y":
                return board
            problem = f"This is still the board that got {flashed[board.unique_id]}."
            advice = "Swap it and press Enter, or type y to write over it."
        reply = _ask(Note(problem, " ", advice))
    raise GlassnetError(problem)


def _announced(labels: list[str]) -> Iterator[str]:
    for label in labels:
        if len(labels) > 1 and _ask(f"Get ready for {label}, and press Enter.") is None:
            raise GlassnetError(f"Nobody pressed Enter, so {label} was not recorded.")
        yield label


def _typed_labels(how: str) -> Iterator[str]:
    from glassnet.microbit.gestures.recording import check_label

    while label := _ask(f"{how} a label and Enter. Enter alone finishes."):
        try:
            yield check_label(label)
        except GlassnetError as error:
            note(error.note)


def _with_progress(
    readings: Iterator[tuple[int, int, int]], label: str, rows: int
) -> Iterator[tuple[int, int, int]]:
    with progress_bar(f"Recording {label}") as progress:
        for count, reading in enumerate(readings, start=1):
            progress(count / rows, " ".join(map(str, reading)))
            yield reading
