"""Noticing pixels from 0 to 1, given to a model that learned them as flat rows from 0 to 255."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import Column, NumberColumn
from glassnet.errors import GlassnetError

_FEWEST_COLUMNS = 16


def check_scale(columns: Sequence[Column], raw: object) -> None:
    if len(columns) < _FEWEST_COLUMNS:
        return
    try:
        x = np.asarray(raw)
    except ValueError:  # rows of unequal length, which the encoder will name
        return
    if x.dtype.kind not in "biuf" or not x.size or not (0 < x.max() <= 1 and x.min() >= 0):
        return
    # Sparse counts are often all 0 or 1, so whole numbers need stronger evidence than fractions.
    usual = 3 if (x != x.astype(bool)).any() else 20
    centres = np.array([c.centre for c in columns if isinstance(c, NumberColumn)])
    if (centres > usual).sum() >= _FEWEST_COLUMNS:
        raise GlassnetError(
            "These numbers run from 0 to 1, but the model learned from larger ones, with averages"
            f" up to {centres.max():.3g}. Give them as in training: pixels from 0 to 255, say."
        )
