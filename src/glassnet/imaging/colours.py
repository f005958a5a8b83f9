"""Between grey, colour and transparent pictures of bytes."""

import numpy as np

from glassnet.nn import Array

_LUMA = (19595, 38470, 7471)  # ITU-R 601's shares of red, green and blue, in 65,536ths
_DEEP_WHITES = (1, 255, 1023, 4095, 16383, 65535)  # what white may be, with more than 8 bits
_PALE = 160  # a drawing with nothing darker than this would be lost on white


def grey(picture: Array) -> Array:
    if picture.ndim == 2:
        return picture
    total = np.full(picture.shape[:2], 1 << 15, np.uint32)
    for channel, share in enumerate(_LUMA):
        total += picture[..., channel] * np.uint32(share)
    return (total >> 16).astype(np.uint8)


def coloured(picture: Array) -> Array:
    return picture if picture.ndim == 3 else np.stack([picture] * 3, axis=2)


def without_alpha(pixels: Array) -> Array:
    """A second or fourth channel says how opaque each pixel is."""
    return (
        pixels if pixels.ndim == 2 else pixels[..., :3] if pixels.shape[2] > 2 else pixels[..., 0]
    )


def plain(pixels: Array) -> Array:
    """Decoded pixels as a viewer shows them: opaque bytes, in grey or in three colours."""
    if pixels.dtype != np.uint8:
        return _to_eight_bits(pixels)
    if pixels.ndim == 3 and pixels.shape[2] % 2 == 0 and pixels[..., -1].min() < 255:
        return _on_backdrop(without_alpha(pixels), pixels[..., -1])
    return np.ascontiguousarray(without_alpha(pixels))


def _to_eight_bits(deep: Array) -> Array:
    values = np.nan_to_num(deep.astype(np.float32), copy=False, posinf=0, neginf=0)
    highest = float(values.max())
    values *= 255 / next((white for white in _DEEP_WHITES if highest <= white), highest)
    return values.round(out=values).clip(0, 255, out=values).astype(np.uint8)


def _on_backdrop(picture: Array, alpha: Array) -> Array:
    """White goes behind a transparent picture, or black if it is drawn in white or near it."""
    alpha = alpha if picture.ndim == 2 else alpha[..., None]
    on_black: Array = ((picture * alpha.astype(np.uint16) + 127) // 255).astype(np.uint8)
    on_white: Array = on_black + ~alpha
    darkest = grey(on_white).min()
    return on_black if darkest >= _PALE and grey(on_black).max() > 255 - darkest else on_white
