import numpy as np
import pytest

from glassnet import read_data
from glassnet.errors import GlassnetError

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(20, 3)), np.arange(20) % 2
IMAGES = RNG.integers(0, 256, (20, 28, 28), np.uint8)


@pytest.fixture
def read(tmp_path):
    def save_and_read(*arrays, wanted=None, **named):
        np.savez(tmp_path / "a.npz", *arrays, **named)
        return read_data(tmp_path / "a.npz", target=wanted)

    return save_and_read


def test_the_usual_names_are_known(read):
    for result in (
        read(X=X, y=Y),
        read(Y, X),
        read(data=X, target=Y, target_names=["a", "b"], feature_names=["p", "q", "r"]),
        read(x=X, age=X[:, 0], sick=Y, wanted="sick"),
    ):
        assert result.encoder.shape == (3,) and len(result.folds) == 5
        assert result.train.targets.tolist() == Y.tolist()


def test_a_test_part_is_used_for_the_score(read):
    result = read(x_train=IMAGES, y_train=Y, x_test=IMAGES[:6], y_test=Y[:6])
    assert (len(result.train), len(result.test), result.folds) == (20, 6, ())


@pytest.mark.parametrize("x", [IMAGES, IMAGES / 255, IMAGES.reshape(20, 784), IMAGES[:, None]])
def test_pictures_as_other_tools_keep_them(read, x):
    np.testing.assert_array_equal(read(images=x, labels=Y).train.inputs[..., 0], IMAGES)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": X}, "one of answers.* It has: x"),
        ({"a": X, "b": X, "c": Y}, "It has: a, b, c"),
        ({"x": X[:4], "y": Y[:4]}, "too few"),
        ({"x": X, "y": np.array([{}] * 20)}, "no Python objects"),
    ],
)
def test_a_wrong_file_gets_its_cause(read, arrays, message):
    with pytest.raises(GlassnetError, match=message):
        read(**arrays)


def test_a_file_that_is_no_npz(tmp_path):
    (tmp_path / "a.npz").write_text("hello", "utf-8")
    with pytest.raises(GlassnetError, match="damaged"):
        read_data(tmp_path / "a.npz")
