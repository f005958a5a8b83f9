"""Recordings as text: a CSV for each class, or a subfolder of CSVs for each, perhaps in a zip."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

import numpy as np

from glassnet.data.folders import Listing, Parts, list_files
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings.collection import AXES, RATE, SHORTEST, Collection, Recording
from glassnet.kinds.recordings.createai import MAX_BYTES
from glassnet.kinds.recordings.units import shows_gravity
from glassnet.nn import Array
from glassnet.wording import listed, quoted

SUFFIXES = (".csv", ".tsv", ".txt")
_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
_NOT_DATA = re.compile(r"(readme|licen[cs]e|notice|manifest)\b|~\$", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_TIME = re.compile(r"(t|ts|ms|millis|micros|secs?)\b|.*(time|seconds|elapsed)")
_NO_CHANNEL = re.compile(r"(index|sample|row|id|label|class|gesture|unnamed.*|#|)$")
_AXIS = re.compile(r"(?:a|acc\w*?|gf)?[\W_]*([xyz])(?:[\W_].*)?")


def holds_recordings(listing: Listing) -> bool:
    """Whether most of the files in a folder or a zip are text, and there are several."""
    return len(_texts_in(listing)) > max(1, len(_texts_in(listing, ("",))) / 2)


def _texts_in(listing: Listing, suffixes: Parts = SUFFIXES) -> dict[Parts, Callable[[], File]]:
    return {
        parts: give
        for parts, give in listing.items()
        if give and parts[-1].lower().endswith(suffixes) and not any(map(_NOT_DATA.match, parts))
    }


def read_texts(file: File) -> Collection:
    """From a folder, a zip or one file."""
    files: dict[Parts, Callable[[], File]] = {(file.name,): lambda: file}
    if file.is_dir() or suffix_of(file) == ".zip":
        files = _texts_in(list_files(file))
    if not files:
        raise GlassnetError(f"{file} has no CSV files of recordings in it.")
    found, channels, size = {}, None, 0
    notes: set[str] = set()
    for parts in files:
        content = files[parts]().read_bytes()
        if (size := size + len(content)) > MAX_BYTES:
            raise GlassnetError(f"{file} is past the limit of {MAX_BYTES:,} bytes.")
        place = "/".join(parts)
        names, runs = _read_text(content, place)
        if runs:
            names, runs = _channels_of(names, runs, notes)
            channels = channels or names
            runs = [in_order(run, names, channels, place) for run in runs]
        found[parts] = runs
    found = _mended(found)
    labels = _labels({parts: len(runs) for parts, runs in found.items()})
    recordings = [
        Recording(run, labels[parts], "/".join(parts) + f", recording {number}" * (len(runs) > 1))
        for parts, runs in found.items()
        for number, run in enumerate(runs, start=1)
    ]
    classes = tuple(dict.fromkeys(labels.values()))
    return Collection(str(file), recordings, classes, channels or (), notes=tuple(sorted(notes)))


def in_order(readings: Array, names: Parts, wanted: Parts, place: str) -> Array:
    """The wanted channels, found by name where both sides have names."""
    if not names or not wanted:
        return readings
    if missing := [name for name in wanted if name not in names]:
        raise GlassnetError(f"{place} has no column {listed(missing)}. It has: {listed(names)}.")
    return readings[:, [names.index(name) for name in wanted]]


def _labels(counts: dict[Parts, int]) -> dict[Parts, str]:
    """A file's class is its folder, or else its own name: wave.csv, or wave-1.csv, wave-2.csv."""
    paths = [[p for p in parts[:-1] if p.lower() not in _SPLITS] for parts in counts]
    while all(paths) and len({path[0] for path in paths}) == 1:  # a folder around them all
        paths = [path[1:] for path in paths]
    stems = [PurePosixPath(parts[-1]).stem for parts in counts]
    if max(counts.values()) == 1:
        stems = [re.sub(r"(?<=[^\W\d_])[\W\d_]+$", "", stem) for stem in stems]
    labels = (path[0] if path else stem for path, stem in zip(paths, stems, strict=True))
    return dict(zip(counts, labels, strict=True))


def _read_text(content: bytes, place: str) -> tuple[Parts, list[Array]]:
    """The header, and each run of readings. A blank line or the header again ends a run."""
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = (
        unicodedata.normalize("NFKC", content.decode(encoding, "replace"))
        .replace("\r\r\n", "\n")
        .splitlines()
    )
    rows = list(_rows(lines, place))
    numeric = [[i for i, cell in enumerate(row) if _NUMBER.fullmatch(cell)] for row in rows[:200]]
    columns = max(numeric, key=len, default=[])
    if not columns:
        return (), []
    # A row with only some of its numbers is a damaged reading, unless it is a short remark.
    start = next(n for n, row in enumerate(rows) if numeric[n] and len(row) > columns[-1])
    header = _header(rows[:start], columns)
    if not header and rows[start] == [str(number) for number in range(len(rows[start]))]:
        start += 1  # the header that pandas writes for columns with no names
    width = max(len(rows[numeric.index(columns)]), len(header))
    runs: list[list[list[float]]] = [[]]
    for number, row in enumerate(rows[start:], start=start + 1):
        if not row or row == header or row[0].startswith("#"):
            runs.append([])
            continue
        try:
            reading = [float(row[i].replace(",", ".")) for i in columns]
            if len(row) > width or not sum(map(abs, reading)) < 1e19:
                raise ValueError
        except (ValueError, IndexError):
            raise GlassnetError(
                f"{place}, line {number}: {quoted(lines[number - 1])} is not a reading of"
                f" {len(columns)} numbers. Correct it, or delete it."
            ) from None
        runs[-1].append(reading)
    runs = [run for run in runs if run]
    if max(map(len, runs), default=SHORTEST) < SHORTEST:  # The blank lines are only spacing.
        runs = [[reading for run in runs for reading in run]]
    names = tuple(" ".join(header[i].lower().split()) for i in columns) if header else ()
    return names, [np.array(run) for run in runs]


