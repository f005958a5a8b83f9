"""What `--preset parts` reaches, seed after seed, by `inspect`'s own tests."""

import statistics

import numpy as np

import glassnet
from glassnet.explain.findings import examine
from glassnet.explain.textbook import EDGE_LIKE


def measure(data, layers):
    scores = []
    for seed in range(5):
        found = examine(glassnet.train(data, preset="parts", layers=layers, seed=seed))
        edges, parts, score = found.edges, found.parts, found.evaluation.score
        passes = parts.detectors[: parts.named]
        missed = [name for name, ok in zip(parts.names, passes, strict=False) if not ok]
        scores.append(score)
        print(
            f"{layers}, seed {seed}: {score:.2%}; {(edges.fits >= EDGE_LIKE).sum()} strokes (worst"
            f" fit {edges.fits.min():.0%}, median footprint {np.median(edges.footprints):.0f});"
            f" {passes.sum()} of {parts.named} named detectors; missed: {missed}",
            flush=True,
        )
    print(f"{layers}: median {statistics.median(scores):.2%}")


if __name__ == "__main__":
    for layers in ("64,16", "16,16"):
        measure(glassnet.mnist(), layers)
