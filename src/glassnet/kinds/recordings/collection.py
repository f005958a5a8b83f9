"""Recordings in their classes, as any of the readers gives them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from glassnet.data.targets.decoders import ClassName
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted, listed, quoted

AXES = ("x", "y", "z")
RATE = 50  # readings a second, on a micro:bit
SHORTEST = 10  # readings
LONGEST = 2 * RATE  # that a micro:bit has room for
MAX_VALUES = 64_000_000
MAX_CHANNELS = 64
MAX_CLASSES = 200


class Recording(NamedTuple):
    readings: Array  # (time, channels)
    label: ClassName
    place: str  # where the user would find it
    rate: float | None = None  # readings a second, if that is known
    tick: float | None = None  # the step of a clock with no unit, which leaves the rate a guess


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    recordings: Sequence[Recording]
    classes: tuple[ClassName, ...]  # in the file's order. Some may be empty
    channels: tuple[str, ...] = ()  # none, if the file does not name them
    icons: tuple[str, ...] = ()  # one for each class, if the file has them
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.classes) > MAX_CLASSES:
            raise GlassnetError(f"{self.name} is past the limit of {MAX_CLASSES} classes.")
        if sum(recording.readings.size for recording in self.recordings) > MAX_VALUES:
            raise GlassnetError(f"{self.name} is past the limit of {MAX_VALUES:,} numbers.")
        for readings, _, place, *_ in self.recordings:
            first, width = self.recordings[0], readings.shape[1]
            if not 1 <= width <= MAX_CHANNELS:
                raise GlassnetError(f"{place} has {width} channels. Give 1 to {MAX_CHANNELS}.")
            if width != first.readings.shape[1]:
                raise GlassnetError(
                    f"{place} has {counted(width, 'channel')}, but {first.place} has"
                    f" {first.readings.shape[1]}. Every recording needs the same ones."
                )

    def with_notes(self, *notes: str) -> "Collection":
        return replace(self, notes=(*self.notes, *notes))

    def without_short(self, usual: int, least: int = 0) -> "Collection":
        """Leave out those that were cut off too soon to show a movement."""
        least = max(least, shortest_for(usual))
        kept = [recording for recording in self.recordings if len(recording.readings) >= least]
        short = [r for r in self.recordings if len(r.readings) < least]
        if not kept:
            raise GlassnetError(too_short(short[0].place, len(short[0].readings), least))
        notes = [f"Left out: {too_short(r.place, len(r.readings), least)}" for r in short[:5]]
        if len(short) > 5:
            notes.append(f"Left out {len(short) - 5:,} more that are too short.")
        return replace(self, recordings=kept).with_notes(*notes)

    def without_empty_classes(self) -> "Collection":
        used = {recording.label for recording in self.recordings}
        empty = [quoted(name) for name in self.classes if name not in used]
        if not empty:
            return self
        icons = (icon for icon, name in zip(self.icons, self.classes, strict=False) if name in used)
        classes = tuple(name for name in self.classes if name in used)
        note = f"Left out the classes that have no recordings: {listed(empty)}."
        return replace(self, classes=classes, icons=tuple(icons)).with_notes(note)


def shortest_for(usual: int) -> int:
    return max(SHORTEST, usual // 4)


def too_short(place: str, length: int, least: int) -> str:
    return f"{place} is too short, with {counted(length, 'reading')}. It takes {least} or more."
