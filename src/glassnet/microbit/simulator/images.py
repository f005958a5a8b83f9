"""MicroPython's Image, with its built-in pictures, such as Image.SAD."""

from collections.abc import Callable, Sequence

from glassnet.microbit.icons import PICTURES

_BRIGHTEST = 9


class Image:
    """Image(5, 5, brightnesses), or Image("90009:09090:...")."""

    def __init__(self, first: int | str = 5, height: int = 5, buffer: Sequence[int] = ()) -> None:
        if isinstance(first, str):
            rows = first.replace("\n", ":").replace(" ", "0").removesuffix(":").split(":")
            first, height = max(map(len, rows)), len(rows)
            buffer = [int(digit) for row in rows for digit in row.ljust(first, "0")]
        self._width, self._height = first, height
        self._pixels = list(buffer) or [0] * first * height

    @property
    def pixels(self) -> list[int]:
        """What the display's 25 LEDs show of it."""
        return self.crop(0, 0, 5, 5)._pixels

    def width(self) -> int:
        return self._width

    def height(self) -> int:
        return self._height

    def get_pixel(self, x: int, y: int) -> int:
        return self._pixels[self._place(x, y)]

    def set_pixel(self, x: int, y: int, value: int) -> None:
        if not 0 <= value <= _BRIGHTEST:
            raise ValueError("brightness out of bounds")
        self._changeable()[self._place(x, y)] = value

    def fill(self, value: int) -> None:
        self._changeable()[:] = [value] * len(self._pixels)

    def crop(self, x: int, y: int, w: int, h: int) -> "Image":
        places = ((x + i, y + j) for j in range(h) for i in range(w))
        return Image(w, h, [self.get_pixel(*at) if self._has(*at) else 0 for at in places])

    def blit(
        self, src: "Image", x: int, y: int, w: int, h: int, xdest: int = 0, ydest: int = 0
    ) -> None:
        for number, value in enumerate(src.crop(x, y, w, h)._pixels):
            if self._has(*(at := (xdest + number % w, ydest + number // w))):
                self.set_pixel(*at, value)

    def copy(self) -> "Image":
        return self.shift_left(0)

    def shift_left(self, n: int) -> "Image":
        return self.crop(n, 0, self._width, self._height)

    def shift_right(self, n: int) -> "Image":
        return self.shift_left(-n)

    def shift_up(self, n: int) -> "Image":
        return self.crop(0, n, self._width, self._height)

    def shift_down(self, n: int) -> "Image":
        return self.shift_up(-n)

    def invert(self) -> "Image":
        return self._with(lambda value, _: _BRIGHTEST - value, self)

    def __add__(self, other: "Image") -> "Image":
        return self._with(int.__add__, other)

    def __sub__(self, other: "Image") -> "Image":
        return self._with(int.__sub__, other)

    def __mul__(self, factor: float) -> "Image":
        return self._with(lambda value, _: int(value * factor + 0.5), self)

    def __truediv__(self, divisor: float) -> "Image":
        return self * (1 / divisor)

    def __repr__(self) -> str:
        digits, width = "".join(map(str, self._pixels)), self._width
        rows = (digits[row * width :][:width] + ":" for row in range(self._height))
        return f"Image('{''.join(rows)}')"

    def _with(self, rule: Callable[[int, int], int], other: "Image") -> "Image":
        if (other._width, other._height) != (self._width, self._height):
            raise ValueError("images must be the same size")
        values = map(rule, self._pixels, other._pixels)
        return Image(self._width, self._height, [min(max(v, 0), _BRIGHTEST) for v in values])

    def _has(self, x: int, y: int) -> bool:
        return 0 <= x < self._width and 0 <= y < self._height

    def _place(self, x: int, y: int) -> int:
        if not self._has(x, y):
            raise ValueError("index out of bounds")
        return y * self._width + x

    def _changeable(self) -> list[int]:
        if self in _BUILT_IN.values():
            raise TypeError("image cannot be modified (try copying first)")
        return self._pixels


_BUILT_IN = {name: Image(picture) for name, picture in PICTURES.items()}
_CLOCKS = ("12", *map(str, range(1, 12)))
_ARROWS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_LISTS = {
    "ALL_CLOCKS": tuple(_BUILT_IN[f"CLOCK{hour}"] for hour in _CLOCKS),
    "ALL_ARROWS": tuple(_BUILT_IN[f"ARROW_{way}"] for way in _ARROWS),
}
for _name, _value in (_BUILT_IN | _LISTS).items():
    setattr(Image, _name, _value)
