"""Made-up photos, and the pretrained base."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from glassnet.kinds.photos import mobilenet
from glassnet.kinds.photos.base import Base
from tests.conftest import _missing


@pytest.fixture(scope="session")
def base():
    try:
        return mobilenet.pretrained()
    except mobilenet.NoBaseError:
        _missing("the pretrained base, from the Hugging Face hub")


def shortened(base):
    """Another base, with fewer features."""
    stages = base.stages[0].model_copy(update={"cells": 1}), *base.stages[1:]
    return Base(name="short", side=base.side, mean=base.mean, stages=stages, values=base.values)


def photo(thing, seed, size=(160, 120), shift=0):
    """A ball or a box, somewhere on a blotchy wall. A small `shift` gives the next frame."""
    rng = np.random.default_rng([seed, len(thing)])
    wall = Image.fromarray(rng.integers(40, 200, (*rng.integers(3, 12, 2), 3), np.uint8))
    picture = wall.resize((160, 120), Image.BICUBIC)
    x, y, r = rng.integers(45, 115) + shift, rng.integers(40, 80), rng.integers(22, 38)
    draw = ImageDraw.Draw(picture)
    shape, colour = (draw.ellipse, "red") if thing == "ball" else (draw.rectangle, "yellow")
    shape([x - r, y - r, x + r, y + r], colour, "black", 2)
    return picture.resize(size, Image.BICUBIC)


def jpeg(picture):
    picture.save(file := io.BytesIO(), "jpeg", quality=92)
    return file.getvalue()


def write_photos(folder, seeds, frames=1):
    for thing in ("ball", "box"):
        (folder / thing).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            for shift in range(frames):
                photo(thing, seed, shift=shift).save(folder / thing / f"{seed}-{shift}.png")
    return folder
