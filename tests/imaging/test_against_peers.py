import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from scipy.interpolate import CubicSpline
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from glassnet.imaging import colours, filters, png, resizing
from glassnet.imaging.regions import Regions, components, holes
from glassnet.ink.penmanship import spline_weights


def pictures(count, longest=90):
    """Grey and coloured noise of any shape, with a size to bring each to."""
    rng = np.random.default_rng(0)
    for number in range(count):
        shape, size = rng.integers(1, longest, (2, 2)).tolist()
        yield rng.integers(0, 256, shape + [3] * (number % 2), np.uint8), tuple(size)


def masks(count):
    rng = np.random.default_rng(0)
    yield from (np.zeros((3, 4), bool), np.ones((3, 4), bool))
    for _ in range(count):
        yield rng.random(rng.integers(1, 40, 2)) < rng.uniform(0.2, 0.8)


def distance(ours, theirs):
    assert ours.shape == np.shape(theirs)
    return abs(ours.astype(float) - np.asarray(theirs)).max()


@pytest.mark.parametrize("how", ["box", "bilinear", "hamming", "bicubic"])
def test_resizing_equals_pillows(how):
    method = Image.Resampling[how.upper()]
    for picture, size in pictures(60):
        # Bytes are rounded after each direction, and Pillow's versions differ in their order.
        for one_way in ((size[0], picture.shape[1]), (len(picture), size[1])):
            theirs = Image.fromarray(picture).resize(one_way[::-1], method)
            assert distance(resizing.resize(picture, one_way, how), theirs) <= (how == "hamming")
        floats = colours.grey(picture) / np.float32(255)
        theirs = Image.fromarray(floats).resize(size[::-1], method)
        assert distance(resizing.resize(floats, size, how), theirs) < 1e-6


def test_shrinking_is_within_a_level_of_pillows():
    for picture, (down, across) in pictures(40, longest=700):
        image, size = Image.fromarray(picture), (down % 30 + 1, across % 30 + 1)
        assert distance(resizing.shrink(picture, *size), image.reduce(size[::-1])) <= 1
        theirs = image.resize(size[::-1], Image.Resampling.BICUBIC, reducing_gap=3)
        assert distance(resizing.resize_quickly(picture, size), theirs) <= 2


def test_sampling_takes_the_nearest_pixel():
    assert resizing.sample(np.arange(36).reshape(6, 6), (2, 3)).tolist() == [
        [7, 9, 11],
        [25, 27, 29],
    ]


def test_grey_and_png_agree_with_pillow():
    for picture, _ in pictures(10):
        assert distance(colours.grey(picture), Image.fromarray(picture).convert("L")) == 0
        assert distance(picture, Image.open(io.BytesIO(png.encode(picture)))) == 0


@pytest.mark.parametrize("corners", [False, True])
def test_regions_equal_scipys(corners):
    for mask in masks(100):
        labels, count = ndimage.label(mask, np.ones((3, 3)) if corners else None)
        regions = Regions(mask, corners=corners)
        assert regions.count == count and np.array_equal(regions.labels, labels)
        assert regions.boxes == ndimage.find_objects(labels)


def test_components_equal_scipys():
    rng = np.random.default_rng(0)
    for nodes in range(1, 300, 7):
        links = rng.integers(0, nodes, (2, rng.integers(0, nodes + 1)))
        graph = coo_array((np.ones(links.shape[1]), links), shape=(nodes, nodes))
        count, groups = connected_components(graph, directed=False)
        ours = components(nodes, *links)
        assert ours[0] == count and np.array_equal(ours[1], groups)


def test_holes_and_distances_equal_scipys():
    for mask in masks(60):
        enclosed = ndimage.binary_fill_holes(mask) & ~mask
        assert np.array_equal(holes(np.stack([mask, mask])), [enclosed, enclosed])
        if mask.any():
            ours = np.hypot(*(filters.nearest(mask) - np.indices(mask.shape)))
            assert distance(ours, ndimage.distance_transform_edt(~mask)) < 1e-9


def test_filters_equal_scipys():
    disc = np.hypot(*np.mgrid[-2:3, -2:3]) <= 2
    for picture, _ in pictures(10):
        values = colours.grey(picture).astype(np.float32)
        ours = filters.blur(values, filters.gaussian(1.5))
        assert distance(ours, ndimage.gaussian_filter(values, 1.5)) < 1e-3
        theirs = ndimage.maximum_filter(values, footprint=disc, mode="constant", cval=200)
        assert distance(filters.extreme_under(np.maximum, values, disc, 200), theirs) == 0


@pytest.mark.parametrize("knots", [2, 3, 4, 5, 20])
def test_the_spline_equals_scipys(knots):
    curve = CubicSpline(np.linspace(0, 1, knots), np.eye(knots))
    assert distance(spline_weights(knots, 50), curve(np.linspace(0, 1, 50))) < 1e-9
