"""How often a model of gestures is wrong, when it has learned from only a few recordings.

python benchmarks/gestures.py FILE.json...
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import glassnet
from glassnet.kinds.recordings.learning import answers_of
from glassnet.kinds.recordings.reader import read_recordings, recordings_dataset
from glassnet.tasks.recipes.defaults import recipe_for

DRAWS = 20


def draw(collection, each, seed):
    """A model of `each` recordings a class, leaving two or more, and the recordings left."""
    rng, labels = np.random.default_rng(seed), answers_of(collection).values
    classes = (np.flatnonzero(labels == code) for code in np.unique(labels))
    rows = np.concatenate([rng.permutation(rows)[: min(each, len(rows) - 2)] for rows in classes])
    learned = replace(collection, recordings=[collection.recordings[row] for row in rows])
    dataset = recordings_dataset(learned, seed, scored=False)
    model = glassnet.Trainer(dataset, replace(recipe_for(dataset), seed=seed)).finish()
    return model, [r for row, r in enumerate(collection.recordings) if row not in rows]


def error(collection, each, seed):
    model, others = draw(collection, each, seed)
    return np.mean(model.predict([r.readings for r in others]) != [r.label for r in others])


if __name__ == "__main__":
    print(f"{'Per cent wrong':20}{'3 a class':>12}{'10 a class':>12}")
    table = []
    for path in map(Path, sys.argv[1:]):
        collection = read_recordings(path)
        table.append([np.mean([error(collection, n, s) for s in range(DRAWS)]) for n in (3, 10)])
        print(f"{path.name:20}{table[-1][0]:12.1%}{table[-1][1]:12.1%}", flush=True)
    print(f"{'mean':20}" + "".join(f"{mean:12.1%}" for mean in np.mean(table, axis=0)))
