"""Which examples are copies of one another, and so must not be on both sides of a split."""

import numpy as np

from glassnet.nn import Array

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_RARE_BY_CHANCE = 0.5  # rows like this one, that chance alone would put in the table
_FEWEST_PATTERNS = 30
_MOST_COMPARED = 5_000  # pictures, each with every other
_NEAR = 0.004  # of the usual squared distance between two pictures
_THUMBNAIL = 32


def copied_rows(columns: list[Array], answers: Array) -> Array:
    """A group for each row. Rows that are alike only because they hold few values stay apart."""
    groups = np.arange(len(answers))
    first, counts = _first_alike(columns)
    repeated = np.flatnonzero(counts > 1)
    if not repeated.size:
        return groups
    chance = np.full(len(repeated), float(len(answers)))
    for column in columns:
        chance *= _first_alike([column])[1][repeated] / len(answers)
        if chance.max() < _RARE_BY_CHANCE:
            break
    whole, times = _first_alike([first, answers])
    is_doubled = np.gcd.reduce(times) > 1 and np.sum(whole == groups) >= _FEWEST_PATTERNS
    copies = repeated if is_doubled else repeated[chance < _RARE_BY_CHANCE]
    groups[copies] = first[copies]
    return groups


def copied_pictures(pixels: Array) -> Array:
    """A group for each picture. In a small set, one that was resized or saved again is a copy."""
    firsts: dict[int, int] = {}
    groups = np.array([firsts.setdefault(hash(p.tobytes()), i) for i, p in enumerate(pixels)])
    if len(pixels) > _MOST_COMPARED:
        return groups
    step = -(-max(pixels.shape[1:3]) // _THUMBNAIL)
    x = pixels[:, ::step, ::step].reshape(len(pixels), -1).astype(np.float32)
    x -= x.mean(axis=0)
    squares, earliest = np.einsum("ij,ij->i", x, x), []
    for start in range(0, len(x), 500):
        block = slice(start, start + 500)
        distances = squares[block, None] + squares[: block.stop] - 2 * x[block] @ x[: block.stop].T
        is_near = distances <= _NEAR * 2 * squares.mean()
        np.fill_diagonal(is_near[:, start:], True)
        earliest.append(is_near.argmax(axis=1))
    return joined(groups, np.concatenate(earliest))


def joined(first: Array, second: Array) -> Array:
    """The smallest groups that keep together whatever either of these does."""
    groups = np.arange(len(first))
    while True:
        before = groups
        for labels in (first, second):
            lowest = np.full(labels.max() + 1, len(first))
            np.minimum.at(lowest, labels, groups)
            groups = lowest[labels]
        groups = groups[groups]
        if (groups == before).all():
            return groups


def count_repeats(groups: Array) -> int:
    """How many examples belong with an earlier one."""
    return len(groups) - int(np.count_nonzero(np.bincount(groups)))


def _first_alike(columns: list[Array]) -> tuple[Array, Array]:
    """For each row: the first that has the same cells, and how many have them."""
    digests = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        digests += (column.astype(np.float64) + 0.0).view(np.uint64)
        digests ^= digests >> np.uint64(32)
        digests *= _MIXER
    _, firsts, kinds, counts = np.unique(digests, True, True, True)
    return firsts[kinds], counts[kinds]
