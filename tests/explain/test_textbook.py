import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import glassnet
from glassnet.data.pictures.parts import find_parts
from glassnet.explain import textbook
from glassnet.explain.findings import examine
from glassnet.kinds.pictures.presets import STROKES


@pytest.fixture(scope="module")
def mnist():
    return glassnet.mnist()


@pytest.fixture(scope="module")
def digits(mnist):
    pictures, labels = mnist.test.inputs[:3000, ..., 0], mnist.test.targets[:3000]
    return find_parts(pictures), labels


def test_strokes_and_edges_fit_well_and_noise_does_not():
    pictures = np.zeros((4, 28, 28), np.float32)
    pictures[0, 6:8, 3:12] = 1
    pictures[1, range(12, 21), range(20, 11, -1)] = -1
    pictures[1, range(12, 21), range(21, 12, -1)] = -1
    pictures[2, 10:18, 20:24] = [1, 1, -1, -1]
    pictures[3] = np.random.default_rng(0).normal(size=(28, 28))
    edges = textbook.measure_edges(pictures)
    assert (edges.fits[:3] > 0.7).all() and edges.fits[3] < 0.05
    assert edges.footprints[:3].tolist() == [17, 17, 29]
    left_over = np.square(pictures - edges.templates).sum(axis=(1, 2))
    shares = 1 - left_over / np.square(pictures).sum(axis=(1, 2))
    np.testing.assert_allclose(shares[:3], edges.fits[:3], atol=0.01)
    assert edges.verdict().startswith("3 of the 4")


def test_parts_are_found_in_the_digits_that_have_them(digits):
    parts, labels = digits

    def digits_with(part):
        return [digit for digit in range(10) if parts[part][labels == digit].mean() > 0.6]

    assert digits_with("upper loop") == [0, 8, 9]
    assert digits_with("lower loop") == [0, 6, 8]
    assert 1 in digits_with("long line") and 5 not in digits_with("long line")


def test_a_real_detector_passes_and_one_that_only_knows_digits_does_not(digits):
    parts, labels = digits
    noise = np.random.default_rng(0).normal(0, 0.3, (len(labels), 3))
    loop = parts["lower loop"].astype(float)
    sums = np.stack([loop, -loop, np.isin(labels, (0, 6, 8))], axis=1) + noise
    found = textbook.measure_parts(sums, {"lower loop": parts["lower loop"]}, labels)
    assert found.detectors.tolist() == [True, True, False]
    assert found.overall[2] == pytest.approx(roc_auc_score(loop, sums[:, 2]))
    assert found.overall[2] > textbook.DETECTS and found.within_digit[2] == pytest.approx(
        0.5, abs=0.05
    )


def test_a_named_neuron_must_fire_for_its_own_part(digits):
    parts, labels = digits
    loop = parts["lower loop"].astype(float)
    sums = np.stack([loop, -loop, loop, loop], axis=1)
    found = textbook.measure_parts(sums, parts, labels, ["lower loop", "lower loop", "cup"])
    assert found.detectors.tolist() == [True, False, False, True]
    assert "3 were hinted by geometry, and 1 of those" in found.verdict()


def test_the_strokes_recipe_learns_local_strokes(mnist):
    findings = examine(glassnet.train(mnist, STROKES))
    assert np.mean(findings.edges.fits >= textbook.EDGE_LIKE) >= 0.75
    assert np.median(findings.edges.footprints) < 25
    assert findings.evaluation.score > 0.94


def test_a_score_is_the_area_under_the_roc_curve_even_with_ties():
    rng = np.random.default_rng(0)
    has = rng.random(300) < 0.3
    sums = (rng.integers(0, 6, (300, 1)) + has[:, None]).astype(np.float32)
    found = textbook.measure_parts(sums, {"cup": has}, rng.integers(0, 10, 300))
    assert found.overall[0] == pytest.approx(roc_auc_score(has, sums[:, 0]))
