"""Errors from a few photos a class, and how well photos of other things are called unfamiliar.

python benchmarks/photos.py SET.zip...
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import glassnet
from glassnet.data.folders import list_files
from glassnet.data.pictures.folders import find_pictures
from glassnet.kinds.photos.learning import looks_at, photos_dataset
from glassnet.kinds.photos.mobilenet import pretrained
from glassnet.kinds.pictures.gathering import gather
from glassnet.tasks.recipes.defaults import recipe_for

DRAWS = 20
FRESH = 1  # part of the seed. Raise it after choosing anything on these draws


def trial(photos, others, each, seed):
    """The shares of its own other photos that are wrong and unfamiliar, and then of `others`."""
    rng, labels = np.random.default_rng([seed, each, FRESH]), photos.answers.values
    is_test = np.ones(len(labels), bool)
    for label in np.unique(labels):
        is_test[rng.permutation(np.flatnonzero(labels == label))[:each]] = False
    dataset = photos_dataset(pretrained(), photos._replace(is_test=is_test))
    trainer = glassnet.Trainer(replace(dataset, test=None), recipe_for(dataset))
    model, test = trainer.finish(), dataset.test
    wrong = model.outputs(test.inputs).argmax(axis=1) != test.targets
    strange = [model.familiar.lacks(x).mean() for x in (test.inputs, model.encoder.centred(others))]
    return wrong.mean(), *strange


if __name__ == "__main__":
    look = partial(looks_at, pretrained(), closer=True)
    sets = {
        path.stem: gather(find_pictures(path.name, list_files(path)), look)
        for path in map(Path, sys.argv[1:])
    }
    for each in (10, 30):
        print(f"{each} a class{'wrong':>12}{'own unfamiliar':>16}{'others unfamiliar':>19}")
        table = {}
        for name, photos in sets.items():
            others = np.vstack([x[0] for p in sets.values() if p is not photos for x in p.values])
            table[name] = np.mean([trial(photos, others, each, s) for s in range(DRAWS)], axis=0)
        for name, row in (table | {"mean": np.mean([*table.values()], axis=0)}).items():
            print(f"{name:14}{row[0]:8.1%}{row[1]:16.1%}{row[2]:19.1%}", flush=True)
