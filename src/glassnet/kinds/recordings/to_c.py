"""Recordings in C: their features, and a watcher that names each movement once."""

import numpy as np

from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.export.c_signals import scaling_code, spectrum_code
from glassnet.kinds.recordings import features, watching
from glassnet.kinds.recordings.collection import RATE
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.recordings.units import RANGE


def c_input(encoder: RecordingEncoder, outputs: int, name: str, store: Store) -> End:
    macro, channels = name.upper(), len(encoder.channels)
    bands = features.bands_for(encoder.frame, encoder.rate or 0)
    hundredths = round(100 * encoder.step)
    spectrum, tables = "", 0
    if encoder.frame and encoder.rate:
        spectrum, tables = spectrum_code(name, bands, encoder.frame, encoder.rate)
    code = c.template(
        __file__,
        "features.h",
        name=name,
        has_gravity=encoder.has_gravity,
        range=RANGE,
        is_slowed=encoder.step != 1,
        hundredths=hundredths,
        lags=", ".join(map(str, encoder.lags)),
        series=channels + encoder.has_gravity,
        pairs=len(features.pairs_of(channels)),
        partner="i + 1" if channels % 3 else "i - i % 3 + (i + 1) % 3",
        spread_floor=features.SPREAD_FLOOR,
        jitter_floor=features.JITTER_FLOOR,
        frame=encoder.frame,
        spectrum=spectrum,
        bands=bands.size,
        floor=features.POWER_FLOOR,
    )
    count = f"(size_t)((uint32_t)(count - 1) * 100 / {hundredths} + 1)"
    rate = encoder.rate or (RATE if encoder.has_gravity else None)
    sizes = np.array(encoder.sizes, np.float32)
    divisors = c.array(f"{name}_sizes", sizes, f"{macro}_FLASH")
    scaling, scale = scaling_code(encoder, name, store)
    units = ", with accelerations in g" if encoder.has_gravity else ""
    return End(
        sizes={"CHANNELS": channels, "READINGS": encoder.readings, "FEATURES": encoder.shape[0]}
        | ({"RATE": int(rate) if rate % 1 == 0 else rate} if rate else {}),
        parameters={"readings": "const float *readings", "count": "size_t count"},
        definitions=[f"// What each channel is divided by.\n{divisors}", scaling, code],
        functions=[_watcher(name, encoder, outputs)] if encoder.is_sensed else [],
        statements=[
            f"float features[{macro}_FEATURES];",
            f"{name}_features(readings, {'count' if encoder.step == 1 else count}, features);",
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