def _header(rows: list[list[str]], columns: list[int]) -> list[str]:
    """The nearest row above the readings that tells the columns apart, as one of units does not."""
    wide = [row for row in reversed(rows) if len(row) > columns[-1]]
    return next((row for row in wide if len({row[i] for i in columns}) == len(columns)), [])


def _mended(found: dict[Parts, list[Array]]) -> dict[Parts, list[Array]]:
    """Where recordings are all of one length, two pieces of that length had a stray blank line."""
    lengths = np.array([len(run) for runs in found.values() for run in runs], np.intp)
    usual = np.median(lengths.repeat(lengths)) if lengths.size else 0
    leeway = 1 + usual / 25
    if lengths[np.abs(lengths - usual) <= leeway].sum() < 0.7 * lengths.sum():
        return found
    mended: dict[Parts, list[Array]] = {parts: [] for parts in found}
    for parts, runs in found.items():
        kept = mended[parts]
        for run in runs:
            is_rest = kept and abs(len(kept[-1]) + len(run) - usual) <= leeway
            kept.append(np.vstack([kept.pop(), run]) if is_rest else run)
    return mended


def _rows(lines: list[str], place: str) -> Iterator[list[str]]:
    """The cells of each line, without the empty ones at its end."""
    sample = [line for line in lines[:200] if re.search(r"\d", line)]
    in_most = (s for s in "\t;|," if sum(s in line for line in sample) > len(sample) / 2)
    separator = next(in_most, " ")
    # A micro:bit's print(accelerometer.get_values()) puts brackets around a reading.
    bare = (re.sub(r"^[(\[](.*)[)\]]$", r"\1", line.strip(" ")) for line in lines)
    try:
        for row in csv.reader(bare, delimiter=separator, skipinitialspace=True, strict=True):
            cells = [cell.strip().replace("\N{MINUS SIGN}", "-") for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            yield cells
    except csv.Error as error:
        raise GlassnetError(f"{place} is not a CSV file of readings: {error}.") from error


def _channels_of(names: Parts, runs: list[Array], notes: set[str]) -> tuple[Parts, list[Array]]:
    """Clocks and counters are no channels. An accelerometer's axes come first, as x, y and z."""
    width = runs[0].shape[1]
    if names:
        clocks = [i for i, name in enumerate(names) if _TIME.match(name)]
        others = [i for i, name in enumerate(names) if _NO_CHANNEL.match(name)]
    else:
        is_rising = all((np.diff(run[:, 0]) > 0).all() for run in runs)
        clocks, others = [], [0] if width % 3 == 1 < width and is_rising else []
    kept = [i for i in range(width) if i not in clocks + others]
    if aside := [quoted(names[i]) if names else "the first column" for i in clocks + others]:
        notes.add(f"Not learned from, being a clock, a count or a label: {listed(aside)}.")
    axes = {m[1]: i for i in reversed(kept) if names and (m := _AXIS.fullmatch(names[i]))}
    if len(axes) == len(AXES):
        rest = [i for i in kept if i not in axes.values()]
        kept, names = [axes[axis] for axis in AXES] + rest, (*AXES, *(names[i] for i in rest))
    else:
        names = tuple(names[i] for i in kept) if names else ()
    readings = [run[:, kept] for run in runs]
    if clocks and names[:3] == AXES and shows_gravity(readings):
        pairs = zip(readings, runs, strict=True)
        readings = [_at_board_rate(x, run[:, clocks[0]], notes) for x, run in pairs]
    return names, readings


def _at_board_rate(readings: Array, times: Array, notes: set[str]) -> Array:
    """Of seconds and their thousandths, only one unit gives 2 to 2,000 readings a second."""
    if (np.diff(times) < 0).any() or times[-1] == times[0] or np.median(np.diff(times)) == 0:
        return readings
    step = (times[-1] - times[0]) / (len(times) - 1)
    seconds = (times - times[0]) / 1000.0 ** np.ceil(np.log10(2 * step) / 3)
    if abs((len(times) - 1) / seconds[-1] / RATE - 1) < 0.1 or len(set(np.diff(times)) - {1}) == 0:
        return readings  # It is near enough, or the "clock" only counts the rows.
    notes.add(f"The recordings were resampled to {RATE} readings a second, as on a micro:bit.")
    wanted = np.arange(0, seconds[-1], 1 / RATE)
    return np.column_stack([np.interp(wanted, seconds, channel) for channel in readings.T])
