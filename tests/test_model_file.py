import hashlib
import json
import pickle

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

import glassnet
from glassnet import Conv, Dense, Dropout, GlassnetError, MaxPool, Recipe
from glassnet.files import InMemoryFile
from glassnet.model.migrations import FORMAT_VERSION

PICTURES = np.random.default_rng(0).integers(0, 256, (20, 8, 8), np.uint8)


@pytest.fixture(scope="module")
def model():
    layers = (Conv(2, (2, 3), padding="same"), MaxPool(), Dropout(0.1), Dense(3, "tanh"))
    dataset = glassnet.from_arrays(PICTURES, ["cat", "dög"] * 10)
    return glassnet.train(dataset, Recipe(layers=layers, epochs=2, engine="reference"))


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def rewrite(path, change):
    """Change the metadata, and work the checksum out again as docs/guide/python.md describes it."""
    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata()
    change(metadata)
    tensors = {k: v.copy() for k, v in sorted(safetensors.numpy.load_file(path).items())}
    content = metadata["description"].encode() + b"".join(t.tobytes() for t in tensors.values())
    metadata["sha256"] = hashlib.sha256(content).hexdigest()
    safetensors.numpy.save_file(tensors, path, metadata)


def test_a_saved_model_comes_back_whole(model, path):
    loaded = glassnet.load(path)
    np.testing.assert_array_equal(loaded.predict_proba(PICTURES), model.predict_proba(PICTURES))
    assert set(loaded.predict(PICTURES)) <= {"cat", "dög"}
    for part in ("encoder", "decoder", "recipe", "history", "ranges"):
        assert getattr(loaded, part) == getattr(model, part)


def test_a_model_in_memory_saves_to_the_same_bytes(path):
    content = path.read_bytes()
    assert glassnet.load(InMemoryFile("upload.safetensors", content)).to_bytes() == content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a glassnet model"),
        (b"<html></html>", "not a glassnet model"),
        (pickle.dumps({"weights": [1, 2]}), "not a glassnet model"),
        (safetensors.numpy.save({"w": np.ones(3)}), "a safetensors file, but not a glassnet"),
    ],
)
def test_a_foreign_file(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(GlassnetError, match=cause):
        glassnet.load(path)


def test_a_newer_format(path):
    rewrite(path, lambda metadata: metadata.update(glassnet_format=str(FORMAT_VERSION + 1)))
    with pytest.raises(GlassnetError, match=r"newer glassnet.*Upgrade"):
        glassnet.load(path)


@pytest.mark.parametrize("version", ["1", "2", "3"])
@pytest.mark.parametrize(
    "text", ["", "[]", "{}", '{"encoder": 1, "layers": [2]}', "[" * 10**4], ids=len
)
def test_a_description_that_no_migration_can_follow(path, version, text):
    rewrite(path, lambda metadata: metadata.update(glassnet_format=version, description=text))
    with pytest.raises(GlassnetError, match="is damaged"):
        glassnet.load(path)


def test_layers_that_do_not_fit_the_weights(path):
    def enlarge(metadata):
        description = json.loads(metadata["description"])
        description["layers"][0]["filters"] = 10**12
        metadata["description"] = json.dumps(description)

    rewrite(path, enlarge)
    with pytest.raises(GlassnetError, match=r"damaged\. That network is too large"):
        glassnet.load(path)


@given(st.data())
def test_damage_is_noticed_or_changes_no_answer(model, data):
    content = bytearray(model.to_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    try:
        loaded = glassnet.load(InMemoryFile("damaged", bytes(content)))
    except GlassnetError as error:
        assert "damaged" in str(error)
    else:
        np.testing.assert_array_equal(loaded.predict_proba(PICTURES), model.predict_proba(PICTURES))
        assert loaded.decoder == model.decoder


def test_nan_weights_are_never_saved(path):
    before, broken = path.read_bytes(), glassnet.load(path)
    broken.network.weights[0][0] = np.nan
    with pytest.raises(GlassnetError, match="NaN"):
        broken.save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (np.zeros((2, 7, 8)), r"shape \(8, 8\)"),
        (np.full((2, 8, 8), np.nan), "NaN"),
        ("a picture", "not a regular array"),
    ],
)
def test_wrong_input(model, x, cause):
    with pytest.raises(GlassnetError, match=cause):
        model.predict(x)
