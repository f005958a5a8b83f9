"""The JavaScript export under Node, and the JSON export under a program that follows the manual."""

import json
import subprocess

import numpy as np
import pytest

import glassnet
from glassnet.data.columns import CategoryColumn
from glassnet.data.pictures import idx
from glassnet.nn import Dense
from glassnet.nn.activations import sigmoid, softmax
from tests.export.models import CASES, THREE_CLASSES, expected, residual_case, table_case

RUNNER = """
import { readFileSync } from "node:fs";
const results = [];
for (const [i, examples] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const model = await import(`./${i}.mjs`);
  const attempt = (f, x) => { try { return f(x) } catch (error) { return error.message } };
  results.push(examples.map((x) => [attempt(model.predict, x), attempt(model.probabilities, x)]));
}
console.log(JSON.stringify(results));
"""


@pytest.fixture
def node(program, tmp_path):
    def run(cases):
        for i, (model, _) in enumerate(cases):
            model.export(tmp_path / f"{i}.mjs")
        (tmp_path / "run.mjs").write_text(RUNNER, "utf-8")
        examples = json.dumps([rows_of(raw) for _, raw in cases]).replace("NaN", "null")
        command = [program("node"), tmp_path / "run.mjs"]
        return json.loads(subprocess.check_output(command, input=examples.encode()))

    return run


def rows_of(raw):
    if isinstance(raw, dict):
        return [dict(zip(raw, row, strict=True)) for row in zip(*raw.values(), strict=True)]
    return raw.tolist() if isinstance(raw, np.ndarray) else raw


def spellings_case():
    column = CategoryColumn(name="c", categories=("7", "Café", "Straße", "O'Neil", "</script>"))
    cells = ["007", "7.0", "70", "CAFE\u0301", "cafe", "STRASSE", "o\u2019neil.", "</script>"]
    return table_case((column,), [Dense(3, "softmax")], THREE_CLASSES)[0], {"c": cells}


def test_node_agrees_with_glassnet(node, tmp_path):
    digits, reader = idx.read_split(idx.MNIST_FOLDER, "test").images[:3], glassnet.load("digits")
    cases = [spellings_case(), *(make() for make in CASES.values())]
    cases += map(residual_case, range(20))
    cases.append((reader, np.r_[digits, 255 - digits, 170 - digits // 2]))
    for (model, raw), results in zip(cases, node(cases), strict=True):
        answers, probabilities = zip(*results, strict=True)
        found = answers if model.decoder.quantities else probabilities
        np.testing.assert_allclose(found, expected(model, raw, False), rtol=0, atol=1e-4)
        assert model.decoder.quantities or list(answers) == model.predict(raw).tolist()
    assert "</script>" not in (tmp_path / "0.mjs").read_text("ascii")


def test_an_mjs_file_has_no_await_for_a_bundler_to_refuse(tmp_path):
    spellings_case()[0].export(tmp_path / "m.mjs")
    text = (tmp_path / "m.mjs").read_text("ascii")
    assert "await" not in text and 'from "./m.mjs"' in text


def test_javascript_refuses_what_it_cannot_take(node):
    table, pictures = CASES["outliers"]()[0], CASES["no hidden layer"]()[0]
    rows, pixels = node([(table, [{"a": 1}, [1], [1, "5 kg"]]), (pictures, [[1], [300] * 60])])
    words = ['lacks "b"', "takes 2 values", "plain number", "60 pixel values", "0 to 255"]
    assert all(w in answer for w, (answer, _) in zip(words, rows + pixels, strict=True))


def test_json_is_all_that_a_program_needs(tmp_path):
    model, raw = CASES["dense digits"]()
    model.export(tmp_path / "m.json")
    layers, x = (
        json.loads((tmp_path / "m.json").read_bytes())["layers"],
        raw.reshape(len(raw), -1) / 255,
    )
    for layer in layers:
        x = {"sigmoid": sigmoid, "softmax": softmax}[layer["activation"]](
            x @ layer["weights"] + layer["biases"]
        )
    np.testing.assert_allclose(x, model.predict_proba(raw), atol=1e-6)
    assert np.array_equal(np.float32(layers[0]["weights"]), model.network.weights[1])
