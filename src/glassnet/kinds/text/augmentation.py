"""Making a short text go further. Left alone, a network learns it by heart in a few passes."""

import numpy as np

from glassnet.kinds.text.counting import DISCOUNT, Counting
from glassnet.nn import Array


def made_up_rows(counting: Counting, real: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Inputs and targets. Counting draws each target, by the probabilities that it gives.

    The inputs follow the real rows, so that rare passages get their turn. Half of them turn off
    somewhere, and follow what was drawn.
    """
    (count, length), contexts = real.shape, counting.base ** (counting.longest - 1)
    inputs, targets, followed = (
        real.copy(),
        np.empty_like(real),
        rng.integers(2 * length, size=count),
    )
    context = np.full(count, -1, np.int64)  # whose digits all mean "before the start"
    for place in range(length):
        inputs[followed < place, place] = targets[followed < place, place - 1]
        letters = inputs[:, place]
        context = (
            np.where(letters == counting.end, -1, context * counting.base + letters) % contexts
        )
        targets[:, place] = _drawn(counting, context, rng)
    return inputs, targets


def _drawn(counting: Counting, contexts: Array, rng: np.random.Generator) -> Array:
    """Pick an occurrence of each context. A count's discount means: try a shorter context."""
    letters, waiting = rng.integers(counting.letters, size=len(contexts)), np.arange(len(contexts))
    base = counting.base
    for before, (runs, totals) in reversed([*enumerate(counting.tables)]):
        lowest = contexts[waiting] % base**before * base
        low, high = totals[np.searchsorted(runs, [lowest, lowest + base])]
        luck = low + rng.random(len(waiting)) * (high - low)
        picked = np.searchsorted(totals, luck.astype(totals.dtype), "right") - 1
        is_kept = luck - totals[picked] >= DISCOUNT
        letters[waiting[is_kept]], waiting = runs[picked[is_kept]] % base, waiting[~is_kept]
    return letters


def add_typos(inputs: Array, shares: Array, text: Array, rng: np.random.Generator) -> None:
    """In place. With some letters swapped for others of the text, no one clue can be relied on."""
    is_swapped = (shares > rng.random(inputs.shape, np.float32).T).T
    inputs[is_swapped] = rng.choice(text, is_swapped.sum())
