"""Examples that were encoded for one model, encoded again for another."""

from collections.abc import Sequence

import numpy as np

from glassnet.data import curves
from glassnet.data.dataset import Subset
from glassnet.data.encoder import Encoded, Encoder, finite_numbers
from glassnet.data.tables.cells.spelling import key_among
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, Decoder
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import listed


def inputs_for(encoder: Encoder, subset: Subset) -> Encoded:
    if encoder == subset.encoder:
        return Encoded(subset.inputs)
    if subset.raw is not None:
        found = subset.raw(encoder)
        inputs, notes = found if isinstance(found, Encoded) else (found, ())
        return Encoded(inputs if subset.rows is None else inputs[subset.rows], notes)
    return Encoded(encoder.from_array(subset.encoder.as_raw(subset.inputs)))


def targets_for(decoder: Decoder, subset: Subset) -> Array:
    """Raises if the decoder cannot give these answers."""
    old, targets = subset.decoder, subset.targets
    if decoder == old or (isinstance(old, BitsDecoder) and _same_kind(decoder, old)):
        return targets  # type: ignore[no-any-return]
    if isinstance(old, ClassDecoder):
        found, codes = np.unique(targets, return_inverse=True)
        answers = np.array(old.names)[found]
    elif old.quantities and (decoder.kind == "class" or len(decoder.quantities) == old.size):
        answers, codes = old.decode_targets(targets), np.arange(len(targets))
    else:
        raise GlassnetError(_other_answers(decoder, old))

    if isinstance(decoder, ClassDecoder) and answers.ndim == 1:
        if old.quantities:  # whole numbers come back from their scaling a little off
            answers = answers.round(3)
        return class_codes(answers.tolist(), decoder, "The data")[codes]
    if not decoder.quantities or answers.size != len(answers) * decoder.size:
        raise GlassnetError(_other_answers(decoder, old))
    names, wanted = old.output_names(), decoder.output_names()
    if answers.ndim == 2 and sorted(names) == sorted(wanted):
        answers = answers[:, [names.index(name) for name in wanted]]
    try:
        return decoder.encode(finite_numbers(_on_its_clock(decoder, old, answers)))[codes]
    except GlassnetError:
        raise GlassnetError(_other_answers(decoder, old)) from None


def _on_its_clock(decoder: Decoder, old: Decoder, answers: Array) -> Array:
    """0:30 is 24.5 to a model of bedtimes, and 0.5 to another. `answers` are in its order."""
    starts = {part.name: part.day_start for part in old.quantities}
    columns = list(answers.reshape(len(answers), -1).T)
    for i, (part, given) in enumerate(zip(decoder.quantities, old.quantities, strict=False)):
        if (start := part.day_start) != starts.get(part.name, given.day_start):
            columns[i] = (columns[i].round(4) - start) % 24 + start  # scaling blurs midnight
    return np.column_stack(columns).reshape(answers.shape)


def widened(decoder: Decoder, targets: Array) -> Decoder:
    """The decoder, with limits that leave room for these targets too."""
    parts = []
    for i, part in enumerate(decoder.quantities):
        amounts, limits = part.decode_targets(targets[:, [i]]), part.limits
        if limits and not limits[0] <= amounts.min() <= amounts.max() <= limits[1]:
            more = curves.limits(amounts)
            limits = min(limits[0], more[0]), max(limits[1], more[1])
        parts.append(part.model_copy(update={"limits": limits}))
    if len(parts) > 1:
        return decoder.model_copy(update={"parts": tuple(parts)})
    return parts[0] if parts else decoder


def answers_alike(decoder: Decoder, other: Decoder) -> bool:
    """Whether an output means the same to both, whatever their limits."""
    ours, theirs = ([(q.name, q.centre, q.scale) for q in d.quantities] for d in (decoder, other))
    return ours == theirs if ours else decoder == other


def class_codes(labels: Sequence[object], decoder: Decoder, place: str) -> Array:
    """The targets for examples with these labels, which were found in that place."""
    if not isinstance(decoder, ClassDecoder):
        raise GlassnetError(f"{place} holds classes, which this model did not learn.")
    places = class_places(labels, decoder)
    if unknown := {str(label) for label, code in zip(labels, places, strict=True) if code < 0}:
        raise GlassnetError(
            f"{place} has classes that the model lacks: {listed(sorted(unknown))}."
            f" It knows: {listed(decoder.names)}."
        )
    return places


def class_places(names: Sequence[object], decoder: ClassDecoder) -> Array:
    """Which of the decoder's classes each name is, or -1. A folder "7" is the class 7."""
    key = key_among(map(_text, decoder.names))
    places = {key(_text(name)): place for place, name in enumerate(decoder.names)}
    found = {name: places.get(key(_text(name)), -1) for name in set(names)}
    return np.array([found[name] for name in names], np.int32)


def _text(name: object) -> str:
    return str(int(name)) if isinstance(name, float) and name.is_integer() else str(name)


def _same_kind(decoder: Decoder, other: Decoder) -> bool:
    return (decoder.kind, decoder.size) == (other.kind, other.size)


def _other_answers(decoder: Decoder, other: Decoder) -> str:
    gives, has = (listed(each.output_names(), 5) for each in (decoder, other))
    return (
        f"The model answers with {decoder.kind} ({gives}), and the data has {other.kind} ({has})."
    )
