"""The kernels give what NumPy gives, in a real browser's WebAssembly."""

import json

import pytest

from tests.lab.browsing import PATIENCE_MS

# With smooth activations, since rounding can tip a ReLU.
NETWORKS = {
    "shortcuts and average pooling": """(12, 12, 3), [
        Conv(16, 3, "gelu", padding="same"), Conv(16, 3, "tanh", padding="same"), Add(1, "tanh"),
        AvgPool(), Conv(5, 3, "tanh"), MaxPool(), Flatten(), Dense(20, "gelu"), Dropout(0.2),
        Add(2), Dense(3, "softmax")
    ]""",
    "a shortcut from the input": '(7,), [Dense(7, "sigmoid"), Add(1), Dense(3, "softmax")]',
}

# For each array, how far the engines' changes are apart, as a fraction of the change.
COMPARE = """
import json
import numpy as np
from glassnet import engine
from glassnet.nn import *
from glassnet.nn.hyperparameters import Hyperparameters

def compare(text):
    start, rng = Network.random(*eval(text)), np.random.default_rng(0)
    x = rng.integers(0, 256, (40, *start.input_shape), np.uint8)
    examples = Examples(x, rng.integers(0, 3, (40, *start.shapes[-1][:-1])))
    results, settings = {}, Hyperparameters(optimizer="sgd", momentum=0.5, batch_size=20)
    for wanted in ("compiled", "reference"):
        learner, used, _ = engine.new_learner(start, "cross-entropy", settings, wanted)
        learner.learn(examples, np.arange(40), np.full(2, 0.01))
        end = learner.network()
        pairs = zip(end.weights + end.biases, start.weights + start.biases)
        results[used] = [learner.outputs(examples), *(a - b for a, b in pairs if a.size)]
    pairs = zip(results["compiled"], results["reference"])
    return json.dumps([float(np.abs(a - b).max() / max(np.abs(b).max(), 1e-4)) for a, b in pairs])

compare
"""

# A second Python, beside the lab's own, from the same files.
START = """async (program) => {
  const { readManifest } = await import("./bundles.js");
  const { startPython } = await import("./python.js");
  const { python, newLab } = await startPython(await readManifest());
  newLab();
  self.compare = python.runPython(program);
}"""


@pytest.fixture(scope="module")
def worker(browser, site_address):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        with page.expect_worker(timeout=PATIENCE_MS) as started:
            page.goto(site_address)
        started.value.evaluate(START, COMPARE)
        yield started.value


@pytest.mark.parametrize("name", NETWORKS)
def test_both_engines_learn_alike(worker, name):
    gaps = json.loads(worker.evaluate("(text) => self.compare(text)", NETWORKS[name]))
    assert len(gaps) > 4 and max(gaps) < 5e-4
