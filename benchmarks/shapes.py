"""Looks for cliffs: python benchmarks/shapes.py [SWEEP ...] [--all]

A sweep changes one size of a network. Each shape is timed on one thread, for each multiplication
with its padding, and is compared with the geometric mean of the shapes on either side. The
clock is the thread's own, and the least of several turns counts, so a busy computer matters little.
"""

import argparse
import math
import os
import sys
from time import thread_time

import numpy as np

from glassnet import engine
from glassnet.nn import Attention, Conv, Dense, Embedding, Examples, Flatten, MaxPool, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers.depthwise import Depthwise
from glassnet.nn.layers.transformer import transformer

STEEPEST = 1.5
MULTIPLICATIONS = 40_000_000  # in one turn
PICTURE_END = [Flatten(), Dense(10, "softmax")]
WIDTHS = [*range(16, 289, 16)]


def dense(width=128, batch=64, inputs=256, inked=1.0):
    return (inputs,), [Dense(width, "relu"), Dense(10, "softmax")], batch, inked


def conv(filters=32, side=14, batch=24, pool=()):
    layers = [Conv(filters, padding="same"), Conv(filters, padding="same"), *pool]
    return (side, side, 1), [*layers, *PICTURE_END], batch, 1.0


def text(context=64, width=64):
    return (1, context, 1), [*transformer(Embedding(64, width), 1), Conv(64, 1, "softmax")], 12, 1.0


SWEEPS = {
    "width": {n: dense(n) for n in [*WIDTHS, 496, 512, 528, 1008, 1024, 1040]},
    "inputs": {n: dense(inputs=n) for n in (240, 255, 256, 257, 500, 512, 528, 1000, 1024, 1040)},
    "sparse width": {n: dense(n, 128, 784, inked=0.2) for n in WIDTHS},
    "batch": {n: dense(batch=n) for n in (*range(1, 10), 12, 13, 16, 24, 32, 64, 128, 200, 256)},
    "filters": {n: conv(n) for n in range(8, 137, 8)},
    "pooled filters": {n: conv(n, pool=[MaxPool()]) for n in range(8, 137, 8)},
    "side": {n: conv(side=n) for n in (*range(6, 18), 27, 28, 29, 31, 32, 33)},
    "picture batch": {n: conv(side=8, batch=n) for n in (*range(1, 10), 12, 13, 18, 19, 24)},
    "depthwise": {n: ((14, 14, n), [Depthwise(), Conv(16, 1), *PICTURE_END], 6, 1) for n in WIDTHS},
    "context": {n: text(n) for n in (8, 16, 24, 32, 47, 48, 49, 64, 96, 112, 128, 144, 256, 272)},
    "text width": {n: text(width=n) for n in range(16, 145, 16)},
}


def padded(size):
    return -(-size // 16) * 16


def multiplications(network):
    total = 0
    for layer, w, shape in zip(network.layers, network.weights, network.shapes[1:], strict=True):
        total += w.size // max(shape[-1], 1) * padded(shape[-1]) * math.prod(shape[:-1])
        if isinstance(layer, Attention):
            total += padded(shape[1]) * (padded(shape[1]) + 16) * shape[-1]
    return total


def jobs(shape, layers, batch, inked):
    """A turn of predicting and one of learning, and the multiplications of their forward passes."""
    rng, network = np.random.default_rng(0), Network.random(shape, layers)
    batches = min(-(-MULTIPLICATIONS // (batch * multiplications(network))), 200)
    size = (batch * batches, *shape)
    x = (rng.integers(1, 64, size) * (rng.random(size) < inked)).astype(np.uint8)
    examples = Examples(x, rng.integers(10, size=(len(x), *network.shapes[-1][:-1])))
    found = {"predict": lambda: [engine.predict(network, part) for part in np.split(x, batches)]}
    if not isinstance(layers[0], Depthwise):
        settings = Hyperparameters(batch_size=batch, optimizer="adam")
        learner = engine.new_learner(network, "cross-entropy", settings, "compiled").learner
        found["learn"] = lambda: learner.learn(examples, np.arange(len(x)), np.full(batches, 1e-4))
    return found, len(x) * multiplications(network)


def costs(sweep, turns):
    """For each job, the picoseconds of a multiplication at each size."""
    ready, least = {size: jobs(*shape) for size, shape in sweep.items()}, {}
    for _ in range(1 + turns):
        for size, (found, work) in ready.items():
            for name, job in found.items():
                started, times = thread_time(), least.setdefault(name, {})
                job()
                times[size] = min((thread_time() - started) / work * 1e12, times.get(size, 1e99))
    return least


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweeps", nargs="*", default=[*SWEEPS], help=", ".join(SWEEPS))
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--all", action="store_true", help="print every shape's picoseconds")
    arguments, worst = parser.parse_args(), 0
    os.environ["GLASSNET_THREADS"] = "1"
    for sweep in arguments.sweeps:
        for job, found in costs(SWEEPS[sweep], arguments.turns).items():
            sizes, times = [*found], np.array([*found.values()])
            steepness = times[1:-1] / np.sqrt(times[:-2] * times[2:])
            size, worst = sizes[1 + steepness.argmax()], max(worst, steepness.max())
            print(f"{sweep:15}{job:8}{steepness.max():5.2f} times its neighbours, at {size}")
            if arguments.all:
                print("   ", *(f"{size}:{time:.0f}" for size, time in found.items()))
    print(f"The worst is {worst:.2f}.")
    return int(worst > STEEPEST)


if __name__ == "__main__":
    sys.exit(main())
