"""Recordings that a model has not learned, played into a board's accelerometer.

python -m benchmarks.gestures_on_boards [--firmware 1|2] [--most N] [--draws N] FILE.json...

Without --firmware, the board is the simulator's, which is far quicker than the emulated one.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np

from benchmarks.gestures import draw
from glassnet.kinds.recordings import movements
from glassnet.kinds.recordings.reader import read_recordings
from glassnet.kinds.recordings.watching import rules_of
from glassnet.microbit.building import build_kits
from glassnet.microbit.simulator.room import Room
from tests.microbit import emulated


class Simulated:
    def __init__(self, kit):
        self.room = Room()
        self.board = self.room.add(kit)["board"]

    def play(self, readings):
        self.board.printed.clear()
        for values in movements.in_milli_g(readings):
            self.board.accelerometer.values = values
            self.room.clock.run(20)
        self.room.check_running()
        return [line[8:] for line in self.board.printed if line.startswith("gesture ")]


def trial(collection, seed, firmware, most):
    """Whether each movement was named once and rightly, and each rest or tilt was not named."""
    model, others = draw(collection, 10, seed)
    (kit,), length, rng = (
        build_kits(model, "single"),
        model.encoder.length,
        np.random.default_rng(seed),
    )
    rules = dict(zip(model.decoder.names, rules_of(model.encoder, model.decoder.size), strict=True))
    board = emulated.Watched(kit, firmware) if firmware else Simulated(kit)
    held, named = movements.FLAT, []
    quiet = [board.play(movements.rest(held, length)) == []]
    classes = [[r for r in others if r.label == name] for name in rules if rules[name].moving]
    in_turn = filter(None, itertools.chain(*itertools.zip_longest(*classes)))
    for readings, label, *_ in itertools.islice(in_turn, most):
        # Being turned to where the recording starts is a tilt. Only a learned pose may be named.
        said = board.play(movements.lead_in(readings, held, length))
        quiet.append(all(rules[name].resting for name in said))
        played = movements.played(readings, length)
        named.append([name for name in board.play(played) if not rules[name].resting] == [label])
        held = played[-1]
    for number in range(most // 2):
        way = rng.normal(size=(1, 3))
        turn = movements.lead_in(way, held, length)
        said, held = board.play(turn[25 * (number % 2) :]), turn[-1]  # slowly, and then at once
        poses = [
            name for name, rule in rules.items() if rule.resting and held @ rule[2:5] > rule.least
        ]
        quiet.append(all(name in poses for name in said))
    return named, quiet


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--firmware", type=int, choices=(1, 2))
    parser.add_argument("--most", type=int, default=30, help="movements from each model")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    for path in options.files:
        collection = read_recordings(path)
        if options.firmware:
            model, others = draw(collection, 10, 0)
            stream = np.vstack([recording.readings for recording in others[:2]])
            pace = emulated.pace_of(build_kits(model, "single")[0], stream, options.firmware)
            print("At most {} ms between answers; a reading at most {} ms late.".format(*pace))
        results = [
            trial(collection, s, options.firmware, options.most) for s in range(options.draws)
        ]
        named, quiet = (np.concatenate(part) for part in zip(*results, strict=True))
        print(
            f"{path.name}: {named.sum()} of {len(named)} movements named once and rightly;"
            f" quiet in {quiet.sum()} of {len(quiet)} rests and tilts",
            flush=True,
        )
