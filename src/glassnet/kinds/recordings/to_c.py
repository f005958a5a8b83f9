"""Recordings in C: their features, and a watcher that names each movement once."""

import numpy as np

from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.export.c_signals import scaling_code, spectrum_code
from glassnet.kinds.recordings import features, watching
from glassnet.kinds.recordings.collection import RATE
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.recordings.units import RANGE

_PLAIN_VALUE = "return readings[t * {NAME}_CHANNELS + i] / {NAME}_FLOAT({name}_sizes[i]);"
_READING = "const float *reading = readings + t * {NAME}_CHANNELS;"
_SLOWED_READING = """\
// The network sees 50 readings a second, so this one may lie between two that were given.
uint32_t at = (uint32_t)t * {hundredths};
const float *before = readings + at / 100 * {NAME}_CHANNELS;
const float *after = at % 100 ? before + {NAME}_CHANNELS : before;
float reading[{NAME}_CHANNELS], part = (float)(at % 100) / 100.0f;
for (size_t k = 0; k < {NAME}_CHANNELS; k++) {{
    reading[k] = before[k] + (after[k] - before[k]) * part;
}}"""
_VALUE_WITH_GRAVITY = """\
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
    *f++ = sqrtf(pull);
"""
_SPECTRUM = """\
    for (size_t i = 0; i < {NAME}_CHANNELS; i++, f += {bands}) {{
        float work[2 * {frame}], frames = 0.0f;
        for (size_t b = 0; b < {bands}; b++) f[b] = 0.0f;
        for (size_t start = 0; start + {frame} <= count; start += {frame} / 2, frames++) {{
            for (size_t t = 0; t < {frame}; t++) work[t] = {name}_value(readings, start + t, i);
            {name}_add_powers(work, f);
        }}
        for (size_t b = 0; b < {bands}; b++) f[b] = log10f(f[b] / fmaxf(frames, 1.0f) + {floor}f);
    }}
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
        "hundredths": round(100 * encoder.step),
    }
    totals, spectrum, tables = _TOTALS.format(**words) * encoder.has_gravity, "", 0
    if (frame := encoder.frame) and encoder.rate:
        bands = features.bands_for(frame, encoder.rate)
        spectrum, tables = spectrum_code(name, bands, frame, encoder.rate)
        totals += _SPECTRUM.format(
            **words, bands=bands.size, frame=frame, floor=features.POWER_FLOOR
        )
    count = "count"
    if encoder.step != 1:
        count = f"(size_t)((uint32_t)(count - 1) * 100 / {words['hundredths']} + 1)"
    rate = encoder.rate or (RATE if encoder.has_gravity else None)
    sizes = np.array(encoder.sizes, np.float32)
    scaling, scale = scaling_code(encoder, name, store)
    reading = _READING if encoder.step == 1 else _SLOWED_READING
    value = f"{reading}\n{_VALUE_WITH_GRAVITY}" if encoder.has_gravity else _PLAIN_VALUE
    units = ", with accelerations in g" if encoder.has_gravity else ""
    return End(
        sizes={"CHANNELS": channels, "READINGS": encoder.readings, "FEATURES": encoder.shape[0]}
        | ({"RATE": int(rate) if rate % 1 == 0 else rate} if rate else {}),
        parameters={"readings": "const float *readings", "count": "size_t count"},
        definitions=[
            "// What each channel is divided by.\n"
            + c.array(f"{name}_sizes", sizes, f"{macro}_FLASH"),
            scaling,
            *([_CLIPPED.format(**words)] if encoder.has_gravity else []),
            c.function(
                "Channel i of reading t.",
                f"float {name}_value(const float *readings, size_t t, size_t i)",
                [value.format(**words)],
            ),
            *filter(None, [spectrum]),
            c.template(__file__, "features.h", **words, totals=totals),
        ],
        functions=[_watcher(name, encoder, outputs)] if encoder.is_sensed else [],
        statements=[
            f"float features[{macro}_FEATURES];",
            f"{name}_features(readings, {count}, features);",
            scale,
        ],
        example=[
            f"// Each reading is {', '.join(map(c.string, encoder.channels))}{units}.",
            *([f"// It takes {rate:g} readings a second."] if rate else []),
            *([f"// To watch a live sensor, see {name}_watch."] * encoder.is_sensed),
            f"static float readings[{macro}_READINGS * {macro}_CHANNELS];",
            f"size_t count = {macro}_READINGS;  // or about that many",
        ],
        flash_bytes=sizes.nbytes + 8 * len(encoder.scales) + tables,
    )


def _watcher(name: str, encoder: RecordingEncoder, classes: int) -> str:
    rules = np.array(watching.rules_of(encoder, classes), np.float32)
    return c.template(
        __file__,
        "watcher.h",
        name=name,
        rules=c.array(f"{name}_rules", rules, f"{name.upper()}_FLASH"),
        rate=f"{RATE * encoder.step:g}",
        length=encoder.length,
        hop=round(watching.HOP * encoder.step),
        calm=round(watching.CALM * encoder.step),
        slowness=round(1 / (1 - (7 / 8) ** (1 / encoder.step)), 2),
        moving=watching.MOVING / 1000,
        sure=watching.SURE,
        leeway=watching.LEEWAY,
    )
