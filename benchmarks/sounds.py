"""How often a model of sounds is right, from a few examples of each class.

python benchmarks/sounds.py DIGITS [FOLDER...]

DIGITS is the Free Spoken Digit Dataset, as DIGIT/SPEAKER_TAKE.wav. Each other folder has a
subfolder for each class, and is also given to a random forest on statistics of the spectrum.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

import glassnet
from glassnet.data.folders import list_files
from glassnet.data.signals.spectrum import Bands
from glassnet.kinds.sounds.files import Analysis, from_samples
from glassnet.kinds.sounds.learning import sounds_to_learn
from glassnet.tasks.recipes.defaults import recipe_for

DRAWS = 3


def read(path):
    """Each sound's samples and rate, its class, and its file's name."""
    files = [(parts, give) for parts, give in list_files(path).items() if give]
    sounds = [soundfile.read(give().open("rb"), dtype="float32") for _, give in files]
    return sounds, *np.array([(parts[-2], Path(parts[-1]).stem) for parts, _ in files]).T


def learned(sounds, labels, rows, seed=0):
    chosen = [from_samples(*sounds[row], "", str(labels[row])) for row in rows]
    dataset = sounds_to_learn(chosen, "", seed)[0].whole()
    return glassnet.Trainer(dataset, replace(recipe_for(dataset), seed=seed)).finish()


def score(model, sounds, labels, rows):
    return np.mean(model.predict([sounds[row] for row in rows]) == labels[rows])


def digits(sounds, labels, names, is_same, seed=0):
    """For each speaker: from 5 of their own takes of each, or 10 of each other speaker's."""
    speakers, takes = np.array([name.split("_") for name in names]).T
    takes, scores = takes.astype(int), []
    for speaker in np.unique(speakers):
        is_own = speakers == speaker
        train = is_own & (takes < 5) if is_same else ~is_own & (takes < 10)
        model = learned(sounds, labels, np.flatnonzero(train), seed)
        scores.append(score(model, sounds, labels, np.flatnonzero(is_own & ~train)))
    return np.mean(scores)


def beside_a_forest(sounds, labels, seed):
    """From 12 a class. The forest has the mean and deviation of 64 log mel bands."""
    from sklearn.ensemble import RandomForestClassifier

    rng = np.random.default_rng(seed)
    classes = (np.flatnonzero(labels == label) for label in np.unique(labels))
    train = np.concatenate([rng.permutation(rows)[:12] for rows in classes])
    test = np.setdiff1d(np.arange(len(labels)), train)
    mels = Analysis(Bands(64, 20, 7_600, 700), 0.064, 0.016)
    levels = [np.log(from_samples(*sound, "").powers(mels)[0] + 1e-12) for sound in sounds]
    x = np.array([np.r_[each.mean(axis=0), each.std(axis=0)] for each in levels])
    forest = RandomForestClassifier(300, random_state=seed).fit(x[train], labels[train])
    ours = score(learned(sounds, labels, train, seed), sounds, labels, test)
    return ours, forest.score(x[test], labels[test])


if __name__ == "__main__":
    spoken = read(Path(sys.argv[1]))
    for is_same, who in ((True, "the same"), (False, "a new")):
        right = np.mean([digits(*spoken, is_same, seed) for seed in range(DRAWS)])
        print(f"Digits, {who} speaker: {right:.1%}", flush=True)
    for folder in map(Path, sys.argv[2:]):
        sounds, labels, _ = read(folder)
        ours, forest = np.mean([beside_a_forest(sounds, labels, s) for s in range(DRAWS)], axis=0)
        print(f"{folder.name}: {ours:.1%}, and a forest {forest:.1%}", flush=True)
