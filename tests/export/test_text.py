"""A model that writes gives the same chances, and the same text, in ONNX and JavaScript."""

import json
import subprocess

import numpy as np
import onnxruntime
import pytest

import glassnet
from glassnet.kinds.text.generation import starting_tokens

LONG = "There was a table set out under a tree in front of the house, and the March Hare " * 2
PROMPTS = ["", "a", "Zo\u00eb \U0001f600 don't", *(LONG[:n] for n in (32, 33, 64, 65, 96, 97, 160))]


@pytest.fixture(params=["alice", "names", "odd"])
def model(request):
    if request.param != "odd":
        return glassnet.load(request.param)
    data = glassnet.from_text("</script> \U0001f600" + LONG * 2, context=7)
    return glassnet.train(
        data, layers=[24], activation="gelu", dropout=0.1, preset="quick", epochs=1
    )


def chances(model, prompt):
    return [*map(model.next_letters(prompt).get, model.encoder.alphabet)]


def test_onnx(model, tmp_path):
    model.export(tmp_path / "m.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == [
        *model.encoder.alphabet
    ]
    for prompt in PROMPTS:
        tokens = np.tile(starting_tokens(model.encoder, prompt).astype(np.int64), (2, 1))
        found, letters = session.run(None, {"tokens": tokens})
        np.testing.assert_allclose(found, [chances(model, prompt)] * 2, atol=2e-5)
        assert letters[0] == next(iter(model.next_letters(prompt)))


def test_javascript(model, tmp_path, program):
    model.export(tmp_path / "m.mjs")
    script = f"""import('./m.mjs').then((m) => console.log(JSON.stringify([
        {json.dumps(PROMPTS)}.map(m.probabilities),
        m.generate("a", {{ temperature: 0, length: 100, count: 1 }}),
        m.generate("a", {{ temperature: 1, length: 1, count: 600, seed: 1 }}),
        [1, 1, 2].map((seed) => m.generate("", {{ length: 30, seed }})),
    ])))"""
    printed = subprocess.check_output([program("node"), "-e", script], cwd=tmp_path)
    found, likeliest, drawn, seeded = json.loads(printed)
    np.testing.assert_allclose(found, [chances(model, prompt) for prompt in PROMPTS], atol=2e-5)
    assert likeliest == model.generate("a", temperature=0, length=100, count=1)
    letter, chance = next(iter(model.next_letters("a").items()))
    assert drawn.count(f"a{letter}") / 600 == pytest.approx(chance, abs=0.06)
    assert seeded[0] == seeded[1] != seeded[2]


@pytest.mark.parametrize(("name", "options"), [("m.h", {}), ("m.onnx", {"int8": True})])
def test_what_cannot_write_is_refused(tmp_path, name, options):
    with pytest.raises(glassnet.GlassnetError, match=r"cannot be exported|not for a model that"):
        glassnet.load("names").export(tmp_path / name, **options)
