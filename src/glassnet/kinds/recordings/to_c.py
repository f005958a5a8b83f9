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

_FEATURES = """\
// The average of channel i times channel j, `lag` readings later. The end joins the start.
static inline float {name}_together(
    const float *readings, size_t count, const float *averages, size_t i, size_t j, size_t lag
) {{
    float total = 0.0f;
    for (size_t t = 0, later = lag % count; t < count; t++) {{
        float first = {name}_value(readings, t, i) - averages[i];
        total += first * ({name}_value(readings, later, j) - averages[j]);
        if (++later == count) later = 0;
    }}
    return total / (float)count;
}}

// The {NAME}_FEATURES numbers that sum up a recording of two readings or more.
static inline void {name}_features(const float *readings, size_t count, float *f) {{
    const size_t lags[2] = {{{lags[0]}, {lags[1]}}};
    float averages[{series}], sizes[{series}];
    for (size_t i = 0; i < {series}; i++) {{
        float last = {name}_value(readings, 0, i), highest = last, lowest = last;
        float total = 0.0f, steps = 0.0f;
        for (size_t t = 0; t < count; t++) {{
            float value = {name}_value(readings, t, i);
            if (value > highest) highest = value;
            if (value < lowest) lowest = value;
            total += value;
            steps += (value - last) * (value - last);
            last = value;
        }}
        averages[i] = total / (float)count;
        float spread = sqrtf({name}_together(readings, count, averages, i, i, 0));
        float jitter = sqrtf(steps / (float)(count - 1)), size = spread + {spread_floor}f;
        sizes[i] = size;
        *f++ = averages[i];
        *f++ = highest;
        *f++ = lowest;
        *f++ = spread;
        *f++ = logf(size);
        *f++ = jitter;
        *f++ = logf(jitter + {jitter_floor}f);
        *f++ = jitter / size;  // pace
        *f++ = (highest - lowest) / size / 4.0f;  // spikiness
        for (size_t k = 0; k < 2; k++) {{  // smoothness and slowness
            *f++ = {name}_together(readings, count, averages, i, i, lags[k]) / size / size;
        }}
    }}
    for (size_t i = 0; i != {pairs}; i++) {{
        size_t j = {partner};
        float size = sizes[i] * sizes[j];
        *f++ = {name}_together(readings, count, averages, i, j, 0) / size;
        for (size_t k = 0; k < 2; k++) {{
            float before = {name}_together(readings, count, averages, i, j, lags[k]);
            *f++ = (before - {name}_together(readings, count, averages, j, i, lags[k])) / size;
        }}
    }}
{totals}}}"""
_TOTALS = """\
    float movement = 0.0f, pull = 0.0f;
    for (size_t i = 0; i < 3; i++) {{
        movement += (sizes[i] - {spread_floor}f) * (sizes[i] - {spread_floor}f);
        pull += averages[i] * averages[i];
    }}
    *f++ = logf(sqrtf(movement) + {spread_floor}f);
    *f = sqrtf(pull);
"""

