from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw

import glassnet
from glassnet.handwriting import read_page
from glassnet.handwriting.lines import reading_order
from glassnet.tasks.recipes.digits import best_recipe, cnn_recipe
from tests.handwriting.scenes import PAGES, PAPER_KINDS, SINGLES, Scribe
from tests.handwriting.scoring import score_folder, tally, total

MODELS = files("glassnet") / "models"

# Strokes on a grid 100 high, drawn apart from the shapes that the model was trained on.
ONE = [[(30, 0), (28, 100)]]
SEVEN = [[(0, 2), (60, 0), (22, 100)]]
FOUR = [[(18, 0), (0, 62), (66, 60)], [(48, 22), (46, 100)]]
STYLES = {
    "crossed 7": ("7", [*SEVEN, [(15, 54), (66, 52)]]),
    "hooked 1": ("1", [[(0, 42), (36, 0), (34, 100)]]),
    "1 on a foot": ("1", [[(8, 24), (32, 0), (32, 100)], [(6, 100), (58, 100)]]),
    "5 with a loose top": (
        "5",
        [[(10, 4), (6, 45), (40, 42), (58, 65), (42, 97), (2, 94)], [(24, 2), (70, 0)]],
    ),
}


@pytest.fixture(scope="module")
def model():
    return glassnet.load("digits")


def drawn(*figures, pitch=100):
    """Figures in a row, of which the first has its corner at (50, 50)."""
    picture = Image.new("L", (100 + pitch * len(figures), 200), "white")
    for place, strokes in enumerate(figures):
        for stroke in strokes:
            points = [(50 + place * pitch + x, 50 + y) for x, y in stroke]
            ImageDraw.Draw(picture).line(points, "black", 7, "curve")
    return picture


def test_the_shipped_model_is_small_and_accurate(model):
    test = glassnet.mnist().test
    assert (np.array(model.predict(test.inputs), int) == test.targets).mean() >= 0.996
    assert (MODELS / "digits.safetensors").stat().st_size < 1_000_000


@pytest.mark.parametrize(("name", "preset"), [("digits", best_recipe), ("cnn", cnn_recipe)])
def test_the_presets_are_what_made_the_shipped_models(name, preset):
    assert glassnet.load(MODELS / f"{name}.safetensors").recipe == preset()


def test_real_single_digits(model, shared):
    tallies = score_folder(shared / "handwriting/single", lambda f: read_page(f, model).lines)
    assert np.mean([count.is_exact for count in tallies]) >= 0.97


def test_real_pages(model, shared):
    count = total(score_folder(shared / "handwriting/pages", lambda f: read_page(f, model).lines))
    assert count.right >= 0.95 * count.written and count.invented == 0


@pytest.mark.parametrize("kind", SINGLES)
def test_single_digits_of_each_kind(model, kind):
    scribe = Scribe(seed=SINGLES.index(kind))
    digits = [str(digit) for digit in scribe.rng.permutation(10)[:5]]
    assert sum(read_page(scribe.single(kind, d), model).lines == [d] for d in digits) >= 4


@pytest.mark.parametrize("kind", [kind for kind in PAGES if kind != "full"])
def test_pages_of_each_kind(model, kind):
    picture, written = Scribe(seed=PAGES.index(kind)).page(kind)
    lines = read_page(picture, model).lines
    count = tally(lines, written)
    assert len(lines) == len(written) and count.invented == 0
    assert count.written - count.right <= max(1, count.written // (5 if kind == "touching" else 20))


@pytest.mark.parametrize("kind", [*PAPER_KINDS, "notebook", "note"])
def test_blank_paper_has_no_digits(model, kind):
    picture, _ = Scribe(seed=len(kind)).page(kind, (800, 600), blank=True)
    assert read_page(picture, model).lines == []


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 900), (900, 1), (3000, 7), (200, 200)])
def test_flat_colour_and_noise_of_any_shape_have_no_digits(model, size):
    noise = np.random.default_rng(0).normal(200, 10, size[::-1]).clip(0, 255).astype(np.uint8)
    for picture in (Image.new("RGB", size, "black"), Image.fromarray(noise)):
        assert read_page(picture, model).lines == []


@pytest.mark.parametrize("style", STYLES)
def test_the_styles_that_mnist_lacks(model, style):
    digit, strokes = STYLES[style]
    assert read_page(drawn(strokes), model).lines == [digit]


def test_touching_digits_are_parted(model):
    assert read_page(drawn(FOUR, FOUR, pitch=64), model).lines == ["44"]


def test_a_digit_in_three_pieces_is_one(model):
    picture = drawn(FOUR, STYLES["crossed 7"][1], FOUR)
    for row in (82, 118):
        picture.paste(255, (140, row, 230, row + 2))
    assert read_page(picture, model).lines == ["474"]


def test_a_scribble_inside_a_number_is_marked_and_not_dropped(model):
    cross = [[(0, 0), (65, 100)], [(65, 0), (0, 100)]]
    [line] = read_page(drawn(FOUR, cross, SEVEN), model).digits
    assert [digit.is_unsure for digit in line] == [False, True, False]


@pytest.mark.parametrize("scale", [0.4, 1, 5])
@pytest.mark.parametrize("table", ["white", "sienna"])
def test_boxes_are_in_the_pixels_of_the_picture(model, scale, table):
    photo = Image.new("RGB", (600, 450), table)
    photo.paste(drawn(SEVEN, ONE), (200, 100))
    photo = photo.resize((round(600 * scale), round(450 * scale)))
    [[seven, one]] = read_page(photo, model).digits
    assert (seven.text, one.text) == ("7", "1")
    assert np.divide(seven.box, scale) == pytest.approx((250, 147, 313, 251), abs=4)


def test_every_note_on_a_table_is_read(model):
    photo = Image.new("RGB", (900, 600), "sienna")
    photo.paste(drawn(SEVEN, FOUR), (60, 60))
    photo.paste(drawn(FOUR), (560, 330))
    assert read_page(photo, model).lines == ["74", "4"]


def test_a_dark_thing_on_the_page_does_not_hide_the_writing(model):
    photo = Image.new("RGB", (800, 500), "white")
    photo.paste(drawn(SEVEN, FOUR), (60, 60))
    photo.paste((30, 30, 35), (520, 100, 720, 420))
    assert read_page(photo, model).lines == ["74"]


def test_a_fat_white_one_is_no_blank_note(model):
    drawing = Image.new("L", (280, 280))
    drawing.paste(255, (115, 40, 165, 240))
    assert read_page(drawing, model).lines == ["1"]


@pytest.mark.parametrize("slope", [-0.3, 0, 0.3])
def test_slanted_lines_are_followed(slope):
    corners = [(x, y + slope * x) for y in (0, 70, 140) for x in range(0, 400, 40)]
    order = np.random.default_rng(0).permutation(30)
    boxes = np.array([(x, y, x + 25, y + 40) for x, y in corners])[order]
    assert (order[reading_order(boxes)] == np.arange(30).reshape(3, 10)).all()
