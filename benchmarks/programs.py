"""How closely the exports for Scratch, MakeCode, MicroPython and a web page follow glassnet.

python -m benchmarks.programs [COUNT] needs what tests/export/ needs. It trains the default digit
network, and asks each export about the first COUNT of MNIST's test digits.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import glassnet
from glassnet.data.pictures import idx
from tests.export import running

ON_A_BOARD = 100  # digits, which fit in a V2's flash beside the network
ASKING_A_BOARD = """const all = hex`{}`
for (let start = 0; start < all.length; start += 784) {{
    const pixels: number[] = []
    for (let i = 0; i < 784; i++) pixels.push(all[start + i])
    serial.writeLine("[" + digitsModel.answer(pixels) + "," + digitsModel.confidence() + "]")
}}
serial.writeLine("done")
"""
ASKING_A_PAGE = """(digits) => JSON.parse(digits).map((digit) => {
    const rgba = Uint8ClampedArray.from(digit.flatMap((tone) => [tone, tone, tone, 255]));
    return digitsModel.probabilities(new ImageData(rgba, 28));
})"""


def likeliest(probabilities):
    return np.column_stack([np.argmax(probabilities, axis=1), np.max(probabilities, axis=1)])


def in_scratch(model, images, folder):
    (results,) = running.in_scratch(folder, [{"model": model, "inputs": running.flat_rows(images)}])
    seconds = np.quantile([each["seconds"] for each in results], [0.5, 0.99]).round(3)
    print(f"Scratch takes {seconds[0]} s at the median, and {seconds[1]} s at the 99th percentile")
    return likeliest([each["outputs"] for each in results])


def in_micropython(model, images, folder):
    command = ["micropython", "-X", "heapsize=200M"]  # for the examples
    (results,) = running.in_python(command, folder, [(model, running.flat_rows(images))])
    return likeliest([probabilities for _, probabilities in results])


def in_chromium(model, images, folder):
    model.export(folder / "digits.js")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_script_tag(path=folder / "digits.js")
        return likeliest(page.evaluate(ASKING_A_PAGE, json.dumps(running.flat_rows(images))))


def in_makecode(model, images, folder):
    main = ASKING_A_BOARD.format(images[:ON_A_BOARD].tobytes().hex())
    compiled = running.makecode_hex(folder, {"digits": model}, main, "V2")
    return np.array([*map(json.loads, running.printed_by(compiled, 2, 99))])


def main(count=1000):
    model = glassnet.train(glassnet.read_data("mnist"))
    images = idx.read_split(idx.MNIST_FOLDER, "test").images[:count]
    wanted = likeliest(model.predict_proba(images))
    for run in (in_scratch, in_micropython, in_chromium, in_makecode):
        with tempfile.TemporaryDirectory() as folder:
            found = run(model, images, Path(folder))
        errors = np.abs(found - wanted[: len(found)])
        same, error = np.mean(errors[:, 0] == 0), errors[:, 1].max()
        print(
            f"{run.__name__}: the same answer on {same:.2%}, with a confidence within {error:.1e}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
