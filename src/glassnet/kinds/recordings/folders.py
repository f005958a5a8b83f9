"""Recordings in files of their own: one file, or a folder or a zip of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from glassnet.data.folders import Listing, Parts, list_files
from glassnet.data.signals.labels import labels_of, listed_labels
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings import apps, rates
from glassnet.kinds.recordings.collection import AXES, MAX_VALUES, Collection, Recording
from glassnet.kinds.recordings.texts import CLOCK, Text, read_text
from glassnet.nn import Array
from glassnet.wording import listed, quoted

SUFFIXES = (".csv", ".tsv", ".txt")
_NOT_DATA = re.compile(r"(readme|licen[cs]e|notice|manifest)\b|~\$", re.IGNORECASE)
_NO_CHANNEL = re.compile(r"(index|sample|row|id|label|class|gesture|unnamed.*|#|)$")
_AXIS = re.compile(r"(?:a|acc\w*?|gf)?[\W_]*([xyz])(?:[\W_].*)?")
_MOST_TAKES = 200_000


@dataclass
class ReadOptions:
    """How to read the files, and what the user should know of it."""

    target: str = ""  # the column that labels each reading
    ignore: Parts = ()
    rate: float | None = None  # that is expected, which settles a clock's unit
    notes: dict[str, None] = field(default_factory=dict)


def holds_recordings(listing: Listing) -> bool:
    """Whether most of the files in a folder or a zip are recordings, and there are several."""
    files = _files_in(listing, ("",))
    takes = _takes_in(listing)
    has_apps = any(parts not in files or parts[-1].lower().endswith(".zip") for parts in takes)
    return has_apps or len(takes) > max(1, len(files) / 2)


def _files_in(listing: Listing, suffixes: Parts) -> dict[Parts, Callable[[], File]]:
    return {
        parts: give
        for parts, give in listing.items()
        if give and parts[-1].lower().endswith(suffixes) and not any(map(_NOT_DATA.match, parts))
    }


def _takes_in(listing: Listing) -> dict[Parts, apps.Files]:
    """The files of each. Only Sensor Logger's have several."""
    takes: dict[Parts, apps.Files] = {}
    folders: dict[Parts, apps.Files] = {}
    for parts, give in _files_in(listing, SUFFIXES).items():
        folders.setdefault(parts[:-1], {})[parts[-1]] = give
    for folder, files in folders.items():
        singly = {(*folder, name): {name: give} for name, give in files.items()}
        takes |= {folder: files} if apps.is_sensor_logger(files) else singly
    samples = _files_in(listing, (".json",))
    if any(apps.is_edge_impulse(give()) for give in [*samples.values()][:3]):
        takes |= {parts: {parts[-1]: give} for parts, give in samples.items()}
    for parts, give in _files_in(listing, (".zip",)).items():
        inside = {p[-1]: each for p, each in _files_in(list_files(give()), SUFFIXES).items()}
        if not apps.is_sensor_logger(inside):
            break
        takes[parts] = inside
    return dict(sorted(takes.items()))


def read_texts(file: File, reading: ReadOptions) -> Collection:
    """From a folder, a zip or one file."""
    listing: Listing = {}
    takes: dict[Parts, apps.Files] = {(file.name,): {file.name: lambda: file}}
    if file.is_dir() or suffix_of(file) == ".zip":
        listing = list_files(file)
        takes = {parts or (file.name,): files for parts, files in _takes_in(listing).items()}
    if not takes:
        raise GlassnetError(f"{file} has no CSV files of recordings in it.")
    found: dict[Parts, list[Recording]] = {}
    channels, size, count = None, 0, 0
    for parts, files in takes.items():
        place = "/".join(parts)
        text = _text_of(files, place, reading)
        names, runs = _recordings(text, place, reading) if text.runs else ((), [])
        channels = channels or names
        found[parts] = [
            r._replace(readings=in_order(r.readings, names, channels, place)) for r in runs
        ]
        size, count = size + sum(r.readings.size for r in runs), count + len(runs)
        if size > MAX_VALUES or count > _MOST_TAKES:
            limit = f"{MAX_VALUES:,} numbers, in {_MOST_TAKES:,} recordings"
            raise GlassnetError(f"{file} is past the limit of {limit}.")
    empty: list[str] = []
    if not reading.target:
        found = _mended(found)
        labels = labels_of(found, max(map(len, found.values())) <= 1)
        given = listed_labels(listing)
        empty = [labels[parts] for parts in found if parts not in given]
        for parts, runs in found.items():
            found[parts] = [
                r._replace(label=label, readings=r.readings[round(a * n) : round(b * n)])
                for r, n in ((r, len(r.readings)) for r in runs)
                for label, a, b in given.get(parts, [(labels[parts], 0, 1)])
            ]
    recordings = [
        r._replace(place=r.place + f", recording {number}" * (len(runs) > 1))
        for runs in found.values()
        for number, r in enumerate(runs, start=1)
    ]
    classes = tuple(dict.fromkeys([*empty, *(r.label for r in recordings)]))
    return Collection(str(file), recordings, classes, channels or (), notes=(*reading.notes,))


