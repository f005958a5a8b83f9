"""The safetensors layout: the length of a JSON header in 8 bytes, the header, and the tensors.

The library of that name has no build for a browser, and orders its metadata at random.
"""

import json
import math
from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import quoted

MAX_HEADER_BYTES = 100_000_000  # as in the library
_MAX_AXES = 32
_DTYPES = {
    "BOOL": np.dtype("?"),
    **{f"F{8 * size}": np.dtype(f"<f{size}") for size in (2, 4, 8)},
    **{f"I{8 * size}": np.dtype(f"<i{size}") for size in (1, 2, 4, 8)},
    **{f"U{8 * size}": np.dtype(f"<u{size}") for size in (1, 2, 4, 8)},
    "BF16": np.dtype("V2"),  # the upper half of a float32. NumPy has no such type
}
_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


class _Entry(NamedTuple):
    start: int
    end: int
    name: str
    dtype: str
    shape: list[int]


def pack_tensors(tensors: Mapping[str, Array], metadata: Mapping[str, str]) -> bytes:
    """The same content always gives the same bytes."""
    header: dict[str, Any] = {"__metadata__": dict(sorted(metadata.items()))}
    pieces, start = [], 0
    # With the widest numbers first, each tensor starts at a multiple of its numbers' size.
    for name in sorted(tensors, key=lambda name: (-tensors[name].itemsize, name)):
        tensor = tensors[name].astype(tensors[name].dtype.newbyteorder("<"), copy=False)
        offsets = [start, start := start + tensor.nbytes]
        header[name] = {
            "dtype": _NAMES[tensor.dtype],
            "shape": tensor.shape,
            "data_offsets": offsets,
        }
        pieces.append(tensor.tobytes())
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return b"".join([len(text).to_bytes(8, "little"), text, *pieces])


def unpack_tensors(stream: BinaryIO) -> tuple[dict[str, Array], dict[str, str]]:
    """The tensors and the metadata. No tensor is read unless the header fits the file."""
    size = stream.seek(0, 2)
    stream.seek(0)
    length = int.from_bytes(stream.read(8), "little")
    if length > min(size - 8, MAX_HEADER_BYTES):
        raise GlassnetError("it does not start with a whole safetensors header")
    entries, metadata = _read_header(stream.read(length))
    ends = [0, *(entry.end for entry in entries)]
    if [entry.start for entry in entries] != ends[:-1]:
        raise GlassnetError("its tensors overlap or leave gaps")
    if (wanted := 8 + length + ends[-1]) != size:
        raise GlassnetError(f"it has {size:,} bytes, and its header promises {wanted:,}")
    return {entry.name: _read_tensor(stream, entry) for entry in entries}, metadata


def _read_header(text: bytes) -> tuple[list[_Entry], dict[str, str]]:
    try:
        header = json.loads(text.decode())
        metadata = header.pop("__metadata__", None) or {}
        if not all(isinstance(value, str) for value in metadata.values()):
            raise TypeError
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise GlassnetError("its header is not that of a safetensors file") from None
    return sorted(_entry(name, fields) for name, fields in header.items()), metadata


def _entry(name: str, fields: object) -> _Entry:
    match fields:
        case {"dtype": str(dtype)} if dtype not in _DTYPES:
            raise GlassnetError(f"its tensor {quoted(name)} has the unknown type {quoted(dtype)}")
        case {"dtype": str(dtype), "shape": list(shape), "data_offsets": [start, end]} if (
            len(shape) <= _MAX_AXES
            and all(type(number) is int and 0 <= number < 2**40 for number in (*shape, start, end))
            and end - start == math.prod(shape) * _DTYPES[dtype].itemsize
            and (end > start or math.prod(filter(None, shape)) < 2**27)  # NumPy's limit, if empty
        ):
            return _Entry(start, end, name, dtype, shape)
    raise GlassnetError(f"the shape of its tensor {quoted(name)} does not fit its bytes")


def _read_tensor(stream: BinaryIO, entry: _Entry) -> Array:
    tensor = np.frombuffer(stream.read(entry.end - entry.start), _DTYPES[entry.dtype])
    if entry.dtype == "BF16":
        tensor = (tensor.view("<u2").astype(np.uint32) << 16).view(np.float32)
    return tensor.reshape(entry.shape)