_WATCHER = """\
// For each class: its least movement, and 2 if coming to rest can be it. Then its pose,
// which a rest or a mere turn must end in: which way gravity points, and the least pull that way.
{rules}

// The spread of the three axes together, in g.
static inline float {name}_movement(const float *readings) {{
    float averages[3] = {{0.0f, 0.0f, 0.0f}}, total = 0.0f;
    for (size_t i = 0; i < 3; i++) {{
        for (size_t t = 0; t < {NAME}_READINGS; t++) averages[i] += readings[3 * t + i];
        averages[i] /= {NAME}_READINGS;
        total += {name}_together(readings, {NAME}_READINGS, averages, i, i, 0);
    }}
    return sqrtf(total);
}}

// Whether the board only went from one tilt to another: straight, or with an even pull.
static inline int {name}_is_turn(const float *readings) {{
    float change = 0.0f, span = 0.0f;
    for (size_t i = 0;; i++) {{
        float first = {name}_value(readings, 0, i), last = first, highest = first, lowest = first;
        for (size_t t = 1; t < {NAME}_READINGS; t++) {{
            last = {name}_value(readings, t, i);
            if (last > highest) highest = last;
            if (last < lowest) lowest = last;
        }}
        float range = highest - lowest;
        if (i == 3) return change > 0.85f * span || (change > 1.0f && change > 4.0f * range);
        change += fabsf(last - first);
        span += range;
    }}
}}

// What {name}_watch remembers. It must start as zeros, as a static or global one does.
typedef struct {{
    float readings[{NAME}_READINGS * 3];  // the oldest first
    float lately[3];  // a running average of each axis
    int count;  // readings so far, which goes back by {hop} at each answer
    int calm, age;  // readings since the last one that moved, and since the movement began
    int named, rival, streak, pose;  // classes count from 1 here, so that 0 is none
}} {name}_watcher;

static inline void {name}_keep({name}_watcher *w, float x, float y, float z) {{
    const float reading[3] = {{{name}_clipped(x), {name}_clipped(y), {name}_clipped(z)}};
    const size_t kept = ({NAME}_READINGS - 1) * 3;
    float change = 0.0f;
    if (w->count == 0) w->calm = {calm};
    for (size_t i = 0; i < kept; i++) w->readings[i] = w->readings[i + 3];
    for (size_t i = 0; i < 3; i++) {{
        if (w->count == 0) w->lately[i] = reading[i];
        w->readings[kept + i] = reading[i];
        change += fabsf(reading[i] - w->lately[i]);
        w->lately[i] += (reading[i] - w->lately[i]) / 8.0f;
    }}
    if (w->age > 0 && w->age < 30000) w->age++;
    if (w->calm < 30000) w->calm++;
    if (change > {moving}f || x * x + y * y + z * z < 0.25f) {{  // Under half a g, it is falling.
        if (w->calm > {calm}) {{
            w->age = 1;
            w->named = 0;
        }}
        w->calm = 0;
    }}
}}

// Call this {rate} times a second, with the accelerometer's reading in g. It gives a gesture's
// output, for {name}_name, once for each movement. At other times, and if unsure, it gives -1.
static inline int {name}_watch({name}_watcher *w, float x, float y, float z) {{
    {name}_keep(w, x, y, z);
    if (++w->count < {NAME}_READINGS) return -1;
    w->count -= {hop};
    // The best moment to ask is when the movement is in the middle of the readings.
    int is_moving = w->age > 0, soonest = {NAME}_READINGS - {hop} / 2;
    if (is_moving ? w->age + w->calm < soonest : w->calm < {NAME}_READINGS) return -1;
    float probabilities[{NAME}_OUTPUTS];
    int best = {name}_predict(w->readings, {NAME}_READINGS, probabilities);
    const float *rule = {name}_rules[best];
    int sure = probabilities[best] >= {sure}f ? best + 1 : 0;
    float pull = 0.0f;
    for (size_t i = 0; i < 3; i++) pull += {NAME}_FLOAT(rule[2 + i]) * w->lately[i];
    int is_posed = pull >= {NAME}_FLOAT(rule[5]);
    if (is_moving) {{
        if (w->calm >= {calm}) w->age = 0;
        w->streak = sure != w->rival ? 1 : w->streak + (w->streak < {NAME}_READINGS);
        w->rival = sure;
        if (!sure || sure == w->named) return -1;
        if ({name}_movement(w->readings) < {NAME}_FLOAT(rule[0])) return -1;
        if (!is_posed && {name}_is_turn(w->readings)) return -1;
        // One movement turns into another only if that keeps up.
        if (w->named && w->streak * {hop} <= {NAME}_READINGS) return -1;
        w->named = sure;
        return best;
    }}
    int resting = (int){NAME}_FLOAT(rule[1]);
    int last = w->pose;  // The pose that it starts in is not announced.
    w->pose = sure && resting && is_posed ? sure : -1;
    return w->pose > 0 && last != 0 && last != sure && resting == 2 ? best : -1;
}}"""


def c_input(encoder: RecordingEncoder, outputs: int, name: str, store: Store) -> End:
    macro, channels = name.upper(), len(encoder.channels)
    words = {
        "name": name,
        "NAME": macro,
        "range": RANGE,
        "lags": encoder.lags,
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
            _FEATURES.format(**words, totals=_TOTALS.format(**words) * encoder.has_gravity),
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
    return _WATCHER.format(
        name=name,
        NAME=name.upper(),
        rules=c.array(f"{name}_rules", rules, f"{name.upper()}_FLASH"),
        rate=RATE,
        hop=watching.HOP,
        calm=watching.CALM,
        moving=watching.MOVING / 1000,
        sure=watching.SURE,
    )
