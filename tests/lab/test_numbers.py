"""The numbers that the pages show are the engine's own."""

import numpy as np
import pytest

import glassnet
from glassnet.model import SHIPPED_MODELS
from tests.lab.asking import pixels
from tests.lab.samples import SEVEN, drawing_of, photo_of


@pytest.fixture(scope="module")
def model():
    return glassnet.load(SHIPPED_MODELS / "textbook.safetensors")


@pytest.fixture(scope="module")
def test_set():
    return glassnet.mnist().test


@pytest.fixture
def digits(lab):
    lab.enter("digits/textbook")
    return lab


def by_hand(model, x, silenced=None):
    """The textbook network's layers in double precision, without the library."""
    a, layers = x.reshape(len(x), -1) / 255, []
    for layer in model.network.weighted:
        z = a @ model.network.weights[layer].astype(float) + model.network.biases[layer]
        a = np.exp(z) / np.exp(z).sum(1, keepdims=True) if layer == 3 else 1 / (1 + np.exp(-z))
        if silenced and silenced[0] == layer:
            a[:, silenced[1]] = 0
        layers.append((z, a))
    return layers


def test_a_drawing_lights_each_layer(digits, model):
    look = digits("looking/try_drawing", drawing=drawing_of(SEVEN))
    layers = by_hand(model, pixels(look["activity"]["picture"]))
    assert look["answer"] == "7"
    for shown, (_, a) in zip(look["activity"]["values"][1:], layers, strict=True):
        assert shown == pytest.approx(a[0], abs=1e-5)


def test_edges_are_the_weights(lab, model):
    columns = lab.enter("digits/textbook")["diagram"]["columns"]
    for column in columns[1:]:
        sources, neurons, shown = zip(*column["edges"]["lines"], strict=True)
        weights = model.network.weights[column["layer"]][sources, neurons]
        assert shown == pytest.approx(weights, rel=0.01)
    assert len(columns[2]["edges"]["lines"]) == 16 * 16
    from_pixels, weights = columns[1]["edges"]["lines"], model.network.weights[1]
    for extreme in (weights.argmin(axis=0), weights.argmax(axis=0)):
        assert {*zip(extreme, range(16), strict=True)} <= {(s, n) for s, n, _ in from_pixels}


@pytest.mark.parametrize("layer", [1, 2, 3])
def test_a_neurons_arithmetic_adds_up(layer, digits, model, test_set):
    sums = digits("looking/sums", neuron=[layer, 7])
    z, a = (values[0, 7] for values in by_hand(model, test_set.inputs[:1])[layer - 1])
    listed = sum(term["input"] * term["weight"] for term in sums["terms"])
    assert listed + sums["rest"] + sums["bias"] == pytest.approx(z, abs=1e-4)
    assert (sums["z"], sums["a"]) == pytest.approx((z, a), abs=1e-4)
    assert np.interp(z, *zip(*sums["curve"], strict=True)) == pytest.approx(a, abs=0.01)


def test_the_digits_that_excite_a_neuron_most(digits, model, test_set):
    portrait = digits("looking/portrait", neuron=[2, 3])
    z = by_hand(model, test_set.inputs)[1][0][:, 3]
    rows = [item["row"] for item in portrait["favourites"]["items"]]
    assert z[rows] == pytest.approx(np.sort(z)[::-1][: len(rows)], abs=1e-4)


def test_switching_off_changes_the_accuracy_but_not_the_download(digits, model, test_set):
    state = digits("looking/switch_off", neurons=[[1, 2]])
    outputs = by_hand(model, test_set.inputs, silenced=(1, 2))[-1][1]
    assert state["score"] == pytest.approx(np.mean(outputs.argmax(1) == test_set.targets), abs=2e-4)
    assert state["score"] < state["scoreAllOn"]
    assert pixels(state["diagram"]["columns"][1]["tiles"])[2].std() > 0
    saved = digits("training/download", format="safetensors")
    assert model.network.weights[1].tobytes() in saved
    assert "no neuron 16" in digits.refusal("looking/switch_off", neurons=[[1, 16]])


