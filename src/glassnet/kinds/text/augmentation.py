"""Making a short text go further. Left alone, a network learns it by heart in a few passes."""

import numpy as np

from glassnet.kinds.text.counting import DISCOUNT, Counting
from glassnet.nn import Array

_SETTLING = 8  # letters that are made up and dropped, so that a row can start in mid-word


def made_up_rows(counting: Counting, rows: int, length: int, rng: np.random.Generator) -> Array:
    """Rows of letters, each drawn by the probabilities that counting gives it.

    It picks one occurrence of the longest context. The discounted part of each count stands for
    trying again with a shorter context.
    """
    base, contexts = counting.base, counting.base ** (counting.longest - 1)
    context, columns = np.full(rows, contexts - 1, np.int64), []
    for _ in range(_SETTLING + length):
        letters, waiting = rng.integers(counting.letters, size=rows), np.arange(rows)
        for before, (runs, totals) in reversed([*enumerate(counting.tables)]):
            lowest = context[waiting] % base**before * base
            low, high = totals[np.searchsorted(runs, [lowest, lowest + base])]
            luck = low + rng.random(len(waiting)) * (high - low)
            picked = np.searchsorted(totals, luck.astype(totals.dtype), "right") - 1
            is_kept = luck - totals[picked] >= DISCOUNT
            letters[waiting[is_kept]], waiting = runs[picked[is_kept]] % base, waiting[~is_kept]
        context = np.where(letters == counting.end, -1, context * base + letters) % contexts
        columns.append(letters.astype(np.int16))
    return np.stack(columns[_SETTLING:], axis=1)


def add_typos(inputs: Array, shares: Array, text: Array, rng: np.random.Generator) -> None:
    """In place. With some letters swapped for others of the text, no one clue can be relied on."""
    is_swapped = (shares > rng.random(inputs.shape, np.float32).T).T
    inputs[is_swapped] = rng.choice(text, is_swapped.sum())
