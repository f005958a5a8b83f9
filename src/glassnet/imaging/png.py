"""Writing PNG files."""

import struct
import zlib

import numpy as np

from glassnet.nn import Array

_GREY, _COLOUR = 0, 2


def encode(picture: Array) -> bytes:
    """From bytes, in grey or in three colours."""
    height, width = picture.shape[:2]
    header = struct.pack(
        ">II5B", width, height, 8, _GREY if picture.ndim == 2 else _COLOUR, 0, 0, 0
    )
    rows = np.pad(picture.reshape(height, -1), [(0, 0), (1, 0)])  # each starts with 0: no filter
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes()), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
