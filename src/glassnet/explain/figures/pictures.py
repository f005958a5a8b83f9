"""Many small pictures on one pair of axes. An `imshow` for each takes ten times as long."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import Colormap
from PIL import Image

from glassnet.nn import Array

Box = tuple[float, float, float, float]  # left, top, width and height, where y runs downwards


class Pictures(Artist):
    """Grey ones run from `lowest` to 1 through `colours`. Coloured ones run from 0 to 1."""

    def __init__(
        self, pictures: Array, boxes: Sequence[Box], colours: Colormap, lowest: float = 0
    ) -> None:
        super().__init__()
        if pictures.ndim == 3:
            self._pixels = colours((pictures - lowest) / (1 - lowest), bytes=True)
        else:
            opaque = np.pad(pictures.clip(0, 1), [(0, 0)] * 3 + [(0, 1)], constant_values=1)
            self._pixels = np.rint(255 * opaque).astype(np.uint8)
        self.boxes = boxes
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        context, zoom = renderer.new_gc(), renderer.get_image_magnification()
        for pixels, (x, y, width, height) in zip(self._pixels, self.boxes, strict=True):
            corners = self.get_transform().transform([(x, y + height), (x + width, y)])
            start, end = np.rint(corners * zoom).astype(int)
            size = np.maximum(end - start, 1).tolist()
            # A renderer takes the bottom row first.
            scaled = Image.fromarray(pixels[::-1]).resize(size, Image.Resampling.NEAREST)
            renderer.draw_image(context, *(start / zoom), np.array(scaled))
        context.restore()
