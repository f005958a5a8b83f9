"""Recordings in C: their features, and a watcher that names each movement once."""

import numpy as np

from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.kinds.recordings import features, watching
from glassnet.kinds.recordings.collection import RATE
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.recordings.units import RANGE

_PLAIN_VALUE = "return readings[t * {NAME}_CHANNELS + i] / {NAME}_FLOAT({name}_sizes[i]);"
_VALUE_WITH_GRAVITY = """\
const float *reading = readings + t * {NAME}_CHANNELS;
if (i < 3) return {name}_clipped(reading[i]);
if (i < {NAME}_CHANNELS) return reading[i] / {NAME}_FLOAT({name}_sizes[i]);
float x = {name}_clipped(reading[0]), y = {name}_clipped(reading[1]);
float z = {name}_clipped(reading[2]);
return sqrtf(x * x + y * y + z * z);  // the strength, which follows the channels"""
_CLIPPED = """\
static inline float {name}_clipped(float g) {{
    return g > {range}f ? {range}f : g < -{range}f ? -{range}f : g;
}}"""

_TOTALS = """\
    float movement = 0.0f, pull = 0.0f;
    for (size_t i = 0; i < 3; i++) {{
        movement += (sizes[i] - {spread_floor}f) * (sizes[i] - {spread_floor}f);
        pull += averages[i] * averages[i];
    }}
    *f++ = logf(sqrtf(movement) + {spread_floor}f);
    *f = sqrtf(pull);
"""


def c_input(encoder: RecordingEncoder, outputs: int, name: str, store: Store) -> End:
    macro, channels = name.upper(), len(encoder.channels)
    words = {
        "name": name,
        "NAME": macro,
        "range": RANGE,
        "short_lag": encoder.lags[0],
        "long_lag": encoder.lags[1],
        "series": channels + encoder.has_gravity,
        "pairs": len(features.pairs_of(channels)),
        "partner": "i + 1" if channels % 3 else "i - i % 3 + (i + 1) % 3",
        "spread_floor": features.SPREAD_FLOOR,
        "jitter_floor": features.JITTER_FLOOR,
    }
    sizes = np.array(encoder.sizes, np.float32)
    scaling = np.array([encoder.centres, encoder.scales], np.float32).T
    value = _VALUE_WITH_GRAVITY if encoder.has_gravity else _PLAIN_VALUE
    figure = f"{macro}_FLOAT({name}_scaling[i][{{}}])".format
    scaled = f"((features[i] - {figure(0)}) / {figure(1)})"
    units = ", with accelerations in g" if encoder.has_gravity else ""
    return End(
        sizes={"CHANNELS": channels, "READINGS": encoder.length, "FEATURES": len(scaling)},
        parameters={"readings": "const float *readings", "count": "size_t count"},
        definitions=[
            "// What each channel is divided by, and then each feature's centre and scale.\n"
            + c.array(f"{name}_sizes", sizes, f"{macro}_FLASH"),
            c.array(f"{name}_scaling", scaling, f"{macro}_FLASH"),
            *([_CLIPPED.format(**words)] if encoder.has_gravity else []),
            c.function(
                "Channel i of reading t.",
                f"float {name}_value(const float *readings, size_t t, size_t i)",
                [value.format(**words)],
            ),
            c.template(
                __file__,
                "features.h",
                **words,
                totals=_TOTALS.format(**words) * encoder.has_gravity,
            ),
        ],
        functions=[_watcher(name, encoder, outputs)] if encoder.is_sensed else [],
        statements=[
            f"float features[{macro}_FEATURES];",
            f"{name}_features(readings, count, features);",
            c.loop("i", f"{macro}_FEATURES", [f"x[i] = {store(scaled)};"]),
        ],
        example=[
            f"// Each reading is {', '.join(map(c.string, encoder.channels))}{units}.",
            *([f"// To watch a live sensor, see {name}_watch."] * encoder.is_sensed),
            f"static float readings[{macro}_READINGS * {macro}_CHANNELS];",
            f"size_t count = {macro}_READINGS;  // or about that many",
        ],
        flash_bytes=sizes.nbytes + scaling.nbytes,
    )


def _watcher(name: str, encoder: RecordingEncoder, classes: int) -> str:
    rules = np.array(watching.rules_of(encoder, classes), np.float32)
    return c.template(
        __file__,
        "watcher.h",
        name=name,
        rules=c.array(f"{name}_rules", rules, f"{name.upper()}_FLASH"),
        rate=RATE,
        hop=watching.HOP,
        calm=watching.CALM,
        moving=watching.MOVING / 1000,
        sure=watching.SURE,
    )
