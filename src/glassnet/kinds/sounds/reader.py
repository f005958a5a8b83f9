"""Datasets and inputs from sound files: one, or a folder or a zip of them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.folders import Listing, list_files
from glassnet.data.recoding import class_codes
from glassnet.data.signals.labels import labels_of, listed_labels
from glassnet.errors import GlassnetError
from glassnet.kinds import SOUND_SUFFIXES
from glassnet.kinds.sounds.encoder import SoundEncoder
from glassnet.kinds.sounds.events import events_in
from glassnet.kinds.sounds.files import Sound, from_file
from glassnet.kinds.sounds.learning import sounds_to_learn, spectrograms
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.tasks.answers import Inputs
from glassnet.tasks.source import DataSource
from glassnet.tasks.takes import whole_takes

SAMPLE = Path(__file__).with_name("words.zip")
# Only a browser opens the last four.
_SUFFIXES = (*SOUND_SUFFIXES, ".m4a", ".aac", ".wma", ".webm")


def sound_files(listing: Listing) -> Listing:
    return {p: give for p, give in listing.items() if give and p[-1].lower().endswith(_SUFFIXES)}


def recognises(source: DataSource) -> bool:
    files = [parts for parts, give in source.listing.items() if give]
    return not source.holds_files or len(sound_files(source.listing)) > len(files) / 2.5


def labelled(listing: Listing) -> dict[tuple[str, ...], str]:
    """Edge Impulse lists its own labels. A file with none, or with several, is left out."""
    labels, given = labels_of(sound_files(listing)), listed_labels(listing)
    found = {parts: given.get(parts, [(label, 0, 1)]) for parts, label in labels.items()}
    return {parts: each[0][0] for parts, each in found.items() if len(each) == 1}


def _sounds(source: DataSource, *options: str) -> list[Sound]:
    source.allow_only("sounds", *options)
    if not (source.built_in or source.holds_files):
        folder = Path(str(source)).resolve().parent.name
        return [from_file(lambda: source.file, str(source), folder)]
    listing = list_files(SAMPLE) if source.built_in else source.listing
    labels = labelled(listing)
    if not labels:
        raise GlassnetError(f"{source} has no WAV, FLAC, Ogg or MP3 files in it.")
    files = ((give, parts) for parts, give in listing.items() if give and parts in labels)
    return [from_file(give, "/".join([str(source), *p]), labels[p]) for give, p in files]


def read_dataset(source: DataSource) -> Dataset:
    if not (source.built_in or source.holds_files):
        raise GlassnetError(
            f"{source} is one sound. Give a folder with a subfolder for each class."
        )
    sounds, options = _sounds(source, "window", "rate"), source.options
    unsplit, _ = sounds_to_learn(sounds, str(source), options.seed, **options.own)
    return replace(unsplit.held_out(options), name=source.built_in or Dataset.name)


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    encoder, notes = model.encoder, list[str]()
    assert isinstance(encoder, SoundEncoder)
    sounds, takes, rates = spectrograms(_sounds(source), encoder.analysis, notes)
    inputs = [encoder.of_parts(x, encoder.examples_in(x)) for x in takes]
    labels, known = [sound.label for sound in sounds], model.decoder.output_names()
    folders = [Path(sound.place).parent.name for sound in sounds]  # perhaps of a single class
    is_by_folder = {*folders} <= {*known} and not {*labels} <= {*known}
    codes = class_codes(folders if is_by_folder else labels, model.decoder, str(source))
    examples = Examples(np.vstack(inputs), codes.repeat([*map(len, inputs)]))
    return examples, [*notes, *encoder.notes_on(min(rates))]


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    encoder = model.encoder
    assert isinstance(encoder, SoundEncoder)
    hop = encoder.analysis.hop
    for sound in _sounds(source, "timeline"):
        try:
            powers, rate = sound.powers(encoder.analysis)
        except GlassnetError as error:
            yield Inputs(error, [sound.place])
            continue
        notes = encoder.notes_on(rate)
        if "timeline" in source.options.own:
            parts = events_in(powers, encoder.frames, hop)
            spans = [(part.start * hop, part.stop * hop) for part in parts]
            inputs = encoder.of_parts(powers, parts)
            yield Inputs(inputs, [sound.place] * len(parts), notes, spans=spans)
        else:
            inputs = encoder.of_parts(powers, encoder.examples_in(powers))
            yield whole_takes(model, [inputs], [sound.place], notes)
