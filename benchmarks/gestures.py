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


def unfamiliar(collection, each, seed=0):
    """The shares that are called unfamiliar: of each class left out in turn, and of the others."""
    collection, shares = collection.without_empty_classes(), []
    for name in collection.classes:
        left_out = [r.readings for r in collection.recordings if r.label == name]
        rest = replace(collection, recordings=[r for r in collection.recordings if r.label != name])
        model, others = draw(rest, each, seed)
        known = [r.readings for r in others]
        shares.append([model.unfamiliar(x).mean() for x in (left_out, known)])
    return np.mean(shares, axis=0)


if __name__ == "__main__":
    headings = ("3 a class", "10 a class", "Unfamiliar", "if known")
    print(f"{'Per cent wrong':20}" + "".join(f"{heading:>12}" for heading in headings))
    table = []
    for path in map(Path, sys.argv[1:]):
        collection = read_recordings(path)
        table.append([np.mean([error(collection, n, s) for s in range(DRAWS)]) for n in (3, 10)])
        table[-1] += [*np.mean([unfamiliar(collection, 10, seed) for seed in range(5)], axis=0)]
        print(f"{path.name:20}" + "".join(f"{share:12.1%}" for share in table[-1]), flush=True)
    print(f"{'mean':20}" + "".join(f"{mean:12.1%}" for mean in np.mean(table, axis=0)))
