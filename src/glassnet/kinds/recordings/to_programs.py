"""A recording in Python, MakeCode and JavaScript."""

from string import Template

import numpy as np

from glassnet.errors import GlassnetError, UnsupportedError
from glassnet.export.c_text import identifier
from glassnet.export.programs.assembly import Input, portable, settings
from glassnet.export.programs.makecode import label
from glassnet.export.programs.typescript import translate
from glassnet.kinds.recordings import features, watching
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.recordings.units import RANGE
from glassnet.model import Model
from glassnet.notes import Option
from glassnet.wording import listed


def program_input(model: Model) -> Input:
    encoder = model.encoder
    assert isinstance(encoder, RecordingEncoder)
    if encoder.frame:
        problem = "This model takes the spectrum of a vibration, which only C works out. Use "
        raise UnsupportedError(problem, Option("to", "c"), ".")
    count, rules = len(encoder.channels), watching.rules_of(encoder, model.decoder.size)
    centres = model.familiar.centres.array if model.familiar else np.zeros(0)
    values: dict[str, object] = {
        "STEP": encoder.step,
        "IS_WINDOWED": encoder.is_windowed,
        "USUAL": encoder.readings,
        "LENGTH": encoder.length,
        "SHORTEST": encoder.shortest,
        "SIZES": list(encoder.sizes),
        "HAS_GRAVITY": encoder.has_gravity,
        "RANGE": round(1000 * RANGE),
        "LAGS": list(encoder.lags),
        "PARTNERS: list[int]": [j for _, j in features.pairs_of(count)],
        "SPREAD_FLOOR": features.SPREAD_FLOOR,
        "JITTER_FLOOR": features.JITTER_FLOOR,
        "SCALING": np.column_stack([encoder.centres, encoder.scales]).astype(np.float32),
        "CENTRES": centres.astype(np.float32),
        "CENTRE_COUNT": len(centres),
        "REACH": model.familiar.reach if model.familiar else 0,
    }
    source = settings(values) + portable(__file__, "features", "familiar")
    if _watches(model):
        names = ("HOP", "MOVING", "CALM", "SURE", "LEEWAY")
        values = {name: getattr(watching, name) for name in names}
        values |= {"RULES": np.array(rules, np.float32), "HAS_POSES": any(r.resting for r in rules)}
        source += "\n\n" + settings(values) + portable(__file__, "watcher")
    still = [0, 0, -1, *[0] * count] if encoder.has_gravity else [0] * count
    rate = f", {encoder.rate:g} to a second" if encoder.rate else ""
    takes = f"a list of readings{rate}, each a list of {count} numbers"
    return Input(source, takes, f"example = [{still[:count]}] * {encoder.readings}\n")


def _watches(model: Model) -> bool:
    assert isinstance(model.encoder, RecordingEncoder)
    return model.encoder.is_sensed and model.decoder.kind == "class"


def makecode_input(model: Model) -> Input:
    assert isinstance(model.encoder, RecordingEncoder)
    inputs = program_input(model)
    if not _watches(model):
        raise GlassnetError(
            f"This model takes recordings of {listed(model.encoder.channels)}. MakeCode's block"
            " names gestures from an accelerometer's x, y and z. Train on those, or use ",
            Option("to", "python"),
            ".",
        )
    names = model.decoder.output_names()
    rules = watching.rules_of(model.encoder, len(names))
    # A class that stands for doing nothing is never named, so the menu leaves it out.
    places = [i for i, rule in enumerate(rules) if rule.moving or rule.resting == 2] or [0]
    words = [identifier(name).title().replace("_", "") for name in names]
    words = [word + f"_{i}" * (words.count(word) > 1) for i, word in enumerate(words)]
    choices = (f"    //% block={label(names[i])}\n    {words[i]} = {i}," for i in places)
    blocks = Template(portable(__file__, "sensing.ts"))
    filled = blocks.safe_substitute(choices="\n".join(choices), first=words[places[0]])
    return inputs._replace(blocks=filled)


def javascript(model: Model) -> str:
    code = translate(program_input(model).source, has_types=False)
    if _watches(model):
        code = code.replace("function watch(", "export function watch(")
    return Template(portable(__file__, "host.js")).substitute(code=code)
