"""The parts of a virtual board, with the names and methods that MicroPython gives them."""

import io
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from glassnet.microbit.kit import Files
from glassnet.microbit.simulator.images import Image

_SERIAL_BUFFER = 63
ABSENT = (
    *("audio", "compass", "i2c", "microphone", "panic", "reset", "run_every", "scale", "speaker"),
    *("set_volume", "spi", "temperature", "Sound", "SoundEvent", "pin_logo", "pin_speaker"),
    *(f"pin{number}" for number in (*range(17), 19, 20)),
)


class Absent:
    """A part that a real board has. Using it says that the fault is not the program's."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self._name}.{name}")

    def __call__(self, *arguments: object, **named: object) -> None:
        raise NotImplementedError(f"the simulator has no {self._name}, though a real board has")


def dot(a: Sequence[int], b: Sequence[int], length: int, lag: int) -> int:
    """What board/gestures/dot.py does in assembler."""
    return sum(map(operator.mul, a[:length], [*b[lag:length], *b[:lag]]))


class Display:
    """Shows either `text`, or, when that is empty, 25 `pixels` from 0 to 9."""

    def __init__(self, sleep: Callable[..., None]) -> None:
        self._sleep = sleep
        self.clear()

    def clear(self) -> None:
        self.pixels, self.text = [0] * 25, ""

    def show(
        self,
        value: Any,
        delay: int = 400,
        wait: bool = True,
        loop: bool = False,
        clear: bool = False,
    ) -> None:
        """Of a list of pictures it shows the first or, if it waits, the last."""
        self.clear()
        if isinstance(value, Image):
            self.pixels = value.pixels
        elif isinstance(value, list | tuple) and value:
            self.show(value[-1 if wait else 0])
        else:
            self.text = value = str(value)
        if wait and not isinstance(value, Image) and len(value) > 1:
            self._sleep(delay * len(value))

    on, off, is_on, read_light_level = (
        Absent(f"display.{name}") for name in ("on", "off", "is_on", "read_light_level")
    )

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

    def get_strength(self) -> int:
        return round(math.hypot(*self.values))

    current_gesture, get_gestures, is_gesture, was_gesture, set_range = (
        Absent(f"accelerometer.{name}")
        for name in ("current_gesture", "get_gestures", "is_gesture", "was_gesture", "set_range")
    )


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


class _OpenedFile(io.BytesIO):
    def readinto(self, buffer: Any, most: int | None = None, /) -> int:
        return super().readinto(memoryview(buffer).cast("B")[:most])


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
    file = _SavedFile(files, name) if "w" in mode else _OpenedFile(files[name])
    return file if "b" in mode else io.TextIOWrapper(file, encoding="utf-8", newline="")
