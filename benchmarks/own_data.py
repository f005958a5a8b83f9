"""glassnet's defaults on users' kinds of data, beside scikit-learn's MLP.

python benchmarks/own_data.py tables [FOLDER]    # FOLDER has penguins.csv and the like
python benchmarks/own_data.py pictures FOLDER    # FOLDER has Fashion-MNIST's IDX files
python benchmarks/own_data.py scale [ROWS ...]   # not on Windows, which has no `wait4`
"""

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np
from PIL import Image
from sklearn import datasets
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import glassnet
from glassnet.data.dataset import Dataset
from glassnet.data.pictures.idx import read_split
from glassnet.data.tables.frames import as_table
from glassnet.data.tables.reading import read_table
from glassnet.data.tables.table import Table
from glassnet.tasks.options import DataOptions
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.tasks.tables import table_dataset

SEEDS = range(5)
PUBLIC_TABLES = {
    "penguins.csv": "species",
    "iris.data": "5",
    "winequality-red.csv": "quality",
    "mpg.csv": "mpg",
}
COLUMNS = 50


def tables(folder: str | None = None) -> None:
    """Both learn from the same five folds, with the same filled and one-hot columns."""
    print(f"{'table':22}{'glassnet':>9}{'MLP':>8}{'points':>8}{'times faster':>14}")
    for name, table, target in sample_tables(folder):
        runs = [
            both_scores(table_dataset(table, DataOptions(target=target, seed=seed)), seed)
            for seed in SEEDS
        ]
        ours, peer, _, _ = np.mean(runs, axis=0)
        ratio = np.median([peer_seconds / seconds for _, _, seconds, peer_seconds in runs])
        print(
            f"{name:22}{ours:9.3f}{peer:8.3f}{100 * (ours - peer):+8.1f}{ratio:14.1f}", flush=True
        )


def sample_tables(folder: str | None) -> Iterator[tuple[str, Table, str]]:
    for file, target in PUBLIC_TABLES.items() if folder else ():
        yield file, read_table(Path(folder or "", file)), target
    for name in ("breast_cancer", "wine", "digits", "diabetes"):
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield name, as_table(np.c_[y, x]), "1"


def both_scores(data: Dataset, seed: int) -> tuple[float, float, float, float]:
    started = perf_counter()
    trainer = glassnet.Trainer(data, recipe_for(data, Choices(seed=seed)))
    list(trainer.cross_validate())
    score = trainer.model().evaluation.score
    seconds, started = perf_counter() - started, perf_counter()

    is_regression = data.decoder.kind == "number"
    wanted, given = [], []
    for fold in data.folds:
        kind = MLPRegressor if is_regression else MLPClassifier
        peer = make_pipeline(StandardScaler(), kind(random_state=seed))
        answers = peer.fit(fold.train.inputs, fold.train.targets.ravel()).predict(fold.test.inputs)
        given.append(fold.decoder.decode(answers[:, None]) if is_regression else answers)
        wanted.append(
            fold.decoder.decode(fold.test.targets) if is_regression else fold.test.targets
        )
    metric = r2_score if is_regression else accuracy_score
    peer_score = metric(np.concatenate(wanted), np.concatenate(given))
    return score, peer_score, seconds, perf_counter() - started


def pictures(folder: str) -> None:
    """Learn from 50 picture files a class, and answer the 10,000 test pictures."""
    train, test = (read_split(Path(folder), split) for split in ("train", "test"))
    scores = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        rows = np.concatenate(
            [rng.choice(np.flatnonzero(train.labels == k), 50, False) for k in range(10)]
        )
        with tempfile.TemporaryDirectory() as scratch:
            for row in rows:
                Path(scratch, str(train.labels[row])).mkdir(exist_ok=True)
                Image.fromarray(train.images[row]).save(f"{scratch}/{train.labels[row]}/{row}.png")
            data = glassnet.read_data(scratch)
        model = glassnet.train(data, seed=seed)
        peer = MLPClassifier(random_state=seed)
        peer.fit(train.images[rows].reshape(len(rows), -1) / 255, train.labels[rows])
        ours = np.mean(model.predict(test.images).astype(int) == test.labels)
        scores.append((ours, peer.score(test.images.reshape(-1, 784) / 255, test.labels)))
        print(f"seed {seed}: glassnet {scores[-1][0]:.3f}, MLP {scores[-1][1]:.3f}", flush=True)
    print("mean: glassnet {:.3f}, MLP {:.3f}".format(*np.mean(scores, axis=0)))


def scale(*counts: str) -> None:
    """The whole `glassnet train` process, on a CSV file with numbers at full precision."""
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), 100)  # so that compiling is not counted
        _, start_up = measure(Path(scratch), 100)
        print(f"start-up: {start_up / 1e6:.0f} MB")
        for rows in map(int, counts or ("100000", "1000000")):
            seconds, peak = measure(Path(scratch), rows)
            ratio = (peak - start_up) / (rows * COLUMNS * 4)
            print(
                f"{rows:>9,} rows: {seconds:.1f} CPU seconds, {peak / 1e6:.0f} MB,"
                f" which is start-up and {ratio:.1f} times the float32 data",
                flush=True,
            )


def measure(folder: Path, rows: int) -> tuple[float, int]:
    """CPU seconds and peak bytes."""
    rng = np.random.default_rng(0)
    with (folder / "table.csv").open("wb") as file:
        for start in range(0, rows, 10_000):  # in pieces, since a child inherits its parent's peak
            x = rng.normal(size=(min(10_000, rows - start), COLUMNS))
            lines = [[f"x{i}" for i in range(COLUMNS)] + ["y"]] * (start == 0)
            lines += [[*row, row[0] * row[1] + row[2] > 0] for row in x.tolist()]
            file.write("".join(",".join(map(str, line)) + "\n" for line in lines).encode())
    command = [sys.executable, "-m", "glassnet", "train", "table.csv", "--target", "y", "-o", "m"]
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Training on {rows:,} rows failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the MLP's defaults stop before they converge
    commands = {"tables": tables, "pictures": pictures, "scale": scale}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
