"""The MICROBIT drive: recognising it, copying a .hex to it, and finding out how that went."""

import os
import re
import string
import sys
import time
from pathlib import Path
from typing import NamedTuple

from glassnet.errors import GlassnetError
from glassnet.notes import Option

_MICROBIT_IDS = "99"  # how a micro:bit's unique ID starts, on a drive that other boards have too
# Where macOS, Linux's desktops, WSL and ChromeOS put a USB drive.
_MOUNTS = (
    "Volumes/*",
    "media/*",
    "media/*/*",
    "run/media/*/*",
    "mnt/*",
    "mnt/chromeos/removable/*",
)
# DAPLink waits 20 s for the rest of a file, and is away for 2.5 s before it shows its FAIL.TXT.
RESTART_SECONDS = 45


class Drive(NamedTuple):
    path: Path
    unique_id: str  # empty on the earliest boards


def identify(path: Path) -> Drive | None:
    """The drive at `path`, if it says that it is a micro:bit ready for a program."""
    details = _text_of(path / "DETAILS.TXT")
    if re.search(r"Mode: Bootloader", details):
        return None  # the MAINTENANCE drive, which would take the file for USB firmware
    if found := re.search(r"Unique ID: (\w+)", details):
        return Drive(path, found[1]) if found[1].startswith(_MICROBIT_IDS) else None
    return Drive(path, "") if details and _text_of(path / "MICROBIT.HTM") else None


def find_drive(named: Path | None) -> Drive:
    if named is not None:
        if drive := identify(named):
            return drive
        raise GlassnetError(
            f"{named} does not identify itself as a micro:bit, so nothing was copied. If the drive"
            " is called MAINTENANCE, plug the board in again without holding its reset button."
        )
    drives = _mounted()
    if not drives:
        raise GlassnetError(
            "No MICROBIT drive is there. Wait for it to appear, or name a ", Option("drive"), "."
        )
    if len(drives) > 1:
        paths = ", ".join(str(drive.path) for drive in drives)
        raise GlassnetError(f"Several micro:bits are plugged in ({paths}). Leave only one.")
    return drives[0]


def flash(hex_file: Path, drive: Drive) -> bool:
    """Whether the board was seen to take the file. A FAIL.TXT, or no restart, is an error.

    A board that has finished drops its drive, and comes back without the .hex on it.
    """
    content, had_failed = hex_file.read_bytes(), bool(_text_of(drive.path / "FAIL.TXT"))
    with (drive.path / hex_file.name).open("wb") as copy:
        copy.write(content)
        copy.flush()
        os.fsync(copy.fileno())
    deadline = time.monotonic() + RESTART_SECONDS
    while True:
        now = identify(drive.path) or next((d for d in _mounted() if d[1] == drive[1]), None)
        is_taken = now is not None and not (now.path / hex_file.name).exists()
        is_late = time.monotonic() > deadline
        failure = _text_of(now.path / "FAIL.TXT") if now else ""
        if failure and (is_taken or is_late or not had_failed):
            reason = " ".join(failure.split())
            raise GlassnetError(f"The board refused {hex_file.name}. Its FAIL.TXT says: {reason}")
        if is_late and now and not is_taken:
            raise GlassnetError(
                f"The board has not taken {hex_file.name} after {RESTART_SECONDS} s. Unplug it,"
                " plug it in, and try again."
            )
        if is_taken or is_late:
            return is_taken
        time.sleep(0.2)


def _mounted() -> list[Drive]:
    return [drive for drive in map(identify, _mount_points()) if drive]


def _mount_points() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:/") for letter in string.ascii_uppercase]
    return sorted({path.resolve() for pattern in _MOUNTS for path in Path("/").glob(pattern)})


def _text_of(path: Path) -> str:
    """Empty if it cannot be read, as happens while a drive comes and goes."""
    try:
        return path.read_text(encoding="ascii", errors="replace")
    except OSError:
        return ""
