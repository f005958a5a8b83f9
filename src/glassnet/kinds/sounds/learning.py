"""From sounds to a dataset, and the recipe for it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, get_args

import numpy as np

from glassnet.data.dataset import Dataset, Subset
from glassnet.data.encoder import Encoder
from glassnet.data.signals.scaling import copies_of_each, scaling_for
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.sounds.augmentation import features_of_copies
from glassnet.kinds.sounds.encoder import MAX_WINDOW, Rate, SoundEncoder, analysis_for
from glassnet.kinds.sounds.events import events_in, examples_in, heard_in
from glassnet.kinds.sounds.features import IN_TIME, features
from glassnet.kinds.sounds.files import MAX_HOURS, Analysis, Sound
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Dense, Examples
from glassnet.notes import Option
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.splitting import Unsplit, around_copies
from glassnet.tasks.takes import around_takes, originals_of
from glassnet.wording import listed, quoted

_LONGEST_WHOLE = 4.5  # seconds. Where sounds are usually longer, they are cut into single seconds
_COPIES, _FEWEST_UPDATES, _FEWEST_EPOCHS = 12_000, 700, 6
_MUTING = 10
_CLIFF = 100  # times less power just above 4,000 Hz than just below


def spectrograms(
    sounds: Sequence[Sound], analysis: Analysis, notes: list[str]
) -> tuple[list[Sound], list[Array], list[int]]:
    """Those that can be opened, with their spectrograms and rates. The rest are named in notes."""
    found, problems, frames = [], [], 0
    for sound in sounds:
        try:
            found.append((sound, *sound.powers(analysis)))
            frames += len(found[-1][1])
        except GlassnetError as error:
            problems.append(str(error))
        if frames * analysis.hop > MAX_HOURS * 3600:
            raise GlassnetError(f"The sounds are past the limit of {MAX_HOURS} hours.")
    if not found:
        raise GlassnetError(problems[0] if problems else "There are no sounds.")
    notes += [f"Left out a sound. {problem}" for problem in problems[:5]]
    if len(problems) > 5:
        notes.append(f"Left out {len(problems) - 5:,} more that could not be opened.")
    return [x[0] for x in found], [x[1] for x in found], [x[2] for x in found]


def _rate_for(takes: list[Array], rates: list[int], analysis: Analysis) -> Rate:
    """High notes are left out if some files cannot hold them, or they would tell those apart."""
    peaks, spectra = analysis.bands.peaks(), np.array([x.sum(axis=0) for x in takes])
    middle, high = spectra[:, (peaks > 2_500) & (peaks < 3_700)], spectra[:, peaks > 4_600]
    was_slower = middle.min(axis=1) > _CLIFF * high.max(axis=1)  # and has been resampled since
    is_needed = (2 * high.sum(axis=1) > spectra.sum(axis=1)).mean() > 0.05
    return 8_000 if min(rates) < 15_000 or (was_slower.mean() > 0.2 and not is_needed) else 16_000


def _are_steady(takes: list[Array], hop: float) -> bool:
    """Whether most go on for a while, and stay within 10 dB for nearly all of it."""
    heard = (x[heard_in(x)].sum(axis=1) for x in takes)
    steady = (len(x) * hop > 0.8 and np.quantile(x, 0.1) > np.quantile(x, 0.95) / 10 for x in heard)
    return bool(np.mean([*steady]) > 0.8)


def _window_for(takes: list[Array], hop: float, is_steady: bool) -> float:
    """A second, or more if that would cut up sounds that have a beginning and an end."""
    lengths = [(part.stop - part.start) * hop for x in takes for part in events_in(x, len(x), hop)]
    short = [length for length in lengths if length <= _LONGEST_WHOLE]
    if is_steady or 2 * len(short) <= len(lengths):
        return 1.0
    return max(1.0, round(float(np.quantile(short, 0.9)) / 1.5, 1))


def sounds_to_learn(
    sounds: Sequence[Sound], name: str, seed: int = 0, window: Any = None, rate: Any = None
) -> tuple[Unsplit, list[tuple[Sound, slice]]]:
    """Also gives each example's sound, and its frames in that."""
    if window is not None and not (isinstance(window, int | float) and 0.1 <= window <= MAX_WINDOW):
        raise GlassnetError(Option("window"), f" takes 0.1 to {MAX_WINDOW} seconds.")
    if rate not in (None, *get_args(Rate)):
        raise GlassnetError(Option("rate"), " is 8000 or 16000, for sounds. Files may have any.")
    notes: list[str] = []
    probe = analysis_for(16_000, False)
    sounds, takes, rates = spectrograms(sounds, probe, notes)
    rate, is_steady = int(rate or _rate_for(takes, rates, probe)), _are_steady(takes, probe.hop)
    seconds = window or _window_for(takes, probe.hop, is_steady)
    analysis = analysis_for(rate, is_steady)

    @cache
    def takes_for(wanted: Analysis) -> list[Array]:
        return takes if wanted == probe else [sound.powers(wanted)[0] for sound in sounds]

    cut = events_in if window else examples_in
    frames = round(seconds / analysis.hop)
    parts = [
        (i, p) for i, x in enumerate(takes_for(analysis)) for p in cut(x, frames, analysis.hop)
    ]
    classes = tuple(dict.fromkeys(sound.label for sound in sounds))
    answers = Targets(np.array([classes.index(sounds[i].label) for i, _ in parts]), classes)
    if len(classes) < 2:
        found = f"{name} has sounds only of {quoted(classes[0])}"
        raise GlassnetError(f"{found}. Put each of two classes or more in a folder of its own.")
    if len(parts) == len(classes):
        raise GlassnetError(
            f"{name} has only one sound of each class: {listed(classes, 5)}. Put five or more of"
            " each in a folder of its own."
        )

    def pieces(wanted: Analysis) -> list[Array]:
        ratio, found = analysis.hop / wanted.hop, takes_for(wanted)
        return [found[i][int(p.start * ratio) : math.ceil(p.stop * ratio)] for i, p in parts]

    @cache
    def real(wanted: Analysis) -> Array:
        return np.vstack([features(x[None]) for x in pieces(wanted)])

    @cache
    def made_up(rate: Rate, is_steady: bool) -> Array:
        wanted, rng = analysis_for(rate, is_steady), np.random.default_rng([seed, 2])
        how = copies_of_each(len(parts), _COPIES), wanted.bands, is_steady, rng
        return np.stack([features_of_copies(x, *how) for x in pieces(wanted)])

    def raw(encoder: Encoder) -> Array:
        if not isinstance(encoder, SoundEncoder):
            raise GlassnetError("These are sounds, which the model does not take.")
        return encoder.scaled(real(encoder.analysis))

    def copies(learned: Subset) -> Examples:
        encoder: Any = learned.encoder
        examples: Examples = encoder.copies(made_up(encoder.rate, encoder.is_steady), learned)
        return examples

    def build(train: Array, test: Array | None) -> Dataset:
        scaling = scaling_for(made_up(rate, is_steady)[train], answers.values[train])
        if is_steady:  # Its parts differ only by chance.
            scaling["scales"] *= np.where(np.arange(len(scaling["scales"])) < IN_TIME, _MUTING, 1)
        encoder = SoundEncoder(rate=rate, is_steady=is_steady, window=seconds, **scaling)
        dataset = answers.dataset(encoder, lambda rows: raw(encoder)[rows], train, test)
        return replace(dataset, copies=copies).with_raw(raw)

    same, is_cut = originals_of(takes), len(parts) > len(sounds)
    plan = around_copies(same, "sound")
    plan = around_takes(np.array([i for i, _ in parts]), same, answers.values) if is_cut else plan
    cuts = f", cut from {len(sounds):,} takes," * is_cut
    summary = f"{len(parts):,} sounds{cuts} in {answers.classes_in_words()}."
    summary += f" The model hears up to {analysis.bands.highest:,.0f} Hz."
    notes += answers.notes_on_rare_classes(np.arange(len(parts)))
    unsplit = Unsplit(build, answers, lambda _: plan, (summary, *notes))
    return unsplit, [(sounds[i], part) for i, part in parts]


def sound_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    """With 32 neurons, a model of a few words fits in 64 kB as floats."""
    examples = len(dataset.train) * (1 + copies_of_each(len(dataset.train), _COPIES))
    return Recipe(
        layers=(Dense(32 if dataset.decoder.size <= 6 else 64, "relu"),),
        learning_rate=0.005,
        batch_size=64,
        epochs=max(math.ceil(_FEWEST_UPDATES * 64 / examples), _FEWEST_EPOCHS),
        weight_decay=0.5,
    )
