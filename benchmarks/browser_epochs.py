"""Seconds per MNIST epoch in Chromium, beside TensorFlow.js.

glassnet runs as on the site: in Pyodide, with its kernels in WebAssembly. Both use Adam, on as many
shuffled batches as take about a second, and the time is scaled to 60,000 examples. It needs npm.
Arguments name the back ends: wasm and cpu, or webgl where there is a graphics card.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from static_site import first_visit, gzipping_host, write_bare

import glassnet
from glassnet.engine import webassembly_kernels

TENSORFLOW = ["core", "layers", "backend-wasm", "backend-webgl", "backend-cpu"]
WORKLOADS = {
    "784-16-16-10": {"hidden": [16, 16], "activation": "sigmoid", "batch": 100, "conv": False},
    "784-128-10": {"hidden": [128], "activation": "relu", "batch": 128, "conv": False},
    "Conv": {"hidden": [128], "activation": "relu", "batch": 64, "conv": True},
}

PYTHON = """
import json, time
import numpy as np
from glassnet import engine
from glassnet.nn import Conv, Dense, Examples, Flatten, MaxPool, Network
from glassnet.nn.hyperparameters import Hyperparameters

examples = Examples(np.fromfile("x", np.uint8).reshape(-1, 28, 28, 1), np.fromfile("y", np.uint8))

def epoch(hidden, activation, batch, conv):
    layers = [Conv(16, 5), MaxPool(), Conv(32, 3), MaxPool()] * conv + [Flatten()]
    layers += [*(Dense(size, activation) for size in hidden), Dense(10, "softmax")]
    settings = Hyperparameters(optimizer="adam", batch_size=batch)
    network = Network.random((28, 28, 1), layers)
    learner, kind, _ = engine.new_learner(network, "cross-entropy", settings, "compiled")
    assert kind == "compiled"
    count, seconds = 2 * batch, []
    for _ in range(5):
        order, started = np.random.permutation(60000)[:count], time.perf_counter()
        learner.learn(examples, order, np.full(-(-count // batch), 0.001))
        seconds.append((time.perf_counter() - started) / count)
        count = min(60000, 30 * count, max(1, int(1 / seconds[-1] / batch)) * batch)
    return 60000 * min(seconds[-2:])

lambda workload: epoch(**json.loads(workload))
"""

OURS = """async ([wheels, program, workloads]) => {
  const { loadPyodide } = await import("./pyodide.mjs");
  const python = await loadPyodide({ packages: wheels.map((name) => `${location}${name}`) });
  python.unpackArchive(await (await fetch("glassnet.zip")).arrayBuffer(), "zip");
  const epoch = python.runPython(program);
  return workloads.map((workload) => epoch(JSON.stringify(workload)));
}"""

THEIRS = """async ([backend, workloads]) => {
  tf.wasm.setWasmPaths(`${location}tfjs-backend-wasm/dist/`);
  if (!(await tf.setBackend(backend))) return null;
  const read = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
  const [pixels, labels, results] = [await read("x"), await read("y"), []];
  for (const { hidden, activation, batch, conv } of workloads) {
    const { conv2d, maxPooling2d, flatten, dense, inputLayer } = tf.layers;
    const block = (filters, kernelSize) =>
      [conv2d({ filters, kernelSize, activation }), maxPooling2d({ poolSize: 2 })];
    const shape = conv ? [28, 28, 1] : [784];
    const model = tf.sequential({ layers: [
      inputLayer({ inputShape: shape }),
      ...(conv ? [...block(16, 5), ...block(32, 3), flatten()] : []),
      ...hidden.map((units) => dense({ units, activation })),
      dense({ units: 10, activation: "softmax" }),
    ] });
    model.compile({ optimizer: "adam", loss: "categoricalCrossentropy" });
    let [count, seconds] = [batch, []];
    for (let round = 0; round < 4 && !(round > 1 && count === batch); round++) {
      const values = Float32Array.from(pixels.subarray(0, count * 784), (value) => value / 255);
      const x = tf.tensor(values, [count, ...shape]);
      const y = tf.cast(tf.oneHot(Int32Array.from(labels.subarray(0, count)), 10), "float32");
      const started = performance.now();
      try {
        await model.fit(x, y, { batchSize: batch, yieldEvery: "never" });
      } catch (error) {
        if (error.message.includes("not registered")) break; // wasm cannot train a convolution
        throw error;
      }
      seconds.push((performance.now() - started) / 1000 / count);
      count = Math.min(60000, Math.max(1, Math.floor(1 / seconds.at(-1) / batch)) * batch);
    }
    results.push(seconds.length ? 60000 * Math.min(...seconds.slice(1)) : null);
  }
  return results;
}"""


def write_files(folder):
    write_bare(folder)
    digits, package = glassnet.mnist().train, Path(glassnet.__file__).parent
    data = {"x": digits.inputs.tobytes(), "y": digits.targets.astype("uint8").tobytes()}
    sources = {str(f.relative_to(package.parent)): f.read_bytes() for f in package.rglob("*.py")}
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        for name, content in (sources | webassembly_kernels() | data).items():
            zipped.writestr(name, content)
    for name, content in {**data, "glassnet.zip": archive.getvalue(), "index.html": b""}.items():
        (folder / name).write_bytes(content)
    packages = [f"@tensorflow/tfjs-{name}@4.22.0" for name in TENSORFLOW]
    with tempfile.TemporaryDirectory() as installed:
        subprocess.run(["npm", "install", "--silent", "--prefix", installed, *packages], check=True)
        scope = Path(installed, "node_modules", "@tensorflow")
        for file in (*scope.glob("*/dist/tf-*[!7].min.js"), *scope.glob("*/dist/*.wasm")):
            (target := folder / file.relative_to(scope)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)


def main(backends):
    workloads = [*WORKLOADS.values()]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        write_files(folder := Path(name))
        wheels = [file.name for file in folder.glob("*.whl")]
        with gzipping_host(folder) as host, first_visit(playwright, host.address) as page:
            ours = page.evaluate(OURS, [wheels, PYTHON, workloads])
            for part in TENSORFLOW:
                page.add_script_tag(url=f"{host.address}tfjs-{part}/dist/tf-{part}.min.js")
            theirs = {backend: page.evaluate(THEIRS, [backend, workloads]) for backend in backends}
    for i, name in enumerate(WORKLOADS):
        times = {backend: round(s[i], 2) for backend, s in theirs.items() if s and s[i]}
        ratio = min(times.values()) / ours[i]
        print(f"{name:14}{ours[i]:7.3f} s{ratio:7.1f} x as fast as the best of {json.dumps(times)}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["cpu", "wasm"])
