"""Recording gestures from a board that runs logger.hex, into CreateAI's JSON."""

import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, check_writable
from glassnet.kinds.recordings import createai, units
from glassnet.kinds.recordings.collection import RATE, SHORTEST
from glassnet.kinds.recordings.learning import usual_length
from glassnet.microbit import icons, usb
from glassnet.microbit.gestures.growing import GrowingFile
from glassnet.nn import Array
from glassnet.notes import Option

COUNTDOWN = 3  # seconds
_LONGEST_GAP = 3  # readings that may be lost in a row, and filled in
_TRIES = 3


class GestureFile(GrowingFile):
    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".json":
            raise GlassnetError(f"Gestures are saved as JSON, so name the file {path.stem}.json.")
        super().__init__(path, _earlier_gestures)
        collection = createai.collection_of(json.loads(self._saved), str(path))
        self._length = max(usual_length(collection), SHORTEST) if collection.recordings else None
        recordings = [r.readings for r in collection.recordings if r.readings.size]
        if recordings and (recordings[0].shape[1] != 3 or "g" not in units.units_of(recordings)):
            raise GlassnetError(f"{path} does not hold x, y and z in g. Choose another name.")

    def length_for(self, seconds: float | None) -> int:
        """In readings. A model watches for one length, so a file's recordings must share it."""
        wanted = round(RATE * (seconds or 1))
        if seconds and self._length and abs(wanted / self._length - 1) > 0.2:
            raise GlassnetError(
                f"The recordings in {self.path} last {self._length / RATE:.1f} s. Leave out ",
                Option("seconds"),
                ", or choose another name.",
            )
        return self._length or wanted

    def add_recording(self, name: str, readings: Array) -> None:
        self.add(lambda content: _with_recording(content, name, readings))


def _with_recording(content: bytes, name: str, readings: Array) -> bytes:
    """A name that differs only in its letter case is the same class."""
    actions = json.loads(content)
    action = next((a for a in actions if createai.name_of(a).casefold() == name.casefold()), None)
    if action is None:
        icon = icons.filled_in([*(str(action.get("icon")) for action in actions), ""])[-1]
        actions.append(action := {"name": name, "icon": icon, "recordings": []})
    action["recordings"].append(createai.entry_of(readings, action["recordings"]))
    return createai.to_json(createai.with_identities(actions))


def capture(port: usb.Port, length: int, announce: Callable[[str], None]) -> Array:
    """One recording in g, after a countdown by the board's own clock."""
    for _ in range(_TRIES):
        usb.discard_old(port)
        readings = usb.numbered_readings(port)
        for seconds in range(COUNTDOWN, 0, -1):
            announce(f"{seconds}...")
            _take(readings, RATE)
        announce("Go!")
        taken = _take(readings, length)
        numbers, gaps = taken[:, 3], np.diff(taken[:, 3])
        if gaps.min() >= 1 and gaps.max() <= _LONGEST_GAP + 1:
            wanted = numbers[0] + np.arange(length)
            return np.column_stack([np.interp(wanted, numbers, x / 1000) for x in taken.T[:3]])
        announce("Some readings were lost on the way. Once more.")
    raise GlassnetError("Readings keep getting lost. Try another cable, or another USB socket.")


def _take(readings: Iterator[tuple[int, ...]], count: int) -> Array:
    return np.array([*itertools.islice(readings, count)])


def _earlier_gestures(path: Path) -> bytes:
    check_writable(path)
    content = path.read_bytes() if path.is_file() else b""
    actions = createai.read_actions(InMemoryFile(str(path), content)) if content.strip() else []
    return createai.to_json(actions)