def _text_of(files: apps.Files, place: str, reading: ReadOptions) -> Text:
    if len(files) > 1:
        reading.notes["Of Sensor Logger's files, the acceleration is learned from."] = None
        return apps.sensor_logger_text(files, place)
    [(name, give)] = files.items()
    if name.lower().endswith(".json"):
        return apps.edge_impulse_text(give(), place)
    return read_text(give(), place, reading.target)


def in_order(readings: Array, names: Parts, wanted: Parts, place: str) -> Array:
    """The wanted channels, found by name where both sides have names."""
    if not names or not wanted or names == wanted:
        return readings
    if missing := [name for name in wanted if name not in names]:
        raise GlassnetError(f"{place} has no column {listed(missing)}. It has: {listed(names)}.")
    return readings[:, [names.index(name) for name in wanted]]


def _mended(found: dict[Parts, list[Recording]]) -> dict[Parts, list[Recording]]:
    """Where recordings are all of one length, two pieces of that length had a stray blank line."""
    lengths = np.array([len(r.readings) for runs in found.values() for r in runs], np.intp)
    ordered = np.sort(lengths)
    usual = ordered[ordered.cumsum().searchsorted(ordered.sum() / 2)] if lengths.size else 0
    leeway = 1 + usual / 25
    if lengths[np.abs(lengths - usual) <= leeway].sum() < 0.7 * lengths.sum():
        return found
    mended: dict[Parts, list[Recording]] = {parts: [] for parts in found}
    for parts, runs in found.items():
        kept = mended[parts]
        for r in runs:
            if kept and abs(len(kept[-1].readings) + len(r.readings) - usual) <= leeway:
                r = r._replace(readings=np.vstack([kept.pop().readings, r.readings]))
            kept.append(r)
    return mended


def _recordings(text: Text, place: str, reading: ReadOptions) -> tuple[Parts, list[Recording]]:
    """Clocks and counters are no channels. An accelerometer's axes come first, as x, y and z."""
    width = text.runs[0].shape[1] - bool(text.labels)
    names = text.names[:width]
    if names:
        clocks = [i for i, name in enumerate(names) if CLOCK.match(name)]
        others = [i for i, n in enumerate(names) if _NO_CHANNEL.match(n) or n in reading.ignore]
    else:
        is_rising = all((np.diff(run[:, 0]) > 0).all() for run in text.runs)
        clocks, others = [0] if width % 3 == 1 < width and is_rising else [], []
    kept = [i for i in range(width) if i not in clocks + others]
    aside = dict.fromkeys(quoted(names[i]) if names else "the first column" for i in clocks)
    if aside and not place.lower().endswith(".json"):  # Edge Impulse's clock is no column.
        reading.notes[f"Not learned from, being taken for a clock: {listed([*aside])}."] = None
    if aside := dict.fromkeys(quoted(names[i]) for i in others):
        reading.notes[f"Not learned from: {listed([*aside])}."] = None
    clock = names[clocks[0]] if names and clocks else ""
    axes = {m[1]: i for i in reversed(kept) if names and (m := _AXIS.fullmatch(names[i]))}
    if len(axes) == len(AXES):
        rest = [i for i in kept if i not in axes.values()]
        kept, names = [axes[axis] for axis in AXES] + rest, (*AXES, *(names[i] for i in rest))
    else:
        names = tuple(names[i] for i in kept) if names else ()
    recordings = []
    for run, label in _labelled(text):
        x = run[:, kept]
        if clocks:
            parts = rates.timed(x, run[:, clocks[0]], clock, reading.rate)
            recordings += [Recording(each, label, place, rate, tick) for each, rate, tick in parts]
        else:
            recordings.append(Recording(x, label, place))
    return names, recordings


def _labelled(text: Text) -> Iterator[tuple[Array, str]]:
    """In a log, each stretch of one label is a take. Readings with no label are left out."""
    spellings: dict[str, str] = {}
    labels = [spellings.setdefault(label.casefold(), label) for label in text.labels]
    codes = np.unique(labels, return_inverse=True)[1]
    for run in text.runs:
        if not labels:
            yield run, ""
            continue
        cuts = np.flatnonzero(np.diff(codes[run[:, -1].astype(np.intp)])) + 1
        if len(cuts) > max(20, len(run) / 5):
            raise GlassnetError("The label changes every few rows, so this is a table, not a log.")
        yield from ((x, label) for x in np.split(run, cuts) if (label := labels[int(x[0, -1])]))
