"""One picture of one digit, as MNIST would have it."""

import numpy as np
from PIL import Image

from glassnet.nn import Array


def prepare_digit(picture: Image.Image) -> Array | None:
    """The digit as (28, 28) bytes, light on dark, or None if the picture is blank."""
    grey = np.asarray(picture.convert("L"), np.float32)
    ink = np.abs(grey - np.median(grey))
    if ink.max() < 20:
        return None
    drawn = Image.fromarray((np.where(ink > ink.max() / 3, 255, 0)).astype(np.uint8))
    drawn = drawn.crop(drawn.getbbox())
    size = [max(1, round(side * 20 / max(drawn.size))) for side in drawn.size]
    frame = Image.new("L", (28, 28))
    frame.paste(drawn.resize((size[0], size[1])), (14 - size[0] // 2, 14 - size[1] // 2))
    return np.array(frame)
