"""ONNX files from other tools, and from glassnet, against onnxruntime."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from onnx import helper, numpy_helper

import glassnet
from glassnet import GlassnetError
from glassnet.export.formats import export
from glassnet.files import InMemoryFile
from glassnet.nn.activations import softmax
from tests.export.models import CASES, expected, residual_case

FILES = Path(__file__).parent / "files"
RNG = np.random.default_rng(0)


def run(content, rows):
    """The last output, an example at a time, since some graphs have a batch of one."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(content, options)
    [wanted] = session.get_inputs()
    results = [
        session.run(None, {wanted.name: row[None].astype(np.float32)})[-1][0] for row in rows
    ]
    return np.array([[*row.values()] if isinstance(row, dict) else row for row in results])


def imported(content, **options):
    return glassnet.import_model(InMemoryFile("net.onnx", content), **options)


@pytest.mark.parametrize("path", sorted(FILES.glob("*.onnx")), ids=lambda path: path.stem)
def test_other_tools_exports_give_the_same_answers(path):
    model, content = glassnet.import_model(path), path.read_bytes()
    if model.encoder.takes_pixels:
        raw = RNG.integers(0, 256, (9, *model.encoder.shape))
        x = raw if path.stem in ("keras-conv", "keras-resnet") else raw / 255  # those divide
        x = x.transpose(0, 3, 1, 2) if "torch" in path.stem else x
    else:
        raw = RNG.normal(3, 2, (9, *model.encoder.shape))
        x = raw.reshape(9, 6, 5) if path.stem == "keras-flat" else raw
    theirs = run(content, x)
    if path.stem.startswith(("torch-dense", "torch-mnist", "keras-flat")):
        theirs = softmax(theirs)
    ours = model.predict(raw)[:, None] if model.decoder.quantities else model.predict_proba(raw)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)
    assert glassnet.load(InMemoryFile("m", model.to_bytes())).network.layers == model.network.layers


def test_class_names_and_the_drawing_pad_come_along():
    for name, classes in (("classes", ("ash", "elm", "oak")), ("binary", (3, 7))):
        assert glassnet.import_model(FILES / f"sklearn-{name}.onnx").decoder.names == classes
    assert glassnet.import_model(FILES / "torch-mnist.onnx").encoder.is_drawable


def test_normalised_pixels_meet_a_padded_convolution():
    mean, std, path = (
        np.array([0.4, 0.5, 0.6]),
        np.array([0.2, 0.3, 0.4]),
        FILES / "torch-conv.onnx",
    )
    raw = RNG.integers(0, 256, (5, 9, 10, 3))
    theirs = run(path.read_bytes(), ((raw / 255 - mean) / std).transpose(0, 3, 1, 2))
    ours = glassnet.import_model(path, mean=mean, std="0.2,0.3,0.4").predict_proba(raw)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("to", ["onnx", "json"])
@pytest.mark.parametrize("case", CASES)
def test_glassnets_own_exports_come_back(case, to):
    model, raw = CASES[case]()
    again = imported(export(model, to))
    assert (again.encoder, again.decoder) == (model.encoder, model.decoder)
    np.testing.assert_allclose(expected(again, raw, False), expected(model, raw, False), atol=1e-5)


@pytest.mark.parametrize("to", ["onnx", "json"])
def test_random_shortcuts_come_back_as_they_were(to):
    for model, raw in map(residual_case, range(60)):
        again = imported(export(model, to))
        np.testing.assert_allclose(again.predict_proba(raw), model.predict_proba(raw), atol=1e-5)
        assert again.network.name == model.network.name


def test_json_whose_layers_are_wired_otherwise_is_refused():
    content = export(CASES["dense shortcuts"]()[0], "json").replace(b"[2,0]", b"[1,0]")
    with pytest.raises(GlassnetError, match="layer 3 does not take the output of the one before"):
        imported(content)


def graph_of(shape, *steps, outputs=("last",), opset=20):
    """A step is an operator, its attributes, and operands: arrays, names, or None for the last."""
    nodes, constants, last = [], [], "x"
    for number, (operator, attributes, *operands) in enumerate(steps):
        names = []
        for operand in operands or [None]:
            if not isinstance(operand, str | None):
                array = np.asarray(operand)
                array = array.astype(np.float32) if array.dtype.kind == "f" else array
                constants.append(numpy_helper.from_array(array, operand := f"c{len(constants)}"))
            names.append(operand or last)
        last = "last" if number == len(steps) - 1 else f"v{number}"
        nodes.append(helper.make_node(operator, names, [last], **attributes))
    ends = [helper.make_tensor_value_info(name, 1, None) for name in outputs]
    graph = helper.make_graph(
        nodes, "g", [helper.make_tensor_value_info("x", 1, shape)], ends, constants
    )
    return helper.make_model_gen_version(
        graph, opset_imports=[helper.make_opsetid("", opset)]
    ).SerializeToString()


