"""A model of gestures on one board, which watches its own accelerometer."""

from array import array
from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import movements, watching
from glassnet.kinds.recordings.collection import LONGEST, RATE
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.microbit import icons, single
from glassnet.microbit.kit import Kit
from glassnet.microbit.layers import (
    DenseLayer,
    dense_layers,
    layer_sizes,
    shape_in_words,
    shortcuts,
)
from glassnet.microbit.simulator.player import LOOK_EVERY, Player
from glassnet.microbit.sources import Setting, activation_files, program_files
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.notes import Note, Option
from glassnet.wording import listed

# What fits a V1, with 1 KB of heap to spare. The firmware tests run the largest model.
WIDEST, MOST_NEURONS, MOST_LAYERS = 32, 56, 3
_LONGEST_NAME = 60  # bytes
_LEVELS = 4095  # on each side of 0, so that 55 products add up within a V1's 31 bits
_SCALE = 64  # by which a board multiplies the inputs, to make whole numbers of them
_MODULES = ("main", "gestures", "sensor", "features", "layers", "judge", "dot")
_STEPS = (
    "A dot means that it is watching. Hold it as it was held for the recordings.",
    "Make a gesture, and pause. It shows the icon once, or nothing if it is unsure.",
)


def build(model: Model, own_main: bytes | None) -> Kit:
    encoder, layers = model.encoder, dense_layers(model)
    assert isinstance(encoder, RecordingEncoder)
    _check_fits(encoder, layers)
    every = [_nearness(model), *layers]
    files = program_files(*(f"gestures/{name}" for name in _MODULES))
    files |= activation_files(*(layer.activation for layer in layers))
    settings = [
        Setting("LENGTH", encoder.length, "the readings that one answer is about"),
        Setting("HOP", watching.HOP, "the readings from one answer to the next"),
        Setting("SURE", watching.SURE, "the least probability at which a gesture is named"),
        Setting("MOVING", watching.MOVING, "the least change that is a movement, in milli-g"),
        Setting("CALM", watching.CALM, "the readings without one, after which a movement is over"),
        Setting("LAGS", encoder.lags),
        Setting("LAYERS", tuple((len(layer.biases), layer.activation) for layer in every)),
        Setting("WIDEST", max(layer_sizes(layers))),
        *single.shortcut_settings(layers),
    ]
    gestures = watching.gestures_of(encoder, model.decoder.size)
    shown = icons.filled_in([gesture.icon for gesture in gestures])
    files["weights.bin"] = b"".join(_weights(encoder, every))
    files["classes.txt"] = "".join(_class_lines(model, encoder, shown)).encode()
    needs = ("shortcuts",) if shortcuts(layers) else ()
    program = single.Program("gestures", files, settings, _STEPS, needs=needs)
    kit = single.kit_of(model, program, own_main)
    advice = "Shorten your own program, if you have one, or train with smaller "
    single.check_space(kit, model, advice, Option("layers"))
    return kit if own_main else replace(kit, icons=tuple(shown))


def name_on_board(name: str) -> str:
    return " ".join(name.split()).encode()[:_LONGEST_NAME].decode(errors="ignore").strip()


