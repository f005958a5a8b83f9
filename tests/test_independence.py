"""No example's answer depends on the others in its batch or file."""

import functools

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassnet
from glassnet.export.formats import export
from glassnet.files import InMemoryFile
from glassnet.tasks.options import DataOptions
from glassnet.tasks.predictions import predict_files
from tests.data.tables.samples import dataset_of, text_of
from tests.recordings import made_up

RNG = np.random.default_rng(0)
CELLS = {
    "km": ["120.500", "12,5", "95.500", "", "-999"],
    "share": ["50", "80%", "7%", "12,5%"],
    "length": ["9:10", "1:09:58", "0:04:00", "48:24"],
    "sold": ["01/02/2024", "25/12/2024", "2024-03-01"],
    "place": ["EU", "NA", "AS", "eu", "Mars"],
}
ROWS = {name: RNG.choice(cells, 40).tolist() for name, cells in CELLS.items()}
batches = st.lists(st.integers(0, 35), min_size=2, max_size=6)


@functools.cache
def case(kind):
    """A model, and unlike examples for it."""
    if kind == "table":
        model = glassnet.train(dataset_of(ROWS | {"y": np.arange(40) % 3}), epochs=3)
        return model, [
            dict(zip(ROWS, row, strict=True)) for row in zip(*ROWS.values(), strict=True)
        ]
    if kind == "pictures":
        x = glassnet.mnist().test.inputs[:6, ..., 0].astype(np.float32)
        return glassnet.load("tiny"), np.vstack([x, x / 255, x / 254, 255 - x, x > 99, 1 - x / 255])
    classes = made_up()
    x, y = [take for each in classes.values() for take in each], np.repeat([*classes], 4)
    model = glassnet.train(glassnet.from_arrays(np.stack([take[:49] for take in x]), y), epochs=3)
    return model, [take * unit for unit in (1, 9.81, 1000, 3.5) for take in x[:9]]  # 3.5 is unclear


def assert_alone_is_the_same(answer, examples, batch):
    together = answer([examples[i] for i in batch])
    alone = np.concatenate([answer([examples[i]]) for i in batch])
    np.testing.assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("kind", ["table", "pictures", "recordings"])
@settings(max_examples=20)
@given(batches)
def test_in_python(kind, batch):
    model, examples = case(kind)
    assert_alone_is_the_same(model.predict_proba, examples, batch)


@pytest.mark.parametrize("kind", ["table", "pictures"])
@settings(max_examples=8)
@given(batches)
def test_in_the_files_that_predict_reads(kind, batch):
    model, examples = case(kind)

    def answer(some):
        rows = [x.values() if kind == "table" else (x * 1.0).ravel().round(4) for x in some]
        header = [*ROWS] if kind == "table" else [f"pixel{i}" for i in range(784)]
        file = InMemoryFile("new.tsv", text_of([header, *rows], "\t").encode())
        answers = predict_files(model, [file], DataOptions()).answers
        return [each["confidence"] for each in answers]

    assert_alone_is_the_same(answer, examples, batch)


@pytest.mark.parametrize("int8", [False, True])
def test_in_onnx_which_is_the_only_export_that_takes_batches(int8):
    model, examples = case("pictures")
    session = onnxruntime.InferenceSession(export(model, "onnx", int8=int8))
    [wanted] = session.get_inputs()

    def answer(some):
        x = np.float32(some).reshape(-1, *wanted.shape[1:])
        return session.run(None, {wanted.name: x})[-1]

    assert_alone_is_the_same(answer, examples, range(0, 36, 3))