def dense(inputs, neurons):
    return (
        "Gemm",
        {},
        None,
        RNG.normal(size=(inputs, neurons)) / inputs**0.5,
        RNG.normal(size=neurons),
    )


def by_channel(operator, values):
    return (operator, {}, None, np.reshape(values, (2, 1, 1)))


PICTURE_STEPS = [
    *((name, {}) for name in ("Relu", "Tanh", "Sigmoid", "LeakyRelu", "Neg")),
    ("Gelu", {"approximate": "tanh"}),
    ("Max", {}, None, 0.0),
    ("Sub", {}, 0.5, None),
    ("MaxPool", {"kernel_shape": [1, 2], "strides": [1, 2]}),
    ("AveragePool", {"kernel_shape": [1, 2], "strides": [1, 2]}),
    by_channel("Mul", [2.0, -0.5]),
    by_channel("Add", [1.0, -0.3]),
    ("BatchNormalization", {}, None, *RNG.uniform(0.5, 2, (4, 2))),
    *(
        ("Conv", settings, None, RNG.normal(0, 0.3, (2, 2, 3, 2)), RNG.normal(size=2))
        for settings in (
            {"pads": [1, 1, 1, 1], "dilations": [1, 2]},
            {"pads": [2, 0, 0, 1]},
            {"auto_pad": "SAME_UPPER", "strides": [2, 1]},
            {"auto_pad": "SAME_LOWER"},
        )
    ),
]


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PICTURE_STEPS), max_size=5), st.booleans())
def test_any_row_of_operators_is_imported_right_or_refused(steps, is_turned):
    steps = [("Conv", {}, None, np.linspace(-1, 1, 6).reshape(2, 3, 1, 1)), *steps]
    steps += [("Transpose", {"perm": [0, 3, 1, 2]})] * is_turned + [("Flatten", {})]
    raw = RNG.integers(0, 256, (2, 4, 32, 3))
    x, shape = raw.transpose(0, 3, 1, 2) / 255, ["n", 3, 4, 32]
    size = run(graph_of(shape, *steps), x).shape[1]
    content = graph_of(shape, *steps, dense(size, 3), ("Softmax", {}))
    try:
        model = imported(content)
    except GlassnetError as error:  # two activations in a row make a third
        assume("is none of glassnet's" not in str(error))
        raise
    np.testing.assert_allclose(model.predict_proba(raw), run(content, x), atol=1e-5)


