"""A Piet program's input and output: characters and decimal numbers over byte streams."""

import codecs
import sys
from decimal import Decimal  # converts to and from text past int's limit of 4,300 digits
from typing import BinaryIO

from glassnet.errors import GlassnetError
from glassnet.notes import Option

MAX_INPUT_DIGITS = 100_000
_REPLACEMENT = 0xFFFD


class Streams:
    """Characters are bytes, or with `unicode` code points in UTF-8. None is no input."""

    def __init__(self, stdin: BinaryIO, stdout: BinaryIO, unicode: bool) -> None:
        self._stdin, self._stdout, self._unicode = stdin, stdout, unicode
        self._unread = b""

    def read_character(self) -> int | None:
        self.flush()  # the prompt must show before the program waits
        if self._unicode:
            return self._read_code_point()
        byte = self._read()
        return byte[0] if byte else None

    def read_number(self) -> int | None:
        """Skip spaces, take a sign and digits, and leave what follows for the next read."""
        self.flush()
        while (byte := self._read()).isspace():
            pass
        negative = byte == b"-"
        if byte in (b"-", b"+"):
            byte = self._read()
        digits = bytearray()
        while byte.isdigit():
            digits += byte
            if len(digits) > MAX_INPUT_DIGITS:
                raise GlassnetError(f"A number in the input has over {MAX_INPUT_DIGITS:,} digits.")
            byte = self._read()
        self._unread = byte
        if not digits:
            return None
        number = int(Decimal(digits.decode()))
        return -number if negative else number

    def write_character(self, value: int) -> None:
        if self._unicode:
            valid = 0 <= value <= sys.maxunicode and not 0xD800 <= value <= 0xDFFF
            self._stdout.write(chr(value if valid else _REPLACEMENT).encode())
        else:
            self._stdout.write((value & 0xFF).to_bytes())

    def write_number(self, value: int) -> None:
        self._stdout.write(str(Decimal(value)).encode())

    def flush(self) -> None:
        self._stdout.flush()

    def _read(self) -> bytes:
        byte, self._unread = self._unread or self._stdin.read(1), b""
        return byte

    def _read_code_point(self) -> int | None:
        decoder = codecs.getincrementaldecoder("utf-8")()
        try:
            while byte := self._read():
                if character := decoder.decode(byte):
                    return ord(character)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            raise GlassnetError(
                "The input is not UTF-8. Leave out ", Option("unicode"), " for bytes."
            ) from error
        return None
