import json

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from glassnet.data.columns import CategoryColumn
from glassnet.errors import GlassnetError
from glassnet.export.formats import export
from glassnet.nn import Conv, Dense, Flatten, MaxPool
from tests.export.models import (
    AWKWARD_NAMES,
    CASES,
    THREE_CLASSES,
    assert_same_answers,
    expected,
    picture_case,
    residual_case,
    table_case,
)

TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64, "tensor(string)": object}


def open_session(content):
    onnx.checker.check_model(content, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(content, options)


def run(session, raw):
    feed = {}
    for wanted in session.get_inputs():
        if isinstance(raw, dict):
            columns = [raw[wanted.name]] if wanted.name in raw else list(raw.values())
            feed[wanted.name] = np.array(columns, TYPES[wanted.type]).T
        else:
            feed[wanted.name] = raw.astype(np.float32)
    return session.run(None, feed)


@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_onnxruntime_agrees_with_glassnet(case, int8):
    model, raw = CASES[case]()
    outputs = run(open_session(export(model, "onnx", int8=int8)), raw)
    np.testing.assert_allclose(outputs[0], expected(model, raw, int8), rtol=0, atol=1e-4)
    if not int8 and len(outputs) > 1:
        assert outputs[1].tolist() == model.predict(raw).tolist()


@pytest.mark.parametrize("int8", [False, True])
def test_random_shortcuts_agree(int8):
    for model, raw in map(residual_case, range(30)):
        probabilities, _ = run(open_session(export(model, "onnx", int8=int8)), raw)
        assert_same_answers(probabilities, model, raw, int8)


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@settings(max_examples=25)
@given(pairs(1, 4), pairs(1, 3), pairs(0, 3) | st.just("same"), pairs(1, 3), pairs(1, 3))
def test_any_window_agrees(kernel, stride, padding, dilation, pool):
    layers = [Conv(2, kernel, "tanh", stride, padding, dilation), MaxPool(pool)]
    try:
        model, raw = picture_case((11, 12, 3), [*layers, Flatten(), Dense(3, "softmax")])
    except GlassnetError:
        assume(False)
    probabilities, _ = run(open_session(export(model, "onnx")), raw)
    np.testing.assert_allclose(probabilities, model.predict_proba(raw), atol=1e-5)


def test_a_digit_model_takes_any_number_of_float_pictures():
    model, raw = CASES["dense digits"]()
    session = open_session(export(model, "onnx"))
    [pixels] = session.get_inputs()
    assert (pixels.name, pixels.type, pixels.shape) == ("pixels", "tensor(float)", ["batch", 9, 8])
    assert [output.name for output in session.get_outputs()] == ["probabilities", "prediction"]
    assert run(session, raw[:1])[0].shape == (1, 10)


def test_names_are_carried_as_text():
    model, raw = CASES["awkward table"]()
    session = open_session(export(model, "onnx"))
    metadata = session.get_modelmeta().custom_metadata_map
    assert json.loads(metadata["classes"]) == list(AWKWARD_NAMES)
    assert json.loads(metadata["columns"]) == [i.name for i in session.get_inputs()] == list(raw)


def test_a_category_is_known_in_the_spellings_that_glassnet_knows():
    categories = ("7", "-2", "Café", "Straße", "O'Neil-Smith", "St. Ives", "U.S.")
    column = CategoryColumn(name="c", categories=categories)
    model, _ = table_case((column,), [Dense(3, "softmax")], THREE_CLASSES)
    cells = ["007", "7.0", "70", "\u22122", "2", "CAFE\u0301", "cafe", "STRASSE", "straße", "u.s"]
    raw = {"c": [*cells, "o\u2019neil\u2013smith", "st.\u00a0ives.", "stx ives", *categories]}
    probabilities, _ = run(open_session(export(model, "onnx")), raw)
    np.testing.assert_allclose(probabilities, model.predict_proba(raw), atol=1e-6)


def test_sigmoid_outputs_that_are_all_tiny_keep_their_shares():
    model, raw = CASES["no hidden layer"]()
    model.network.biases[-1] -= 30
    probabilities, _ = run(open_session(export(model, "onnx")), raw)
    np.testing.assert_allclose(probabilities, model.predict_proba(raw), atol=1e-4)


def test_without_strings_classes_and_categories_go_by_position():
    model, raw = CASES["awkward table"]()
    content = export(model, "onnx", strings=False)
    proto = onnx.load_from_string(content)
    types = [
        value.type.tensor_type.elem_type for value in (*proto.graph.input, *proto.graph.output)
    ]
    assert onnx.TensorProto.STRING not in [*types, *(t.data_type for t in proto.graph.initializer)]
    assert proto.opset_import[0].version == 13

    session, coded = open_session(content), dict(raw)
    for name, known in json.loads(
        session.get_modelmeta().custom_metadata_map["categories"]
    ).items():
        coded[name] = np.arange(len(raw[name])) % (len(known) + 1) - 1
        raw[name] = [[*known, ""][position] for position in coded[name]]
    probabilities, best = run(session, coded)
    np.testing.assert_allclose(probabilities, model.predict_proba(raw), atol=1e-4)
    assert [AWKWARD_NAMES[i] for i in best] == model.predict(raw).tolist()
