import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw
from scipy import ndimage

import glassnet
from glassnet.imaging.morphology import closing, dilate
from glassnet.ink.digit import prepare_digit
from glassnet.ink.note import find_note

ODD = st.sampled_from([1, 3, 5, 9])


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12)), st.tuples(ODD, ODD))
def test_the_filters_agree_with_scipy(values, window):
    assert (dilate(values, window) == ndimage.maximum_filter(values, window, mode="nearest")).all()
    closed = ndimage.grey_closing(np.pad(values, 9, "edge"), window)[9:-9, 9:-9]
    assert (closing(values, window) == closed).all()


@pytest.mark.parametrize("pen", [1, 8, 35])
@pytest.mark.parametrize(
    ("paper", "ink"), [("white", "black"), ("black", "white"), ("pink", "red")]
)
def test_any_pen_ends_as_mnist_would_have_it(pen, paper, ink):
    picture = Image.new("RGB", (600, 400), paper)
    ImageDraw.Draw(picture).line([(60, 60), (200, 60), (110, 280)], ink, pen)
    digit = prepare_digit(np.asarray(picture))
    assert digit.shape == (28, 28) and digit.dtype == np.uint8 and digit.max() == 255
    assert digit.any(axis=1).sum() == 20
    assert ndimage.center_of_mass(digit) == pytest.approx((14, 14), abs=0.6)
    assert 50 < digit.sum() / 255 < 120


def test_mnist_itself_comes_back_much_the_same():
    likenesses = [
        np.corrcoef(prepare_digit(255 - digit).ravel(), digit.ravel())[0, 1]
        for digit in glassnet.mnist().train.inputs[:30, ..., 0]
    ]
    assert np.median(likenesses) > 0.9


def test_a_blank_picture_has_no_digit():
    assert prepare_digit(np.full((50, 50), 200, np.uint8)) is None


def test_a_note_is_found_with_the_part_that_is_in_shadow():
    photo = Image.new("RGB", (800, 600), (110, 70, 40))
    photo.paste((240, 240, 230), (200, 150, 600, 450))
    photo.paste((130, 130, 125), (450, 150, 600, 450))
    assert find_note(np.asarray(photo)).box == pytest.approx((200, 150, 600, 450), abs=12)


@pytest.mark.parametrize("pen", [25, 40])
def test_neither_a_square_nought_nor_its_inside_is_a_note(pen):
    drawing = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(drawing).rectangle((100, 50, 300, 350), outline=0, width=pen)
    assert find_note(np.asarray(drawing)) is None


def test_the_shadow_of_the_phone_is_no_note():
    photo = Image.new("RGB", (800, 600), (230, 220, 200))
    photo.paste((110, 120, 140), (300, 250, 500, 600))
    assert find_note(np.asarray(photo)) is None
