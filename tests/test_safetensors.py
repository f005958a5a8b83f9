"""glassnet's reader and writer of the safetensors layout, against the library."""

import io
import json

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from glassnet import GlassnetError
from glassnet.model.safetensors import pack_tensors, unpack_tensors

TYPES = st.sampled_from(["?", "u1", "i1", "i2", "u4", "i8", "f2", "f4", "f8"])
TENSORS = st.dictionaries(
    st.text(max_size=4), arrays.arrays(TYPES, arrays.array_shapes(min_dims=0, min_side=0))
)
METADATA = st.dictionaries(st.text(max_size=4), st.text(), min_size=1, max_size=3)


def facts(tensors):
    return {name: (t.dtype, t.shape, t.tobytes()) for name, t in tensors.items()}


def file_of(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return io.BytesIO(len(text).to_bytes(8, "little") + text + data)


def tensor(dtype="F32", shape=(1,), offsets=(0, 4)):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


@given(TENSORS, METADATA)
def test_each_reads_what_the_other_writes(tensors, metadata):
    ours = pack_tensors(tensors, metadata)
    assert facts(safetensors.numpy.load(ours)) == facts(tensors)
    for content in (ours, safetensors.numpy.save(tensors, metadata)):
        read, read_metadata = unpack_tensors(io.BytesIO(content))
        assert (facts(read), read_metadata) == (facts(tensors), metadata)
    assert pack_tensors(dict(reversed(tensors.items())), dict(reversed(metadata.items()))) == ours


def test_any_order_of_bytes_and_axes():
    w = np.arange(6, dtype=">f4").reshape(2, 3).T
    np.testing.assert_array_equal(safetensors.numpy.load(pack_tensors({"w": w}, {}))["w"], w)


def test_bfloat16_becomes_float32():
    tensors, _ = unpack_tensors(file_of({"w": tensor("BF16", [2])}, b"\x80\x3f\x20\xc0"))
    assert tensors["w"].tolist() == [1, -2.5]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (b"[" * 100_000, "header is not"),
        (b"\xff", "header is not"),
        ([], "header is not"),
        ({"__metadata__": {"a": 1}}, "header is not"),
        ({"w": 3}, "does not fit"),
        ({"w": tensor("F8_E4M3")}, "unknown type 'F8_E4M3'"),
        ({"w": tensor(shape=[2])}, "does not fit"),
        ({"w": tensor(shape=[-1, -1])}, "does not fit"),
        ({"w": tensor(shape=[1] * 100)}, "does not fit"),
        ({"w": tensor(), "e": tensor(shape=[0, 2**39, 2**39], offsets=[4, 4])}, "does not fit"),
        ({"w": tensor(), "v": tensor()}, "overlap"),
        ({"w": tensor(shape=[10**10], offsets=[0, 4 * 10**10])}, "promises 40,000,000,"),
        ({}, "promises 10$"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_damage_is_refused(header, cause):
    with pytest.raises(GlassnetError, match=cause):
        unpack_tensors(file_of(header, bytes(4)))


def test_a_file_cut_anywhere_is_refused():
    content = pack_tensors({"w": np.ones(3)}, {"a": "b"})
    for length in range(len(content)):
        with pytest.raises(GlassnetError):
            unpack_tensors(io.BytesIO(content[:length]))