SAME_SIZE_STEPS = [
    step
    for step in PICTURE_STEPS
    if "Pool" not in step[0] and (step[0] != "Conv" or step[1] == {"auto_pad": "SAME_LOWER"})
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(SAME_SIZE_STEPS), max_size=6),
    st.lists(
        st.tuples(st.integers(0, 6), st.sampled_from(SAME_SIZE_STEPS)), min_size=1, max_size=3
    ),
    st.sampled_from([[2, 3], [-1], [2]]),
)
def test_shortcuts_around_any_operators_are_imported_right(steps, shortcuts, axes):
    """Each shortcut goes around some of the steps, and a convolution among them."""
    steps = [("Conv", {}, None, np.linspace(-1, 1, 6).reshape(2, 3, 1, 1)), *steps]
    for before, last in shortcuts:
        start = f"v{max(len(steps) - 1 - before, 0)}"
        steps += [SAME_SIZE_STEPS[-1], last, ("Add", {}, start, None)]
    steps += [("Tanh", {}), ("ReduceMean", {"keepdims": 0}, None, axes), ("Flatten", {})]
    raw = RNG.integers(0, 256, (2, 4, 4, 3))
    content = graph_of(["n", 3, 4, 4], *steps, dense(2 * 4 ** (2 - len(axes)), 3), ("Softmax", {}))
    try:
        model = imported(content)
    except GlassnetError as error:  # two activations in a row make a third
        assume("is none of glassnet's" not in str(error))
        raise
    theirs = run(content, raw.transpose(0, 3, 1, 2) / 255)
    np.testing.assert_allclose(model.predict_proba(raw), theirs, atol=1e-5)


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_shortcut_from_normalised_pixels_carries_them_normalised(is_flat):
    steps = [("Conv", {}, None, RNG.normal(size=(3, 3, 1, 1))), ("Add", {}, None, "x")]
    if is_flat:
        steps = [("Flatten", {}), dense(12, 12), ("Add", {}, "v0", None)]
    content = graph_of(["n", 3, 2, 2], *steps, ("Flatten", {}), dense(12, 3), ("Softmax", {}))
    raw, mean = RNG.integers(0, 256, (5, 2, 2, 3)), np.array([0.4, 0.5, 0.6])
    theirs = run(content, ((raw / 255 - mean) / 0.3).transpose(0, 3, 1, 2))
    ours = imported(content, mean=mean, std=0.3).predict_proba(raw)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_fixed_batch_and_weights_in_a_file_beside_it(tmp_path):
    steps = ("Reshape", {}, None, [64, -1]), dense(6, 3), ("Softmax", {})
    whole, path = graph_of([64, 2, 3], *steps), tmp_path / "net.onnx"
    proto = onnx.load_from_string(whole)
    onnx.save(proto, path, save_as_external_data=True, location="net.data", size_threshold=0)
    x = RNG.normal(size=(4, 6))
    assert np.array_equal(
        glassnet.import_model(path).predict_proba(x), imported(whole).predict_proba(x)
    )
    (tmp_path / "net.data").unlink()
    with pytest.raises(GlassnetError, match=r"weights are in the file 'net\.data'"):
        glassnet.import_model(path)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([dense(4, 4), ("Elu", {}), dense(4, 2)], "operator Elu"),
        ([dense(4, 4), ("LeakyRelu", {"alpha": 0.2}), dense(4, 2)], "made by LeakyRelu"),
        ([dense(4, 4), ("Clip", {}, None, 0.0, 6.0), dense(4, 2)], "made by Clip"),
        ([dense(4, 4), ("Sigmoid", {}), ("Mul", {}, None, "v0"), dense(4, 2)], "Sigmoid, Mul"),
        ([dense(4, 4), ("Gelu", {}), dense(4, 2)], "exact GELU"),
        ([dense(4, 4), ("Mul", {}, None, "x"), dense(4, 2)], "joins two branches"),
        ([dense(4, 3), ("Gemm", {}, "x", np.eye(4, 3)), ("Add", {}, None, "v0")], "both of its"),
        ([dense(4, 4), ("Relu", {}, "x"), ("Add", {}, None, "v0"), dense(4, 2)], "both of its"),
        ([dense(4, 4), ("Mul", {}, "x", 0.5), ("Add", {}, None, "v0"), dense(4, 2)], "both of its"),
        ([dense(4, 1), ("Add", {}, None, "x"), dense(4, 2)], "do not fit together"),
        ([dense(4, 4), ("ReduceMean", {}, None, [1])], "only over a picture's rows"),
        ([dense(4, 5), dense(4, 2)], "do not fit together"),
        ([("MatMul", {}, None, np.full((4, 2), np.nan))], "NaN"),
    ],
)
def test_a_graph_that_glassnet_cannot_be_is_refused_with_the_cause(steps, message):
    with pytest.raises(GlassnetError, match=message):
        imported(graph_of(["n", 4], *steps))


@settings(max_examples=150)
@given(st.sampled_from(sorted(FILES.iterdir())), st.floats(0, 0.999), st.integers(0, 255))
def test_a_damaged_file_raises_no_other_error(path, place, byte):
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] = byte
    try:
        assert imported(bytes(content)).network.is_finite()
    except GlassnetError as error:
        assert "net.onnx" in str(error)


def small_graph(nodes, shape, outputs, **constants):
    start = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)
    ends = [helper.make_empty_tensor_value_info(name) for name in outputs]
    tensors = [numpy_helper.from_array(np.float32(v), name) for name, v in constants.items()]
    graph = helper.make_graph(nodes, "g", [start], ends, tensors)
    return helper.make_model(graph).SerializeToString()


def test_several_labels_at_once_are_bits_though_they_have_names():
    ml = {"domain": "ai.onnx.ml"}
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["z"]),
        helper.make_node("Sigmoid", ["z"], ["p"]),
        helper.make_node("Binarizer", ["p"], ["label"], threshold=0.5, **ml),
        helper.make_node("ZipMap", ["p"], ["named"], classlabels_int64s=[0, 1, 2], **ml),
    ]
    model = imported(small_graph(nodes, [1, 3], ["label", "named"], w=np.eye(3)))
    assert model.predict([1, -1, 1]).tolist() == [[1, 0, 1]]


def test_oversized_graphs_meet_a_limit():
    names = ["x", *map(str, range(9_000))]
    chain = [helper.make_node("MatMul", [names[i], "w"], [names[i + 1]]) for i in range(9_000)]
    with pytest.raises(GlassnetError, match="limit of 1,000 layers"):
        imported(small_graph(chain, [1, 2], names[-1:], w=np.eye(2)))
    for pads in ([20_000, 20_000, 0, 0], [20_000] * 4):
        conv = helper.make_node("Conv", ["x", "w"], ["y"], pads=pads)
        with pytest.raises(GlassnetError, match="limit"):
            imported(small_graph([conv], [1, 1, 8, 8], ["y"], w=np.ones((4, 1, 3, 3))))
