"""Stands in, on the site, for a library that onnx imports and that has no build for browsers.

It adds number types of 16 bits and fewer, none of which glassnet writes. onnx only lists them.
"""

import numpy as np


def __getattr__(name: str) -> np.dtype[np.void]:
    if name.startswith("__"):
        raise AttributeError(name)
    return np.dtype([(name, np.uint8)])
