"""From a model to kits, or to a refusal that says what would fit."""

import hashlib
from dataclasses import replace

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.microbit import learning, single
from glassnet.microbit.kit import Kit, Mode
from glassnet.microbit.layers import (
    DenseLayer,
    check_layers,
    dense_layers,
    layer_sizes,
    shape_in_words,
    switches,
)
from glassnet.microbit.neurons import MAX_BOARDS, Wiring
from glassnet.microbit.sources import program_files
from glassnet.model import Model
from glassnet.notes import Note, Option

# Even channels do not overlap, and these keep clear of 7, where other programs are by default.
CHANNELS = range(10, 82, 2)
MAX_FILES = 500  # of 2 MB each
_SINGLE = Option("mode", "single")


def build_kits(
    model: Model,
    mode: Mode,
    *,
    learn: bool = False,
    teams: int | None = None,
    seed: int | None = None,
    own_main: bytes | None = None,
) -> list[Kit]:
    """One kit, or one for each team.

    Without a seed, every build is a network of its own on the radio. Two people who build the
    same model in one room then do not hear each other.
    """
    _check_options(model, mode, learn, teams, own_main)
    check_layers(model)
    numbered = [*zip([None] if teams is None else range(1, teams + 1), CHANNELS, strict=False)]
    if mode == "single" and not learn:
        kit = model.encoder.entry.part("board").build(model, own_main)
        return [replace(kit, team=team) for team, _ in numbered]
    layers = dense_layers(model)
    if mode == "neurons":
        _check_boards(model, layers, teams or 1)
    rng, kits = np.random.default_rng(seed), []
    for team, channel in numbered:
        weights = learning.untrained(layers, rng) if learn else layers
        if mode == "neurons":
            boards = Wiring(model, weights, learn, channel, _network_number(weights, rng)).boards()
            kits.append(Kit(mode, boards, model, learn, team, channel, _notes_on_inputs(model)))
        else:
            kits.append(replace(single.learning_kit(model, weights), team=team))
    return kits


def logger_kit() -> Kit:
    """The program that `glassnet microbit log` listens to."""
    return Kit("logger", {"logger": program_files("logger")})


def _network_number(layers: list[DenseLayer], rng: np.random.Generator) -> int:
    """Different for different weights, even with one seed. 29 bits are a small int on a board."""
    content = b"".join([rng.bytes(8), *(layer.weights.tobytes() for layer in layers)])
    return int.from_bytes(hashlib.sha256(content).digest()[:4]) >> 3


def _check_options(
    model: Model, mode: Mode, learn: bool, teams: int | None, own_main: bytes | None
) -> None:
    if teams is not None and not 1 <= teams <= len(CHANNELS):
        raise GlassnetError(
            f"There are radio channels for 1 to {len(CHANNELS)} teams, not {teams}."
        )
    kind = model.encoder.entry
    if not kind.board:
        lack = f"A micro:bit lacks the step that makes inputs from {kind.noun}."
        raise GlassnetError(lack, kind.too_large)
    if not kind.on_switches and (mode != "single" or learn):
        raise GlassnetError(
            f"A model of {kind.noun} runs, trained, on one board. Use ", _SINGLE, "."
        )
    if own_main is not None and (mode != "single" or learn):
        raise GlassnetError(
            Option("own_main"), " goes with ", _SINGLE, ", and not with ", Option("learn"), "."
        )


def _check_boards(model: Model, layers: list[DenseLayer], teams: int) -> None:
    boards = sum(layer_sizes(layers))
    if boards > MAX_BOARDS:
        try:
            build_kits(model, "single")
            advice = Note("It fits on one board: use ", _SINGLE, ".")
        except GlassnetError as error:
            advice = Note("It does not fit ", _SINGLE, " either. ", error.note)
        raise GlassnetError(
            f"This {shape_in_words(layers)} network would take {boards:,} boards, and the limit is"
            f" {MAX_BOARDS}. ",
            advice,
        )
    if boards * teams > MAX_FILES:
        raise GlassnetError(
            f"{teams} teams of {boards} boards make {boards * teams:,} files of 2 MB, and the limit"
            f" is {MAX_FILES}. Up to {MAX_FILES // boards} teams fit, or use ",
            _SINGLE,
            ".",
        )


def _notes_on_inputs(model: Model) -> tuple[str, ...]:
    """A column of 0s and 1s has its centre between them, and a scale of 1 at most."""
    inputs = switches(model)
    lowest = min(switch.off for switch in inputs)
    is_plain = bool(model.ranges) and len({switch[1:] for switch in inputs}) == 1  # scaled alike
    has_negatives = is_plain and model.ranges[0][0] < lowest - 0.01
    for name, off, on in inputs:
        if has_negatives or not (off <= 0 <= on and on - off >= 1):
            problem = (
                f"An input board gives only 0 or 1, but the model learned other values of {name}."
            )
            return (Note(problem, " To give it those, use ", _SINGLE, "."),)
    return ()
