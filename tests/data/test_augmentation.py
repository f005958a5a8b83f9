from importlib.resources import files

import numpy as np
import pytest
from scipy import ndimage

import glassnet
from glassnet.data.augmentation import Augmentation
from glassnet.errors import GlassnetError
from glassnet.ink import penmanship
from glassnet.kernels.ops import augment
from glassnet.nn import Examples, warping


@pytest.fixture(scope="module")
def digits():
    train = glassnet.mnist().train
    return Examples(np.array(train.inputs[:1000]), np.array(train.targets[:1000]))


def augmented(examples, seed=0, **changes):
    return Augmentation(**changes).apply(examples, np.random.default_rng(seed))


@pytest.mark.parametrize(("repeats", "mode"), [(False, "grid-constant"), (True, "nearest")])
@pytest.mark.parametrize("warp", [augment.warp, warping.warp])
def test_both_engines_resample_as_scipy_does(warp, repeats, mode):
    rng = np.random.default_rng(0)
    pictures = rng.random((20, 9, 14, 3), np.float32)
    maps = (np.eye(2, 3) + rng.normal(0, [0.3, 0.3, 4], (20, 2, 3))).astype(np.float32)
    shifts = rng.normal(0, 1, (20, 2)).astype(np.float32)  # an even bend is a shift
    bends = np.broadcast_to(shifts[..., None, None], (20, 2, 5, 5)).copy()
    out = np.empty_like(pictures)
    warp(pictures, maps, bends, np.zeros(20, np.float32), repeats, out)
    for i, channel in np.ndindex(20, 3):
        expected = ndimage.affine_transform(
            pictures[i, ..., channel], maps[i, :, :2], maps[i, :, 2] + shifts[i], order=1, mode=mode
        )
        np.testing.assert_allclose(out[i, ..., channel], expected, atol=1e-4)


@pytest.mark.parametrize("edges", ["black", "repeat"])
def test_numpy_augments_as_the_kernels_do(digits, edges, monkeypatch):
    changes = {"rotation": 20, "elastic": 2, "stroke": 0.8, "world_styles": 0.3, "non_digits": 0.1}
    compiled = augmented(digits, edges=edges, **changes).inputs.astype(int)
    monkeypatch.setattr("glassnet.engine.can_compile", lambda: False)
    difference = abs(augmented(digits, edges=edges, **changes).inputs - compiled)
    assert difference.mean() < 0.01 and (difference > 2).mean() < 1e-4


def test_no_change_changes_nothing(digits):
    assert (augmented(digits).inputs == digits.inputs).all()


@pytest.mark.parametrize(
    "change", ["shift", "rotation", "scale", "stretch", "shear", "elastic", "stroke"]
)
def test_each_change_follows_the_seed_and_spares_the_originals(digits, change):
    amount = {change: {"shift": 2, "rotation": 20, "elastic": 2}.get(change, 0.3)}
    before = digits.inputs.copy()
    first, again, other = (augmented(digits, seed, **amount).inputs for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    assert (first != before).any(axis=(1, 2, 3)).mean() > 0.8
    assert (digits.inputs == before).all()


def test_shifts_and_turns_reach_their_limits_and_no_further():
    dots = np.zeros((500, 41, 41, 1), np.uint8)
    dots[:, 19:22, 34:37] = 255  # 15 pixels right of the middle

    def places(**change):
        moved = augmented(Examples(dots, np.zeros(500, int)), **change).inputs[..., 0]
        return np.array([ndimage.center_of_mass(picture) for picture in moved]) - 20

    assert 2.5 < abs(places(shift=3) - (0, 15)).max() < 3.05
    assert 25 < abs(np.degrees(np.arctan2(*places(rotation=30).T))).max() < 30.5


def test_strokes_get_thicker_and_thinner(digits):
    ink = augmented(digits, stroke=0.8).inputs.sum(axis=(1, 2, 3))
    ratios = ink / digits.inputs.sum(axis=(1, 2, 3))
    assert ratios.min() < 0.75 and ratios.max() > 1.25


def test_half_are_mirrored(digits):
    mirrored = augmented(digits, mirror=True).inputs
    assert 0.4 < (mirrored == digits.inputs[:, :, ::-1]).all(axis=(1, 2, 3)).mean() < 0.6


def test_made_up_digits_are_what_their_labels_say(digits):
    """The judge is the small shipped network, which learned from MNIST's own styles alone."""
    judge = glassnet.load(str(files("glassnet") / "models" / "cnn.safetensors"))
    rng = np.random.default_rng(0)
    for digit, shapes in enumerate(penmanship.SHAPES):
        answers = np.array(judge.predict(penmanship.penned(shapes, 60, rng)), int)
        assert np.bincount(answers).argmax() == digit
    rewritten = augmented(digits, world_styles=0.5)
    assert (np.array(judge.predict(rewritten.inputs), int) == rewritten.targets).mean() > 0.9


def test_the_answer_to_a_non_digit_is_doubt(digits):
    targets = augmented(digits, non_digits=0.3).targets
    is_doubt = np.isclose(targets, 0.1).all(axis=1)
    assert 0.25 < is_doubt.mean() < 0.35
    assert (targets[~is_doubt].argmax(axis=1) == digits.targets[~is_doubt]).all()


def test_unsuitable_examples_are_refused():
    with pytest.raises(GlassnetError, match="changes pictures"):
        augmented(Examples(np.zeros((4, 3), np.float32), np.zeros(4, int)), shift=1)
    with pytest.raises(GlassnetError, match="MNIST"):
        augmented(Examples(np.zeros((4, 9, 9, 1), np.uint8), np.zeros(4, int)), world_styles=0.1)
