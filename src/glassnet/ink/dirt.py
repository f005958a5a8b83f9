"""What looks like ink and is not: shadows, frames, the paper's edge and its texture."""

from collections.abc import Iterable

import numpy as np

from glassnet.imaging.filters import CROSS, blur, extreme_under, gaussian, nearest
from glassnet.imaging.morphology import dilate
from glassnet.imaging.regions import holes
from glassnet.ink.marks import Mark
from glassnet.ink.paper import Sheet
from glassnet.ink.ruling import FAINTEST_INK
from glassnet.nn import Array, Shape

_DEEPEST_SHADOW = 160
_ROUGHEST = 75  # a mark this strong stands out from any paper
_SCRAP = 16  # a mark under this many pixels has too little shape to judge it by
_MARGIN = 0.12  # as a part of the picture's shorter side


def clutter_levels(sheet: Sheet, unruled: Array, marks: Iterable[Mark]) -> tuple[float, float]:
    """How strong a mark must be to stand out from the paper's grain, and from its ruling too."""
    is_marked = np.zeros(sheet.ink.shape, np.uint8)
    for mark in marks:
        is_marked[mark.rows, mark.columns] = 1
    sample = np.s_[::3, ::3]
    is_bare = dilate(is_marked, (5, 5))[sample] == 0
    is_unruled = sheet.ink[sample] == unruled[sample]

    def level(chosen: Array) -> float:
        texture = sheet.texture[sample][chosen]
        return 1.7 * float(np.quantile(texture, 0.97)) if texture.size else 0

    return min(level(is_bare & is_unruled), _ROUGHEST), level(is_bare)


def depth(mark: Mark, sheet: Sheet) -> float:
    """A mark's strength on the same scale as the clutter's."""
    return float(np.sort(sheet.texture[mark.rows, mark.columns])[len(mark.rows) * 9 // 10])


def may_be_ruling(mark: Mark, depth: float, ruling: float, page: Shape) -> bool:
    """Whether it could be a scrap of the lines, which are that strong."""
    is_hairline = mark.pen_width < 1.5
    if is_hairline and mark.size < _SCRAP and depth < 1.5 * ruling:
        return True
    is_slight = depth < _ROUGHEST or (mark.pen_width < 2 and mark.size < min(page) / 8)
    return depth < ruling * (1.3 if is_hairline else 1) and is_slight and is_square_cut(mark)


def is_square_cut(mark: Mark) -> bool:
    """Whether its edges all run one way or at right angles to that, as scraps of ruling do."""
    if not mark.is_winding:
        return True
    down, across = np.gradient(blur(np.pad(mark.patch(), 3), gaussian(1)))
    edges = across + 1j * down
    weights = abs(edges) ** 2
    return bool(abs((weights * np.exp(4j * np.angle(edges))).sum()) > 0.55 * weights.sum())


def is_in_a_pattern(mark: Mark, depth: float, sheet: Sheet) -> bool:
    """Whether its surroundings vary nearly as much as it stands out: carpet, leaves, noise."""
    left, top, right, bottom = mark.box
    margin, step = mark.size // 4, mark.size // 40 + 1
    window = np.s_[
        max(top - margin, 0) : bottom + margin : step, max(left - margin, 0) : right + margin : step
    ]
    around = np.sort(sheet.texture[window], axis=None)
    around = around[: max(around.size - len(mark.rows) // step**2, 1)]  # less the mark itself
    return bool(around[around.size * 6 // 10] - around[around.size // 10] > 0.3 * depth)


def is_one_sided(mark: Mark, sheet: Sheet) -> bool:
    """A stroke has paper all round it. The corner of a shadow runs on into more of the same."""
    reach = max(2, round(mark.pen_width / 4))
    left, top, right, bottom = mark.box
    left, top = max(left - reach, 0), max(top - reach, 0)
    window = np.s_[top : bottom + reach, left : right + reach]
    darkness, inside = ~sheet.tone[window], (mark.rows - top, mark.columns - left)
    own = np.zeros_like(darkness)
    own[inside] = np.maximum(darkness[inside], 1)
    closest = dilate(own, (2 * reach + 1,) * 2)
    is_around = (closest > 0) & (own == 0) & (sheet.ink[window] < 2 * FAINTEST_INK)
    steps = np.sort(closest[is_around].astype(np.int16) - darkness[is_around])
    return bool(steps.size and steps[steps.size // 4] < 0.25 * steps[steps.size * 4 // 5])


def is_shadow(mark: Mark, strength: float, page: Shape) -> bool:
    """Something pale, and broader than a stroke of its size would be."""
    if strength > _DEEPEST_SHADOW or mark.size < min(page) / 5:
        return False
    step = mark.size // 100 + 1
    shape = np.pad(mark.patch()[::step, ::step] > 0.7, 2)
    closed = extreme_under(np.minimum, extreme_under(np.maximum, shape, CROSS, 0), CROSS, 0)
    broadest = 2 * step * np.hypot(*(np.stack(nearest(~closed)) - np.indices(shape.shape))).max()
    is_close_up = mark.height > 0.8 * page[0] and mark.width > 0.5 * page[1] and strength > 110
    reaches_in = touches_border(mark, page) and not is_close_up
    return bool(broadest > (0.2 if reaches_in else 0.4) * mark.size)


def is_frame(mark: Mark, boxes: Array) -> bool:
    """A hollow outline around a figure that is too large to be a stray part of it."""
    inside = boxes[(boxes[:, :2] > mark.box[:2]).all(1) & (boxes[:, 2:] < mark.box[2:]).all(1)]
    heights = inside[:, 3] - inside[:, 1]
    if not (heights > 0.3 * mark.height).any() and len(inside) < 3:
        return False
    return bool(holes(mark.patch() > 0).mean() > 0.6)


def may_be_surroundings(mark: Mark, strength: float, page: Shape) -> bool:
    """The paper's edge, a scanner's shadow, a margin line and a fold all look like a 1."""
    height, width = page
    down = np.minimum(mark.rows, height - 1 - mark.rows)
    across = np.minimum(mark.columns, width - 1 - mark.columns)
    if np.minimum(down, across).max() < _MARGIN * min(page):
        return touches_border(mark, page) or mark.length < 1.5 * mark.size or mark.size > height / 3
    is_aside = (
        abs(mark.columns.mean() / width - 0.5) > 0.4 or abs(mark.rows.mean() / height - 0.5) > 0.4
    )
    if is_aside and np.count_nonzero(np.minimum(down, across) == 0) > mark.size / 2:
        return True  # a wedge of the table
    crosses = mark.height > 0.98 * height or mark.width > 0.98 * width
    fades_in = touches_border(mark, page) and strength < _DEEPEST_SHADOW
    return (crosses or fades_in) and 20 * mark.pen_width < mark.length < 1.4 * mark.size


def touches_border(mark: Mark, page: Shape) -> bool:
    left, top, right, bottom = mark.box
    return min(left, top, page[1] - right, page[0] - bottom) <= max(page) // 100
