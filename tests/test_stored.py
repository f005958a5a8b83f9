"""Model files from every format version open whole, and answer as they did when they were saved."""

import json
from pathlib import Path

import numpy as np
import pytest
import safetensors

import glassnet
from glassnet.model.migrations import FORMAT_VERSION

STORED = Path(__file__).with_name("stored")
FILES = sorted(STORED.glob("*/*.safetensors"))
each_file = pytest.mark.parametrize("file", FILES, ids=lambda f: f"{f.parent.name}/{f.stem}")


def test_every_version_has_files():
    assert {int(file.parent.name) for file in FILES} == set(range(1, FORMAT_VERSION + 1))


@each_file
def test_the_answers_stay_the_same(file):
    model, case = glassnet.load(file), json.loads(file.with_suffix(".json").read_text("utf-8"))
    if "prompt" in case:
        assert model.generate(case["prompt"], temperature=0, length=28) == case["samples"]
        assert model.next_letters(case["prompt"]) == pytest.approx(case["next letters"], abs=1e-4)
        return
    raw = STORED / case["input"] if isinstance(case["input"], str) else case["input"]
    if model.decoder.quantities:
        np.testing.assert_allclose(model.predict(raw), case["predictions"], rtol=1e-4)
    else:
        assert model.predict(raw).tolist() == case["predictions"]
    if "probabilities" in case:
        np.testing.assert_allclose(model.predict_proba(raw), case["probabilities"], atol=1e-4)


@each_file
def test_saving_again_loses_nothing(file, tmp_path):
    glassnet.load(file).save(tmp_path / "again")
    assert facts(description(file)) <= facts(description(tmp_path / "again"))


def description(file):
    with safetensors.safe_open(file, "numpy") as opened:
        return json.loads(opened.metadata()["description"])


def facts(value, place=()):
    """Each plain value in a JSON document, with the keys that lead to it."""
    if not isinstance(value, dict | list):
        return {(place, value)}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return set().union(*(facts(child, (*place, key)) for key, child in children))
