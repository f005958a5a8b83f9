"""A sound in C and in JavaScript, from its raw samples."""

import json
from pathlib import Path
from typing import Any

from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.export.c_signals import scaling_code, spectrum_code
from glassnet.kinds.sounds import events, features
from glassnet.kinds.sounds.encoder import SoundEncoder
from glassnet.model import Model

_NAMES = ("BANDS", "PARTS", "SHAPES", "QUIET", "DEPTH", "TINY", "REACH", "OWN_TONE", "LONGEST")
_CONSTANTS = {name.lower(): getattr(features, name) for name in (*_NAMES, "FLOOR")}


def javascript(model: Model) -> str:
    assert isinstance(model.encoder, SoundEncoder)
    bands, frame, hop = model.encoder.analysis
    settings = {"frame": frame, "hop": hop, "highest": bands.highest, "knee": bands.knee}
    code = Path(__file__).with_name("inputs.js").read_text("utf-8")
    return code.replace('"SETTINGS"', json.dumps(_CONSTANTS | settings))


def c_input(encoder: SoundEncoder, outputs: int, name: str, store: Store) -> End:
    analysis, macro, most = encoder.analysis, name.upper(), 2 * encoder.frames
    frame, hop = (round(seconds * encoder.rate) for seconds in (analysis.frame, analysis.hop))
    words: dict[str, Any] = _CONSTANTS | {"name": name, "frame": frame, "hop": hop, "most": most}
    listener = c.template(
        __file__,
        "listener.h",
        **words,
        rate=encoder.rate,
        is_steady=int(encoder.is_steady),
        window=encoder.frames,
        pause=round(events.PAUSE / analysis.hop),
        above_room=events.ABOVE_ROOM,
    )
    spectrum, tables = spectrum_code(name, analysis.bands, frame, encoder.rate)
    scaling, scale = scaling_code(encoder, name, store)
    return End(
        sizes={"RATE": encoder.rate, "FEATURES": len(encoder.centres)},
        parameters={"samples": "const int16_t *samples", "count": "size_t count"},
        definitions=[scaling, spectrum, c.template(__file__, "sound.h", **words)],
        members=[f"{name}_sound sound;"],
        functions=[listener],
        statements=[
            f"float features[{macro}_FEATURES];",
            f"if (samples) {name}_hear(&scratch->sound, samples, count);  // or a listener has",
            f"{name}_features(&scratch->sound, features);",
            scale,
        ],
        example=[
            f"// One sound, at {encoder.rate} samples a second. For a stream, see {name}_listen.",
            f"static int16_t samples[{macro}_RATE];",
            f"size_t count = {macro}_RATE;  // or any other number",
        ],
        flash_bytes=8 * len(encoder.centres) + tables,
        ram_bytes=2 * most * features.BANDS + 8 * (frame + most) + 4 * len(encoder.centres),
    )
