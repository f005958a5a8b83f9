"""Finding the grid of codels in a picture, from the places where its colour changes."""

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.intp]

_COINCIDENCE = 1e-7  # an imperfect grid is believed only if chance would fit it less often
# It takes less to suspect a stretch: by a whole number, and by one of the many fractions.
_SUSPICIOUS, _SUSPICIOUS_FRACTION = 0.3, 0.02
_TIE = 1e-6  # rescaling may round a half either way


def codel_centres(colours: NDArray[np.uint8], painted: tuple[int, ...]) -> tuple[Places, Places]:
    """The rows and the columns of pixels that stand for the codels.

    `painted` is the picture's shape without its black margins, which need not be whole codels.
    """
    part = colours[: painted[0], : painted[1]]
    borders = [_borders(part), _borders(part.T)]
    size = _whole_size(borders) or _cropped_size(borders)
    if size is None and (centres := _stretched_centres(borders)):
        return centres
    step = size or 1
    rows, columns = (np.arange(step // 2, side, step) for side in colours.shape)
    return rows, columns


def leftover_stretch(codels: NDArray[np.uint8]) -> tuple[float, str] | None:
    """By how much the rows or the columns alone still look stretched, and which of the two."""
    for what, grid in (("columns", codels.T), ("rows", codels)):
        borders = _borders(grid)
        size, inner = int(np.gcd.reduce(borders)), borders[1:-1]
        if float(size) ** -len(inner) < _SUSPICIOUS:
            return size, what
        if fraction := _fractional_size(inner, len(grid)):
            return fraction, what
    return None


def _fractional_size(borders: Places, length: int) -> float | None:
    """The largest size of codel whose sharp rescaling has a border at each of these places."""
    counts = np.arange(1, length)
    shares = counts[(counts / length) ** len(borders) * length < _SUSPICIOUS_FRACTION] / length
    # A pixel takes the colour at its corner, or at its centre.
    for offset in (_TIE, 0.5 - _TIE, 0.5 + _TIE):
        fitting = shares
        for start in range(0, len(borders), 8):
            places = borders[start : start + 8, None] + offset
            before, after = (places - 1) * fitting, places * fitting
            if not (fitting := fitting[(np.floor(before) != np.floor(after)).all(axis=0)]).size:
                break
        if fitting.size:
            return float(1 / fitting[0])
    return None


def _borders(colours: NDArray[np.uint8]) -> Places:
    """Where one row differs from the last, and both ends."""
    changes = np.flatnonzero((colours[1:] != colours[:-1]).any(axis=1)) + 1
    return np.concatenate([[0], changes, [len(colours)]])


def _whole_size(borders: list[Places]) -> int | None:
    size = int(np.gcd.reduce(np.concatenate(borders)))
    return size if size > 1 else None


def _cropped_size(borders: list[Places]) -> int | None:
    """For a picture whose last row or column of codels was cut short, or drawn too long."""
    inner = np.concatenate([places[1:-1] for places in borders])
    size = int(np.gcd.reduce(inner))
    fits = size > 1 and all(places[-1] > size // 2 for places in borders)
    return size if fits and size ** -float(len(inner)) < _COINCIDENCE else None


def _stretched_centres(borders: list[Places]) -> tuple[Places, Places] | None:
    """For a picture rescaled by a fraction, whose codels are then of two sizes a pixel apart."""
    gaps = np.concatenate([np.diff(places) for places in borders])
    if gaps.min() < 2:
        return None
    size = gaps[gaps <= gaps.min() + 1].mean()
    for longest in (4, 16):  # a rough size counts the codels in short gaps, which improves it
        short = gaps[gaps <= longest * size]
        size = short.sum() / np.rint(short / size).sum()

    centres, by_chance = [], 1.0
    for places in borders:
        counts = np.rint(np.diff(places) / size).cumsum()
        exact_size = places[-1] / counts[-1]
        errors = places[1:] - counts * exact_size
        if np.abs(errors).max() >= 1:  # rescaling only rounds each border up or down
            return None
        by_chance *= min(max(np.ptp(errors), 1) / size, 1) ** (len(places) - 2)
        centres.append(((np.arange(counts[-1]) + 0.5) * exact_size).astype(np.intp))
    return (centres[0], centres[1]) if by_chance < _COINCIDENCE else None
