"""`glassnet train mnist` from start to exit, beside a scikit-learn script that does the same.

Both read MNIST's zipped files, train 784-16-16-10 at batch 100 for 20 epochs, and score it. The
first run of glassnet has an empty cache, so it compiles. Needs Linux or macOS.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from time import perf_counter

from glassnet.data.pictures.idx import MNIST_FOLDER

SCRIPT = """
import gzip, json, sys
import numpy as np
from sklearn.neural_network import MLPClassifier

def read(name, header):
    with gzip.open(f"{sys.argv[1]}/{name}-ubyte.gz") as file:
        return np.frombuffer(file.read(), np.uint8, offset=header)

def split(name):
    x = read(f"{name}-images-idx3", 16).reshape(-1, 784) / np.float32(255)
    return x, read(f"{name}-labels-idx1", 8)

network = MLPClassifier(
    (16, 16), activation="logistic", learning_rate_init=0.01, batch_size=100, max_iter=20,
    n_iter_no_change=20, random_state=0,
)
print(json.dumps({"test_accuracy": network.fit(*split("train")).score(*split("t10k"))}))
"""
DEFAULT = "-m glassnet train mnist --json -o model.safetensors"
TRAIN = f"{DEFAULT} --batch-size 100 --epochs 20"


def run(arguments, folder, **environment):
    """Seconds, peak megabytes, accuracy, and the seconds of learning."""
    started = perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, "NUMBA_CACHE_DIR": folder, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    report = json.load(process.stdout)
    peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    learning = sum(report.get("epoch_seconds", ()))
    return perf_counter() - started, peak / 1e6, report["test_accuracy"], learning


def main():
    with tempfile.TemporaryDirectory() as folder:
        first, warm, peers = run(TRAIN.split(), folder), [], []
        for threads in sorted({1, os.cpu_count()}):
            peers.append(run(["-c", SCRIPT, MNIST_FOLDER], folder, OMP_NUM_THREADS=str(threads)))
            warm += [run(TRAIN.split(), folder) for _ in range(3)]
    results = {
        "scikit-learn": min(peers),
        "glassnet, first run": first,
        "glassnet, compiled": statistics.median_low(warm),
    }
    for name, (seconds, megabytes, accuracy, _) in results.items():
        print(
            f"{name:20}{seconds:6.2f} s{min(peers)[0] / seconds:6.2f} x as fast"
            f"{megabytes:6.0f} MB{accuracy:8.2%} right"
        )
    with tempfile.TemporaryDirectory() as folder:
        first, *later = (run(DEFAULT.split(), folder) for _ in range(6))
    seconds, *_, learning = statistics.median_low(later)
    print(f"By default, the first takes {first[0] / seconds:.2f} times as long as a later one,")
    print(f"and that takes {seconds / learning:.2f} times as long as its learning.")


if __name__ == "__main__":
    main()