def _check_fits(encoder: RecordingEncoder, layers: list[DenseLayer]) -> None:
    if encoder.has_gravity and not encoder.is_of_gestures:
        raise GlassnetError(
            f"This model needs {encoder.rate:g} readings a second, and a micro:bit gives it {RATE}."
            " Export it to C, or train with ",
            Option("rate", RATE),
            ".",
        )
    if not encoder.is_sensed:
        raise GlassnetError(
            f"This model takes recordings of {listed(encoder.channels)}, and a micro:bit gives it"
            " only an accelerometer's x, y and z. Train on those alone, or export it to C."
        )
    if encoder.length > LONGEST:
        raise GlassnetError(
            f"This model takes {encoder.length:,} readings, and a micro:bit has room for {LONGEST}:"
            f" {LONGEST // RATE} seconds, at {RATE} a second. Cut them up with ",
            Option("window", LONGEST // RATE),
            ". If they were made at a higher rate, say so with ",
            Option("rate"),
            ".",
        )
    sizes = layer_sizes(layers)[1:]
    depth = len(sizes) - bool(shortcuts(layers))  # There is room for one shortcut besides.
    if max(sizes) > WIDEST or sum(sizes) > MOST_NEURONS or depth > MOST_LAYERS:
        limits = f"{MOST_NEURONS} neurons in {MOST_LAYERS} layers, and {WIDEST} in one"
        raise GlassnetError(
            f"This {shape_in_words(layers)} network is too large for a V1 that watches for"
            f" gestures. The limit is {limits}. ",
            Note("Train it with ", Option("layers", 16), "."),
        )


def _nearness(model: Model) -> DenseLayer:
    """|x - c|² ≤ reach² is the same as 2 c·x + reach² - |c|² ≥ |x|², and a neuron can sum that."""
    familiar = model.familiar
    centres = _SCALE * (familiar.centres.array if familiar else np.zeros((1, *model.encoder.shape)))
    reach = _SCALE * watching.LEEWAY * (familiar.reach if familiar else 1e6)
    return DenseLayer(2 * _SCALE * centres.T, reach**2 - np.vecdot(centres, centres), "")


def _weights(encoder: RecordingEncoder, layers: list[DenseLayer]) -> Iterator[bytes]:
    yield np.column_stack([encoder.centres, encoder.scales]).astype("<f4").tobytes()
    for weights, biases, *_ in layers:
        for row, bias in zip(weights.T, biases, strict=True):
            step = float(np.abs(row).max()) / _LEVELS or 1.0
            yield (row / step).round().astype("<i2").tobytes()
            yield np.array([step, bias], "<f4").tobytes()


def _class_lines(model: Model, encoder: RecordingEncoder, shown: list[str]) -> Iterator[str]:
    rules = watching.rules_of(encoder, model.decoder.size)
    for name, icon, rule in zip(model.decoder.output_names(), shown, rules, strict=True):
        figures = [f"{figure:g}" for figure in rule]
        yield "\t".join([name_on_board(name), icons.picture_of(icon), *figures]) + "\n"


def play(player: Player, model: Model) -> Iterator[bool]:
    assert isinstance(model.encoder, RecordingEncoder)
    return (_replay if player.recordings else _swing)(player, model, model.encoder)


def _move(player: Player, readings: Array) -> Iterator[bool]:
    for values in movements.in_milli_g(readings):
        player.board.accelerometer.values = values
        yield from player.wait(lambda: False, 1000 / RATE - 1)


def _replay(player: Player, model: Model, encoder: RecordingEncoder) -> Iterator[bool]:
    """A movement must be named once, and whatever stands for doing nothing, never."""
    held, printed = movements.FLAT, player.board.printed
    rules = watching.rules_of(encoder, model.decoder.size)
    names = map(name_on_board, model.decoder.output_names())
    quiet = {name for name, rule in zip(names, rules, strict=True) if not rule.moving}
    yield from _move(player, movements.rest(held, encoder.length))
    for readings, label, place, *_ in player.recordings:
        yield from _move(player, movements.lead_in(readings, held, encoder.length))
        start, played = player.room.clock.now, movements.played(readings, encoder.length)
        if player.kit.program != "own":
            printed.clear()
        for _ in _move(player, played):
            yield True
            start += LOOK_EVERY * bool(printed)  # The wait for its answer is over.
        held, name = played[-1], name_on_board(str(label))
        if player.kit.program == "own":
            player.report.printed = list(printed)
            continue
        # A pose is announced on arrival, which may be before its recording or after another's.
        said = [word for word in player.said("gesture") if word not in quiet]
        is_right = said == ([] if name in quiet else [name])
        player.record(place, ", ".join(said) or "nothing", start, is_right)


def _swing(player: Player, model: Model, encoder: RecordingEncoder) -> Iterator[bool]:
    """With no recordings, the board's own arithmetic is checked on made-up movements."""
    rng = np.random.default_rng(player.rng.getrandbits(32))
    yield from _move(player, movements.rest(movements.FLAT, encoder.length))
    for number in range(1, player.changes + 2):
        start, readings = player.room.clock.now, movements.made_up(encoder.length, rng)
        yield from _move(player, readings)
        series = np.column_stack([readings, np.linalg.norm(readings, axis=1)])
        rings = [array("h", row) for row in (1000 * series.T).round().astype(int).tolist()]
        sensor = SimpleNamespace(rings=rings, start=0, listen=lambda: None)
        outputs = player.board.modules["layers"].run(sensor)
        wanted = model.outputs(encoder.scaled(encoder.features([readings])))[0]
        said = model.decoder.output_names()[int(np.argmax(outputs))]
        is_right = len(outputs) == len(wanted) and np.allclose(outputs, wanted, atol=0.02)
        player.record(f"made-up swing {number}", said, start, is_right)
