"""The seven-segment display: a is the top, b to f go round clockwise, and g is the middle."""

from collections.abc import Iterable

SEGMENT_NAMES = tuple("abcdefg")
SEGMENTS = {
    "0": "1111110",
    "1": "0110000",
    "2": "1101101",
    "3": "1111001",
    "4": "0110011",
    "5": "1011011",
    "6": "1011111",
    "7": "1110000",
    "8": "1111111",
    "9": "1111011",
    "A": "1110111",
    "b": "0011111",
    "C": "1001110",
    "d": "0111101",
    "E": "1001111",
    "F": "1000111",
}
_SYMBOLS = {pattern: symbol for symbol, pattern in SEGMENTS.items()}


def segments_for(number: int) -> list[int]:
    """The bits that show a number from 0 to 15."""
    return [int(bit) for bit in list(SEGMENTS.values())[number]]


def symbol_for(bits: Iterable[int]) -> str:
    """What the display shows, or "?" if that is no digit."""
    return _SYMBOLS.get("".join(str(int(bit)) for bit in bits), "?")


def draw_display(bits: Iterable[int]) -> str:
    """The display in ASCII, which every console has."""
    a, b, c, d, e, f, g = (bool(bit) for bit in bits)

    def bar(lit: bool) -> str:
        return " ---- " if lit else ""

    def sides(left: bool, right: bool) -> str:
        return f"{'|' if left else ' '}    {'|' if right else ' '}"

    return "\n".join([bar(a), sides(f, b), sides(f, b), bar(g), sides(e, c), sides(e, c), bar(d)])
