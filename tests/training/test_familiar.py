"""Unfamiliar inputs: the same judgement in Python, in a file and in each export."""

import json
import subprocess
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest

import glassnet
from glassnet.errors import GlassnetError
from glassnet.export.formats import export
from glassnet.model.familiar import familiar_in
from glassnet.tasks.answers import answers_to
from tests.export.test_c_header import STRICT

MAIN = """#include <stdio.h>
#include "model.h"
int main(void) {
    float x[6], p[2];
    while (fread(x, sizeof x, 1, stdin)) {
        model_predict(x, p);
        printf("%d ", model_unfamiliar());
    }
}
"""


def clouds(rng, count):
    y = np.arange(count) % 2
    return rng.normal(size=(count, 6)) + 8 * y[:, None], y


@pytest.fixture
def data(monkeypatch):
    dataset = glassnet.from_arrays(*clouds(np.random.default_rng(0), 80))
    monkeypatch.setattr(type(dataset.encoder), "least_reach", 0.0)
    return dataset


def test_new_examples_pass_and_those_between_the_classes_do_not(data, tmp_path):
    glassnet.train(data, epochs=2).save(tmp_path / "m.safetensors")
    model, (x, _) = glassnet.load(tmp_path / "m.safetensors"), clouds(np.random.default_rng(1), 400)
    assert model.unfamiliar(x).mean() < 0.1
    assert model.unfamiliar([[4] * 6, [-9] * 6]).all()
    assert answers_to(model, model.encoder.encode([[4] * 6]))[0]["unfamiliar"] is True


def test_near_copies_do_not_shrink_the_reach(data):
    rows = np.arange(8).repeat(10)
    copied = replace(data, train=data.train.take(rows))
    assert familiar_in(replace(copied, groups=rows)).reach > 1.25 * familiar_in(copied).reach


def test_a_kind_that_cannot_tell_says_so():
    with pytest.raises(GlassnetError, match="cannot tell"):
        glassnet.load("tiny").unfamiliar(np.zeros((1, 28, 28)))


def test_exports_agree(data, tmp_path, program):
    model = glassnet.train(data, epochs=2)
    x = np.float32(clouds(np.random.default_rng(2), 20)[0] + np.linspace(0, 2, 20)[:, None])
    wanted = model.unfamiliar(x).tolist()
    assert 3 < sum(wanted) < 17

    session = onnxruntime.InferenceSession(export(model, "onnx"))
    assert session.run(["unfamiliar"], {session.get_inputs()[0].name: x})[0].tolist() == wanted

    model.export(tmp_path / "model.mjs")
    script = f"import('./model.mjs').then(m => console.log({x.tolist()}.map(m.unfamiliar).join()))"
    printed = subprocess.check_output([program("node"), "-e", script], cwd=tmp_path, text=True)
    assert json.loads(f"[{printed}]") == wanted

    (tmp_path / "main.c").write_text(MAIN, "utf-8")
    for int8 in (False, True):
        model.export(tmp_path / "model.h", int8=int8)
        subprocess.run([program("gcc"), *STRICT, "main.c", "-lm"], cwd=tmp_path, check=True)
        found = subprocess.check_output(tmp_path / "a.out", input=x.tobytes()).split()
        assert np.sum((np.array(found) == b"1") != wanted) <= int8
