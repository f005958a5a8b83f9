"""The network of strokes and parts, and the geometry that gives its hints."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

import glassnet
from glassnet.data.pictures.parts import PARTS, find_parts
from glassnet.errors import GlassnetError
from glassnet.explain.findings import examine
from glassnet.explain.parts import firing_strokes, read_parts
from glassnet.explain.textbook import EDGE_LIKE
from glassnet.kinds.pictures import presets
from glassnet.model import shipped


@pytest.fixture(scope="module")
def mnist():
    return glassnet.mnist()


@pytest.fixture(scope="module")
def some(mnist):
    return replace(mnist, train=mnist.train.take(np.arange(6000)))


def test_loops_and_lines_are_those_that_scipy_finds(mnist):
    noise = (np.random.default_rng(0).random((300, 28, 28)) < 0.6) * np.uint8(255)
    noise[:150, :, 3:] = noise[150:, 3:] = 0  # which leaves some with no part
    digits = np.concatenate([mnist.test.inputs[:700, ..., 0], noise])
    ink, found = digits > 100, find_parts(digits)
    holes = ndimage.binary_fill_holes(ink, ndimage.generate_binary_structure(2, 1)[None]) & ~ink
    assert (found["upper loop"] == (holes[:, :14].sum(axis=(1, 2)) >= 3)).all()
    assert (found["lower loop"] == (holes[:, 14:].sum(axis=(1, 2)) >= 3)).all()
    rows = np.arange(-7, 8)
    lines = [rows == -np.rint(lean * rows)[:, None] for lean in np.linspace(-0.3, 0.6, 7)]
    fits = [ndimage.binary_erosion(ink, line[None]).any(axis=(1, 2)) for line in lines]
    assert (found["long line"] == np.any(fits, axis=0)).all()


@pytest.mark.parametrize(
    ("part", "box", "angles"),
    [
        ("upper loop", (9, 3, 19, 13), (0, 360)),
        ("lower loop", (9, 15, 19, 25), (0, 360)),
        ("upper curve open left", (8, 3, 20, 13), (250, 110)),
        ("lower curve open left", (8, 15, 20, 25), (250, 110)),
        ("upper curve open right", (8, 3, 20, 13), (70, 290)),
        ("lower curve open right", (8, 15, 20, 25), (70, 290)),
        ("cup", (8, 4, 20, 16), (0, 180)),
        ("long line", (13, 4, 14, 24), None),
        ("top bar", (6, 6, 22, 7), None),
        ("middle bar", (6, 14, 22, 15), None),
        ("bottom bar", (6, 22, 22, 23), None),
    ],
)
def test_each_part_drawn_alone_is_found_alone(part, box, angles):
    pen = ImageDraw.Draw(picture := Image.new("L", (28, 28)))
    pen.arc(box, *angles, fill=255, width=2) if angles else pen.rectangle(box, fill=255)
    assert [name for name, has in find_parts(np.array(picture)[None]).items() if has] == [part]


def test_the_shipped_model_is_the_presets_and_passes_inspects_tests(mnist):
    model = shipped("parts")
    found = examine(model, mnist.test)
    assert model.recipe == presets.PARTS and model.recipe.parts == PARTS
    assert found.evaluation.score >= 0.97 and (found.edges.fits >= EDGE_LIKE).all()
    assert found.parts.detectors[: found.parts.named].sum() >= 8
    assert not examine(shipped("textbook")).parts.detectors.any()


def test_a_short_run_learns_strokes_and_keeps_its_names(some, tmp_path):
    model = glassnet.train(some, preset="parts", layers="32,6", epochs=4)
    model.save(tmp_path / "parts.safetensors")
    opened = glassnet.load(tmp_path / "parts.safetensors")
    assert opened.neuron_names(opened.network.weighted[1]) == list(PARTS[:6])
    found = examine(opened, some.test)
    assert found.evaluation.score == pytest.approx(model.evaluation.score, abs=1e-3)
    assert found.evaluation.score > 0.6 and (found.edges.fits >= EDGE_LIKE).all()
    assert found.parts.overall[0] > 0.85


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"layers": "64"}, "second hidden layer"),
        ({"layers": "conv4,16,16"}, "first layer that is dense"),
        ({"l1": 0.001}, "strokes"),
    ],
)
def test_what_does_not_suit_strokes_is_refused(some, choices, message):
    with pytest.raises(GlassnetError, match=message):
        glassnet.train(some, preset="parts", **choices)


def test_most_nines_are_explained_by_a_loop_and_a_line(mnist):
    model, nines = shipped("parts"), mnist.test.inputs[mnist.test.targets == 9][:100]
    readings = [read_parts(model, nine) for nine in nines]
    told = [each for each in readings if set(each.pointing) >= {"upper loop", "long line"}]
    assert len(told) > 50
    assert "an upper loop" in told[0].sentence() and "which point to 9." in told[0].sentence()
    assert (
        np.corrcoef(firing_strokes(model.network, nines[0]).ravel(), nines[0].ravel())[0, 1] > 0.5
    )
    assert read_parts(shipped("textbook"), nines[0]) is None
