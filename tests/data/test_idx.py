import gzip
import hashlib
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from glassnet.data.pictures.idx import MNIST_FOLDER, read_idx
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.digits import idx_dataset

IMAGES, LABELS = np.arange(6 * 4 * 5, dtype=np.uint8).reshape(6, 4, 5), np.uint8([0, 1, 2] * 2)


def idx(array):
    return struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape) + array.tobytes()


def test_the_shipped_files_are_the_originals(shared):
    originals = sorted((shared / "mnist").glob("*.gz"))
    assert len(originals) == 4
    for original in originals:
        ours, theirs = (
            hashlib.sha256(gzip.decompress(path.read_bytes())).digest()
            for path in (MNIST_FOLDER / original.name, original)
        )
        assert ours == theirs


@pytest.mark.parametrize(
    ("pattern", "pack"),
    [
        ("{}-{}-ubyte", bytes),
        ("{}.{}-ubyte", bytes),
        ("{}-{}-ubyte.gz", gzip.compress),
        ("{}-{}-ubyte.gz", bytes),
        ("{}.{}-UBYTE.GZ", gzip.compress),
        ("{0}-{1}-ubyte/{0}.{1}-ubyte", bytes),
    ],
)
def test_a_folder_as_people_have_it(tmp_path, pattern, pack):
    for split in ("train", "t10k"):
        for part, kind, array in (("images", "idx3", IMAGES), ("labels", "idx1", LABELS)):
            path = tmp_path / pattern.format(f"{split}-{part}", kind)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(pack(idx(array)))
    dataset = idx_dataset(tmp_path)
    np.testing.assert_array_equal(dataset.train.inputs[..., 0], IMAGES)
    np.testing.assert_array_equal(dataset.test.targets, LABELS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (idx(IMAGES)[:-1], "truncated"),
        (gzip.compress(idx(IMAGES))[:-20], "truncated"),
        (gzip.compress(idx(IMAGES))[:-8] + bytes(8), "damaged gzip"),
        (b"", "truncated"),
        (idx(IMAGES) + b"x", "more than"),
        (idx(IMAGES[:5]), "5 images but .* 6 labels"),
        (idx(np.zeros(99, np.uint8)), "swapped"),
        (b"\n<!DOCTYPE html><html>Not found</html>", "HTML"),
        (struct.pack(">4B3I", 0, 0, 8, 3, 2**31, 2**31, 2**31), "limits"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(content)
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(LABELS))
    with pytest.raises(GlassnetError, match=f"train-images.*{cause}"):
        idx_dataset(tmp_path)


@given(arrays.arrays(np.uint8, arrays.array_shapes(min_dims=3, max_dims=3)), st.data())
def test_a_zipped_file_is_read_exactly_or_refused(tmp_path_factory, array, data):
    path = tmp_path_factory.getbasetemp() / "random-idx3"
    content = bytearray(gzip.compress(idx(array), mtime=0))
    path.write_bytes(content)
    np.testing.assert_array_equal(read_idx(path, 3), array)

    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[: data.draw(st.none() | st.integers(0, len(content)))])
    try:
        np.testing.assert_array_equal(read_idx(path, 3), array)
    except GlassnetError as error:
        assert path.name in str(error)
