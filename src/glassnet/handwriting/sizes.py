"""How tall the writing is in each part of a page, since lines may differ greatly in size."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from glassnet.ink.marks import Mark, writing_size

_COMPANY = 7  # the nearest marks that are looked at
_LEAST_ROW = 3  # this many alike, side by side, are writing in their own right
_SMALLEST = 0.12  # unless they are under this part of the page's usual size


def sizes_nearby(marks: Sequence[Mark]) -> list[float]:
    """For each mark, the page's usual height, or its own if it stands in a row of smaller ones."""
    usual = writing_size(marks)
    boxes = np.array([mark.box for mark in marks])
    centres, heights = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 3] - boxes[:, 1]
    # Beside one large digit, small writing is a caption or a watermark.
    if len(marks) < _LEAST_ROW or np.count_nonzero(heights > 0.5 * usual) < 2:
        return [usual] * len(marks)
    _, nearest = KDTree(centres).query(centres, min(_COMPANY, len(marks)))
    across, down = np.moveaxis(
        abs(centres[nearest] - centres[:, None]) / heights[:, None, None], 2, 0
    )
    ratios = heights[nearest] / heights[:, None]
    is_alike = (across < 4) & (down < 0.7) & (ratios > 0.6) & (ratios < 1.6)
    is_winding = np.array([mark.is_winding for mark in marks])
    in_row = (is_alike.sum(axis=1) >= _LEAST_ROW) & (is_alike & is_winding[nearest]).any(axis=1)
    sizes: list[float] = np.where(
        in_row & (heights > _SMALLEST * usual), np.minimum(heights, usual), usual
    ).tolist()
    return sizes
