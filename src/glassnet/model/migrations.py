"""Brings the JSON description in an older model file up to today's format."""

import json
from typing import Any

from glassnet.nn import BUILT_IN_LAYERS

_DAY_ZERO = -25_568  # 31 December 1899, from which a workbook counts


def _to_2(description: Any) -> None:
    """Format 1 took a workbook's long durations for its first dates. They are hours."""
    for column in description["encoder"].get("columns", ()):
        if column["kind"] == "date" and 0 <= column["centre"] - _DAY_ZERO < 60:
            fill, centre = (24 * (column[key] - _DAY_ZERO) for key in ("fill", "centre"))
            column.update(kind="number", fill=fill, centre=centre, scale=24 * column["scale"])
            column["unit"] = "h:m:s"


def _to_3(description: Any) -> None:
    """A user's own layer may have a name that one of glassnet's has taken since."""
    _to_2(description)  # a model of format 1 that was saved again still has such dates
    taken = {kind.__name__ for kind in BUILT_IN_LAYERS}
    taken -= {"Dense", "Conv", "MaxPool", "Flatten", "Dropout"}
    for layer in (*description["layers"], *description["recipe"]["layers"]):
        if layer.get("name") in taken:
            layer["name"] = f"own-{layer['name']}"


_STEPS = (_to_2, _to_3)
FORMAT_VERSION = 1 + len(_STEPS)


def migrated(described: str, version: int) -> str:
    description = json.loads(described)
    for step in _STEPS[version - 1 :]:
        step(description)
    return json.dumps(description)
