"""Errors after `train --from digits`, beside those after training from nothing.

python benchmarks/transfer.py [SEED...] draws a few pictures of each class from the shared glyphs
for each seed, saves them as folders, and tests both models on other pictures of the same classes.
"""

import logging
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image

import glassnet

GLYPHS = Path(__file__).resolve().parents[2] / "shared" / "data" / "glyphs"
# The file, its classes, and how many of each to learn from and to test on.
TASKS = {
    "5 Latin letters a class": ("omniglot-latin", "abcdefghijklmnopqrstuvwxyz", 5, 15),
    "10 digits a class": ("bhmsds", "0123456789", 10, 100),
}


def write_folders(folder, task, seed):
    name, classes, learned, tested = TASKS[task]
    with np.load(GLYPHS / f"{name}.npz") as glyphs:
        images, labels = glyphs["images"], glyphs["labels"]
    for label in classes:
        rows = np.random.default_rng([seed, ord(label)]).permutation(
            np.flatnonzero(labels == label)
        )
        for number, row in enumerate(rows[: learned + tested]):
            place = folder / ("train" if number < learned else "test") / label
            place.mkdir(parents=True, exist_ok=True)
            Image.fromarray(255 - images[row]).save(place / f"{number}.png")


def main(seeds):
    logging.getLogger("glassnet").setLevel(logging.ERROR)
    for task in TASKS:
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                write_folders(Path(folder), task, seed)
                data, results = glassnet.read_data(folder), []
                for name, start in (
                    ("from nothing", None),
                    ("from digits", glassnet.load("digits")),
                ):
                    started = perf_counter()
                    result = glassnet.train(data, start=start, seed=seed).evaluation
                    errors = round((1 - result.score) * result.examples)
                    results.append(f"{name} {errors} in {perf_counter() - started:.1f} s")
            print(f"{task}, seed {seed}, errors of {result.examples}: {', '.join(results)}")


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [0, 1, 2])