def test_the_lessons_gradients_match_finite_differences(digits, model, test_set):
    lesson = digits("looking/lesson", rate=0.01, wanted=2)

    def cost():
        return -np.log(by_hand(model, test_set.inputs[:1])[-1][1][0, 2])

    assert lesson["before"]["cost"] == pytest.approx(cost(), rel=1e-4)
    assert lesson["after"]["cost"] < lesson["before"]["cost"]
    for layer, shown in zip(model.network.weighted, lesson["layers"], strict=True):
        *place, gradient = max(shown["gradient"]["edges"]["lines"], key=lambda line: abs(line[2]))
        weights, costs = model.network.weights[layer], []
        weight = weights[*place]
        for nudge in (0.01, -0.01, 0):
            weights[*place] = weight + nudge
            costs.append(cost())
        assert gradient == pytest.approx((costs[0] - costs[1]) / 0.02, rel=0.01)
        steepest = shown["steepest"]
        assert steepest["input"] * steepest["delta"] == pytest.approx(gradient, rel=0.01)
        assert steepest["updated"] == pytest.approx(steepest["weight"] - 0.01 * gradient, abs=1e-3)


def test_the_confusion_matrix_and_its_examples(digits, model, test_set):
    outputs = by_hand(model, test_set.inputs)[-1][1]
    confused = np.flatnonzero((test_set.targets == 4) & (outputs.argmax(1) == 9))
    cell = digits("looking/mistakes", cell=["4", "9"])
    assert cell["confusion"][4][9] == len(confused)
    assert [item["row"] for item in cell["examples"]["items"]] == confused[:24].tolist()

    hardest = digits("looking/mistakes")["examples"]["items"]
    right = outputs[np.arange(len(outputs)), test_set.targets]
    assert right[[item["row"] for item in hardest]] == pytest.approx(np.sort(right)[:24], abs=1e-6)


def test_evidence_is_mostly_for_the_answer_and_against_a_rival(digits):
    answer, rival = (digits("looking/evidence", **p) for p in ({}, {"output": 6}))
    assert answer["output"] == 7
    assert pixels(answer["picture"]).mean() > 128 > pixels(rival["picture"]).mean()


@pytest.mark.parametrize("name", ["cnn", "digits"])
def test_filters_and_feature_maps(name, digits):
    state = digits.enter(f"digits/{name}")
    network = glassnet.load(SHIPPED_MODELS / f"{name}.safetensors").network
    look = digits("looking/try_picture", file=("seven.jpg", photo_of(SEVEN)))
    assert look["answer"] == "7"
    maps = network.forward(pixels(look["activity"]["picture"]))[0].a[0]
    strongest = maps.max(axis=(0, 1)).argmax()
    pairs = [
        (state["diagram"]["columns"][1]["tiles"], network.weights[0][:, :, 0, strongest]),
        (look["activity"]["maps"][1], maps[..., strongest]),
    ]
    for shown, values in pairs:
        assert np.corrcoef(pixels(shown)[strongest].ravel(), values.ravel())[0, 1] > 0.99

    portrait = digits("looking/portrait", neuron=[0, int(strongest)])
    close_up = pixels(portrait["pictures"][1])
    assert close_up.max() == 255
    assert close_up.shape[1] <= len(network.weights[0]) + 3


def test_the_lesson_keeps_switched_off_neurons_off(digits):
    state = digits("looking/switch_off", neurons=[[3, 7], [1, 2]])
    lesson = digits("looking/lesson", rate=1)
    assert lesson["before"]["answer"] == state["look"]["answer"] != "7"
    assert lesson["before"]["activity"] == state["look"]["activity"]
    assert lesson["after"]["activity"]["values"][1][2] == pytest.approx(0, abs=1e-6)
