"""Things that users bring to the lab."""

import base64
import io
import math
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

BIKES = Path(__file__).resolve().parents[2] / "examples" / "bikes.csv"
NEW_BIKES = BIKES.with_name("new-bikes.csv")

# Strokes, on a pad that runs from 0 to 1.
SEVEN = [(0.28, 0.22), (0.72, 0.22), (0.45, 0.82)]
ONE = [(0.53, 0.15), (0.47, 0.85)]
RING = [(0.5 + 0.22 * math.sin(t), 0.5 + 0.32 * math.cos(t)) for t in np.linspace(0, 6.3, 13)]


def picture_of(stroke, side=112, ink=255, paper=0):
    picture = Image.new("L", (side, side), paper)
    points = [(x * side, y * side) for x, y in stroke]
    ImageDraw.Draw(picture).line(points, ink, side // 14, "curve")
    return picture


def drawing_of(stroke, dots=()):
    """What the pad would send."""
    picture = picture_of(stroke)
    for x, y in dots:
        ImageDraw.Draw(picture).circle((112 * x, 112 * y), 4, 255)
    return {"side": 112, "ink": base64.b64encode(picture.tobytes()).decode()}


def photo_of(stroke, side=200):
    file = io.BytesIO()
    picture_of(stroke, side, ink=40, paper=220).save(file, "JPEG")
    return file.getvalue()


def zip_of(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def shapes_zip():
    shapes = {"rings": RING, "sticks": ONE}
    return zip_of(
        {
            f"shapes/{name}/{number}.jpg": photo_of(np.add(stroke, 0.01 * number), side=16)
            for name, stroke in shapes.items()
            for number in range(6)
        }
    )


def as_upload(name, content):
    """What Playwright's `set_input_files` takes."""
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}
