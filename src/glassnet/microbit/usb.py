"""Talking to a board over USB serial: giving it a picture, and taking its sensor's readings."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple, Protocol

from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.nn import Array
from glassnet.notes import Option

_MICROBIT_USB = (0x0D28, 0x0204)  # vendor and product
_BAUD = 115_200
_PIXELS_PER_LINE = 28  # 59 bytes with the number and the newline: a V1's buffer holds 63
_SILENT_SECONDS = 400  # A V1 takes minutes over the largest network of convolutions.
_STRAY_LINES = 100
_TRIES = 3
_HELD_BY_THE_BOARD = 512 + 2 * 64  # bytes: DAPLink's buffer, and the USB packets on their way
_READING = r"reading( -?[0-9]{1,9}){4}"  # A line that has lost some bytes does not match.


class Port(Protocol):
    def write(self, data: bytes, /) -> object: ...

    def reset_input_buffer(self) -> None: ...

    def readline(self) -> bytes:
        """A line, or whatever has come after about a second."""


class Reply(NamedTuple):
    name: str
    confidence: float


@contextmanager
def open_port(name: str | None) -> Iterator[Port]:
    """The named serial port, or else that of the one micro:bit that is plugged in."""
    import serial  # here, since virtual boards also run in a browser, which has no ports

    name = name or _find_port()
    try:
        port = serial.Serial(name, _BAUD, timeout=1, write_timeout=5)
    except serial.SerialException as error:
        raise GlassnetError(
            f"Cannot use {name}: {error}. Check the cable, and close any editor or terminal that"
            " is connected to the board."
        ) from error
    # On Linux and macOS, clearing a port that has gone raises an error of termios's own.
    gone = (OSError,) if sys.platform == "win32" else (OSError, import_module("termios").error)
    try:
        with port:
            port.reset_input_buffer()
            yield port
    except gone as error:
        raise GlassnetError(
            f"The board on {name} was unplugged, or another program took it. Check the cable."
        ) from error


def ask_for_encoder(port: Port) -> PixelsEncoder:
    """The kind of picture that the board's model takes."""
    for _ in range(_TRIES):
        match _ask(port):
            case ["picture", height, width, channels, style]:
                fields = {"height": height, "width": width, "channels": int(channels)}
                return PixelsEncoder.model_validate({**fields, "style": style})
    raise GlassnetError(
        "The board does not ask for pictures. Give it the board.hex that `glassnet microbit build`"
        " makes from a model of digits, with ",
        Option("mode", "single"),
        ".",
    )


def send_picture(port: Port, pixels: Array) -> Reply:
    """The board's answer for pixels from 0 to 255. If bytes go astray, they are sent again."""
    for _ in range(_TRIES):
        if _send_lines(port, pixels.astype("u1").tobytes()):
            match _await(port, "answer .*", _SILENT_SECONDS):
                case ["answer", *name, confidence] if name:
                    return Reply(" ".join(name), float(confidence))
        _ask(port)  # to get past any late replies
    raise GlassnetError("The board stopped answering. Press its reset button, and try again.")


def numbered_readings(port: Port) -> Iterator[tuple[int, ...]]:
    """The logger's x, y and z, and the reading's number, for as long as wanted."""
    has_sent = False
    while words := _await(port, _READING, seconds=3):
        has_sent = True
        yield tuple(map(int, words[1:]))
    if has_sent:
        raise GlassnetError("The board stopped sending readings. Check the cable.")
    raise GlassnetError(
        "The board sends no readings. Give it the logger.hex that `glassnet microbit logger` makes."
    )


def readings(port: Port) -> Iterator[tuple[int, int, int]]:
    """About 20 of the logger's readings a second."""
    return ((x, y, z) for x, y, z, number in numbered_readings(port) if number % 5 in (0, 2))


def discard_old(port: Port) -> None:
    """Get past what the board sent while nobody listened. Its USB chip has a buffer of its own."""
    port.reset_input_buffer()
    left = _HELD_BY_THE_BOARD
    while left > 0 and (line := port.readline()):
        left -= len(line)


def _ask(port: Port) -> list[str]:
    port.write(b"\n?\n")  # The first newline ends whatever an interrupted sender left.
    return _await(port, "picture .*", seconds=2)


def _send_lines(port: Port, pixels: bytes) -> bool:
    for number, start in enumerate(range(0, len(pixels), _PIXELS_PER_LINE)):
        part = pixels[start : start + _PIXELS_PER_LINE]
        port.write(f"{number:02x}{part.hex()}\n".encode())
        if _await(port, "got .*", seconds=2) != ["got", str(start + len(part))]:
            return False
    return True


def _await(port: Port, pattern: str, seconds: int) -> list[str]:
    """The words of the next line that fits the pattern, or none if it does not come."""
    line, strays = b"", 0
    while seconds and strays < _STRAY_LINES:
        line += port.readline()
        if not line.endswith(b"\n"):
            seconds -= 1
            continue
        words = line.decode(errors="replace").strip("\0").split()  # A V1 starts with a zero byte.
        if re.fullmatch(pattern, " ".join(words)):
            return words
        line, strays = b"", strays + 1
    return []


def _find_port() -> str:
    from serial.tools import list_ports

    found = [str(p.device) for p in list_ports.comports() if (p.vid, p.pid) == _MICROBIT_USB]
    if not found:
        raise GlassnetError(
            "No micro:bit is plugged in. Use a USB cable that carries data, or name its ",
            Option("port"),
            ".",
        )
    if len(found) > 1:
        raise GlassnetError(
            "Several micro:bits are plugged in. Choose a ", Option("port"), f": {', '.join(found)}."
        )
    return found[0]
