from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

from glassnet.explain.figures import style, weights
from glassnet.explain.figures.pictures import Pictures
from glassnet.explain.findings import examine
from glassnet.explain.report import pages, write_report
from glassnet.model.history import Epoch
from glassnet.nn import ANY_WIDTH, Conv, Dense, Examples, Flatten, Network
from tests.export.models import CASES

HISTORY = (Epoch(loss=1, seconds=1, test_score=0.5), Epoch(loss=0.5, seconds=1, test_score=0.6))
COMMON = "layers learning-curves"
FIGURES = {
    "dense digits": "wiring weights edges confusion-matrix hardest evidence",
    "no hidden layer": "weights confusion-matrix hardest evidence",
    "odd conv": "filters feature-maps preferred-inputs confusion-matrix hardest evidence",
    "switches": "wiring weights confusion-matrix",
    "numbers to number": "wiring weights predictions",
    "awkward table": "wiring weights confusion-matrix",
}


def findings_for(case):
    model, raw = CASES[case]()
    examples = Examples(model.encoder.encode(raw), model.decoder.encode(model.predict(raw)))
    return examine(replace(model, history=HISTORY), examples)


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", FIGURES)
def test_each_kind_of_model_gets_its_figures(case, tmp_path):
    *figures, index = write_report(findings_for(case), tmp_path, "<script>x</script>")
    assert {path.stem for path in figures} == set(f"{COMMON} {FIGURES[case]}".split())
    for path in figures:
        with Image.open(path) as picture:
            assert picture.width == 1500 and len(set(picture.convert("L").tobytes())) > 20
    tags = Tags(index.read_text(encoding="utf-8")).found
    assert [a["src"] for tag, a in tags if tag == "img"] == [path.name for path in figures]
    assert "script" not in dict(tags)


def test_names_are_never_set_as_mathematics():
    with style.drawing():
        texts = [
            t for page in pages(findings_for("awkward table")) for t in page.figure.findobj(Text)
        ]
    named = [text for text in texts if "$x^$" in text.get_text()]
    assert len(named) >= 3 and not any(text.get_parse_math() for text in named)


def tiles_of(page):
    [pictures] = page.figure.findobj(Pictures)
    return pictures.boxes


def colours_in(page, tile, shape):
    """As they are really drawn, at the middle of each of the tile's pixels."""
    x, y, width, height = tiles_of(page)[tile]
    drawn, rows, columns = np.array(page.figure.picture()), *(np.indices(shape) + 0.5)
    places = np.stack([x + width * columns / shape[1], y + height * rows / shape[0]], axis=-1)
    across, up = page.figure.axes[0].transData.transform(places.reshape(-1, 2)).astype(int).T
    return drawn[-1 - up, across, :3].reshape(*shape, 3).astype(int)


def test_positive_weights_are_blue_and_negative_ones_red():
    network = Network.random((2, 2, 1), [Flatten(), Dense(1, "sigmoid")])
    network.weights[1][:, 0] = [3, -2, 0, 0]
    with style.drawing():
        [page] = weights.picture_weight_pages(network)
    (positive, negative), (zero, _) = colours_in(page, 0, (2, 2))
    assert (positive.argmax(), negative.argmax(), zero.min()) == (2, 0, 255)


def test_a_coloured_picture_keeps_its_colours():
    picture = np.random.default_rng(0).random((1, 3, 4, 3))
    with style.drawing():
        page = style.tiles_page("", "", "", {"": style.Tiles(picture, 8, style.GREY)})
    np.testing.assert_allclose(colours_in(page, 0, (3, 4)), picture[0] * 255, atol=1)


def test_every_neuron_of_a_wide_layer_is_drawn():
    network = Network.random((3, 3, 1), [Flatten(), Dense(260), Dense(2, "softmax")])
    with style.drawing():
        drawn = {p.name: len(tiles_of(p)) for p in weights.picture_weight_pages(network)}
    assert drawn == {"weights": 256, "weights-2": 4}


def test_filters_over_strips_show_every_channel():
    network = Network.random((1, ANY_WIDTH, 7), [Conv(4, (1, 5), padding="same")])
    with style.drawing():
        red, _, blue = colours_in(weights.filters_page(network), 2, (7, 5)).T
    np.testing.assert_array_equal(np.sign(blue - red), np.sign(network.weights[0][0, ..., 2]))


def test_a_report_replaces_an_earlier_one_but_nothing_else(tmp_path):
    for name in ("index.html", "weights.png"):
        (tmp_path / name).write_bytes(b"mine")
    findings = examine(CASES["switches"]()[0])
    first = write_report(findings, tmp_path, "model")
    assert write_report(findings, tmp_path, "model") == first
    assert len(list(tmp_path.iterdir())) == len(first) + 2
    assert (
        (tmp_path / "index.html").read_bytes() == (tmp_path / "weights.png").read_bytes() == b"mine"
    )
