"""Which unit an accelerometer wrote in. Gravity shows it: every recording has about 1 g in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from glassnet.kinds.recordings.collection import AXES, Collection
from glassnet.nn import Array
from glassnet.wording import counted, listed

Unit = Literal["g", "m/s²", "milli-g"]
UNITS: dict[Unit, float] = {"g": 1.0, "m/s²": 9.80665, "milli-g": 1000.0}
RANGE = 2.048  # the most that a micro:bit measures, in g
IN_G = "The accelerations are in g."
_CLEAR_SHARE = 0.7  # of the recordings. In a throw or a spin, gravity is hard to make out


def has_gravity(collection: Collection) -> bool:
    """Whether the first three channels look like an accelerometer's."""
    if collection.icons and collection.channels:  # Only CreateAI's files have both.
        return True
    if collection.channels[:3] not in ((), AXES) or collection.recordings[0].readings.shape[1] < 3:
        return False
    are_clear = [_clear_unit(recording.readings) is not None for recording in collection.recordings]
    return bool(np.mean(are_clear) >= _CLEAR_SHARE)


def usual_unit(recordings: Sequence[Array]) -> Unit:
    clear = [unit for x in recordings if (unit := _clear_unit(x))]
    return Counter(clear or map(_nearest_unit, recordings)).most_common(1)[0][0]


def units_of(recordings: Sequence[Array], usual: Unit | None = None) -> list[Unit]:
    """Each recording's own unit where that is clear, and otherwise the usual one."""
    clear, usual = [_clear_unit(x) for x in recordings], usual or usual_unit(recordings)
    # Ten times too strong or too weak may be the movement's doing. A thousand times is not.
    return [
        unit or (near if "milli-g" in (usual, near := _nearest_unit(x)) else usual)
        for unit, x in zip(clear, recordings, strict=True)
    ]


def in_g(readings: Array, unit: Unit) -> Array:
    return np.hstack([readings[:, :3] / UNITS[unit], readings[:, 3:]])


def converted(collection: Collection, expected: Unit | None = None) -> Collection:
    """In g, with a note of what they were in."""
    recordings = collection.recordings
    units = units_of([recording.readings for recording in recordings], expected)
    (usual, _), *others = Counter(units).most_common()
    note = IN_G if usual == "g" else f"The accelerations are in {usual}, and were converted to g."
    if others:
        odd = [r.place for r, unit in zip(recordings, units, strict=True) if unit != usual]
        parts = [f"{counted(count, 'recording')} in {unit}" for unit, count in others]
        note = (
            f"The units are mixed: most accelerations are in {usual}, with {' and '.join(parts)}"
            f" ({listed(odd, 3)}). Each recording was converted to g."
        )
    pairs = zip(recordings, units, strict=True)
    changed = [r._replace(readings=in_g(r.readings, unit)) for r, unit in pairs]
    return replace(collection, recordings=changed).with_notes(note)


def _strength(readings: Array) -> float:
    return float(np.sqrt(np.square(readings[:, :3]).sum(axis=1).mean()))


def _nearest_unit(readings: Array) -> Unit:
    strength = _strength(readings) or 1.0
    return min(UNITS, key=lambda unit: abs(np.log(strength / UNITS[unit])))


def _clear_unit(readings: Array) -> Unit | None:
    unit = _nearest_unit(readings)
    steady = np.linalg.norm(readings[:, :3].mean(axis=0)) / UNITS[unit]
    return unit if 0.8 < _strength(readings) / UNITS[unit] < 2.8 and 0.4 < steady < 2.4 else None
