"""A picture in Python, MakeCode and Scratch."""

import math
from string import Template

from glassnet.export.programs.assembly import Input, portable, settings
from glassnet.export.programs.scratch import ScratchInput
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.model import Model

_STROKE = """\
example: list[float] = []
for i in range({count}):
    example.append(255 if abs(i // {channels} % {width} - {middle}) < 1 else 0)
"""


def program_input(model: Model) -> Input:
    encoder = model.encoder
    assert isinstance(encoder, PixelsEncoder)
    height, width, channels = encoder.shape
    sizes = {"HEIGHT": height, "WIDTH": width, "CHANNELS": channels}
    source = settings(sizes | {"IS_DRAWN": encoder.is_drawable}) + portable(__file__, "pixels")
    count, middle = height * width * channels, width / 2 - 0.5
    example = _STROKE.format(count=count, channels=channels, width=width, middle=middle)
    return Input(source, f"a list of {count} pixel values from 0 to 255, row by row", example)


def scratch_input(model: Model) -> ScratchInput:
    encoder = model.encoder
    assert isinstance(encoder, PixelsEncoder)
    count, has_pad = math.prod(encoder.shape), encoder.is_drawable and encoder.shape == (28, 28, 1)
    reading, example = (
        Template(portable(__file__, f"{name}.scratch")).substitute(
            count=count, paper=127 if encoder.is_drawable else 255
        )
        for name in ("pixels", "pad" if has_pad else "grey")
    )
    pictures = [portable(__file__, name) for name in ("dot.svg", "pad.svg") if has_pad]
    return ScratchInput(reading, example, f"{count} pixel values from 0 to 255", {}, *pictures)
