"""The parts of a virtual board, with the names and methods that MicroPython gives them."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from glassnet.microbit.kit import Files

_SERIAL_BUFFER = 63


class Image:
    """Image(5, 5, brightnesses), or Image("90009:09090:...")."""

    def __init__(self, first: int | str = 5, height: int = 5, buffer: Sequence[int] = ()) -> None:
        if isinstance(first, str):
            rows = [*first.replace("\n", ":").split(":"), *[""] * 5][:5]
            buffer = [int(digit) for row in rows for digit in row[:5].ljust(5, "0")]
        self.pixels = list(buffer) or [0] * 25


class Display:
    """Shows either `text`, or, when that is empty, 25 `pixels` from 0 to 9."""

    def __init__(self, sleep: Callable[..., None]) -> None:
        self._sleep = sleep
        self.clear()

    def clear(self) -> None:
        self.pixels, self.text = [0] * 25, ""

    def show(self, value: object, delay: int = 400, wait: bool = True, loop: bool = False) -> None:
        self.clear()
        if isinstance(value, Image):
            self.pixels = list(value.pixels)
        else:
            self.text = str(value)
            if wait and len(self.text) > 1:
                self._sleep(delay * len(self.text))

    def scroll(
        self, value: object, delay: int = 150, wait: bool = True, loop: bool = False
    ) -> None:
        self.clear()
        self.text = str(value)
        if wait:
            self._sleep(delay * (6 * len(self.text) + 5), then=self.clear)

    def set_pixel(self, x: int, y: int, value: int) -> None:
        if not (0 <= x < 5 and 0 <= y < 5 and 0 <= value <= 9):
            raise ValueError("index or brightness out of bounds")
        self.pixels[5 * y + x], self.text = value, ""

    def get_pixel(self, x: int, y: int) -> int:
        return self.pixels[5 * y + x]


class Button:
    def __init__(self) -> None:
        self.is_held = False
        self._presses = 0
        self._was_pressed = False

    def press(self) -> None:
        self._presses += 1
        self._was_pressed = True

    def is_pressed(self) -> bool:
        return self.is_held

    def was_pressed(self) -> bool:
        answer, self._was_pressed = self._was_pressed, False
        return answer

    def get_presses(self) -> int:
        answer, self._presses = self._presses, 0
        return answer


class Accelerometer:
    def __init__(self) -> None:
        self.values = (0, 0, -1024)  # lying flat

    def get_values(self) -> tuple[int, int, int]:
        return self.values

    def get_x(self) -> int:
        return self.values[0]

    def get_y(self) -> int:
        return self.values[1]

    def get_z(self) -> int:
        return self.values[2]


class Uart:
    """Bytes from the computer arrive at 115,200 baud, and are lost while the buffer is full."""

    def __init__(self, spend: Callable[[float], float]) -> None:
        self._spend = spend
        self._buffer = bytearray()

    def arrive(self, byte: int) -> None:
        if len(self._buffer) < _SERIAL_BUFFER:
            self._buffer.append(byte)

    def init(self, baudrate: int = 9600) -> None:
        if baudrate != 115_200:
            raise ValueError("the simulator's serial line runs at 115200 baud")

    def any(self) -> bool:
        self._spend(0.5)
        return bool(self._buffer)

    def read(self, count: int = _SERIAL_BUFFER) -> bytes | None:
        data = bytes(self._buffer[:count])
        del self._buffer[:count]
        return data or None


class _SavedFile(io.BytesIO):
    """As on a board, opening it destroys the old content, and only closing it keeps the new."""

    def __init__(self, files: Files, name: str) -> None:
        super().__init__()
        self._files, self._name = files, name
        files[name] = b""

    def close(self) -> None:
        if not self.closed:
            self._files[self._name] = self.getvalue()
        super().close()


def open_file(files: Files, name: str, mode: str = "r") -> Any:
    if "w" not in mode and name not in files:
        raise OSError(2, "ENOENT")
    file = _SavedFile(files, name) if "w" in mode else io.BytesIO(files[name])
    return file if "b" in mode else io.TextIOWrapper(file, encoding="utf-8", newline="")
