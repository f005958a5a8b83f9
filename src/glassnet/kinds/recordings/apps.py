"""Recordings as Edge Impulse and the Sensor Logger app save them."""

import csv
import json
from collections.abc import Callable

import numpy as np

from glassnet.data.folders import Parts
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.recordings.collection import AXES
from glassnet.kinds.recordings.texts import Text, read_text

Files = dict[str, Callable[[], File]]  # by their names

_CLOCK = "seconds_elapsed"


def is_edge_impulse(file: File) -> bool:
    with file.open("rb") as stream:
        head = stream.read(10_000)
    return b'"payload"' in head and (b'"protected"' in head or b'"interval_ms"' in head)


def edge_impulse_text(file: File, place: str) -> Text:
    """From its data acquisition format. The readings get a clock, as those in a CSV file have."""
    try:
        payload = json.loads(file.read_bytes())["payload"]
        names = [str(sensor["name"]).lower() for sensor in payload["sensors"]]
        values = np.array(payload["values"], np.float64).reshape(len(payload["values"]), len(names))
        readings = np.column_stack([np.arange(len(values)) * float(payload["interval_ms"]), values])
        if not (np.abs(readings) < 1e19).all():
            raise ValueError
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise GlassnetError(
            f"{place} is damaged, or is not one of Edge Impulse's samples, with a payload of"
            " interval_ms, sensors and values."
        ) from None
    return Text(("ms", *names), [readings] if len(readings) else [], [])


def is_sensor_logger(files: Files) -> bool:
    """The app saves a recording as a folder or a zip, with a file for each sensor."""
    return "Metadata.csv" in files and bool(
        {"Accelerometer.csv", "TotalAcceleration.csv"} & {*files}
    )


def sensor_logger_text(files: Files, place: str) -> Text:
    """The acceleration with gravity in it, if that was logged, with the signs that Android has."""
    is_total = "TotalAcceleration.csv" in files
    wanted = ["TotalAcceleration.csv"] if is_total else ["Accelerometer.csv", "Gravity.csv"]
    logs = [_columns(files[n](), f"{place}/{n}") for n in wanted if n in files]
    times = logs[0][0]
    total = sum(np.array([np.interp(times, t, x) for x in axes]) for t, *axes in logs)
    lines = files["Metadata.csv"]().read_bytes()[:10_000].decode(errors="replace").splitlines()
    about = next(csv.DictReader(line.lower() for line in lines), {})
    is_mirrored = about.get("platform") == "ios" and about.get("standardisation") != "true"
    return Text((_CLOCK, *AXES), [np.vstack([times, total * (-1 if is_mirrored else 1)]).T], [])


def _columns(file: File, place: str) -> np.ndarray:
    names, runs, _ = read_text(file, place)
    wanted: Parts = (_CLOCK, *AXES)
    if not {*wanted} <= {*names}:
        raise GlassnetError(f"{place} has no readings of {', '.join(wanted)}.")
    return np.concatenate(runs).T[[names.index(name) for name in wanted]]
