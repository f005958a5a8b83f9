"""One board for each neuron, in the simulator. benchmarks/microbit.py runs these for longer."""

import dataclasses
import itertools
import random
import struct

import numpy as np
import pytest

from glassnet.microbit.building import build_kits
from glassnet.microbit.simulator.player import run_trials
from glassnet.microbit.simulator.room import Room
from tests.microbit.models import (
    engine_after,
    penguin_model,
    settings_of,
    starting_weights,
    switch_model,
    table_model,
)


@pytest.fixture
def room():
    with Room(loss=0.3) as room:
        yield room
        room.check_running()


def kit_of(model, seed=1, **options):
    return build_kits(model, "neurons", seed=seed, **options)[0]


def verdicts(room, kits, changes=None):
    return [a.verdict for report in run_trials(room, kits, changes) for a in report.answers]


def outputs(board):
    return [float(line.split()[1]) for line in board.printed if line.startswith("output")]


def learn(room, output):
    assert room.clock.run_until(lambda: "learned" in "".join(output.printed), 600_000)
    room.clock.run(3000)


def truth_table(room, boards):
    shown = []
    for name in ("input-0", "input-1") * 2:
        boards[name].buttons["a"].press()
        room.clock.run(3000)
        shown.append(boards["output-0"].display.text)
    return shown


def test_six_teams_at_once(room, xor):
    assert verdicts(room, build_kits(xor, "neurons", teams=6, seed=1), 40) == ["right"] * 6 * 41


def test_the_counter(room, counter):
    assert verdicts(room, [kit_of(counter)], 4) == ["right"] * 5


@pytest.mark.parametrize(
    "model",
    [switch_model((3, 2)), table_model((2, 3, 2, 1)), table_model((3, 4, 3)), penguin_model()],
    ids=["no hidden layer", "number", "classes", "categories"],
)
def test_other_models(room, model):
    assert verdicts(room, [kit_of(model)], 6) == ["right"] * 7


def test_two_builds_on_one_channel_keep_apart(room, xor):
    kits = [kit_of(xor, seed=None), kit_of(xor, seed=None), kit_of(switch_model((2, 2, 1)))]
    assert len({kit.channel for kit in kits}) == 1
    assert verdicts(room, kits, 20) == ["right"] * 3 * 21


def test_the_trial_notices_wrong_and_stuck_boards(room, xor):
    wrong = dataclasses.replace(kit_of(switch_model((2, 2, 1))), model=xor)
    stuck = kit_of(xor)
    stuck.boards["hidden-0-1"]["main.py"] = b""
    assert verdicts(room, [wrong, stuck]) == ["wrong"] * 4 + ["stuck"]


def test_no_answer_mixes_inputs_however_the_boards_are_treated(room):
    """Every printed value must be the model's for one of the eight rows."""
    model, rng = switch_model((3, 3, 3, 1), "tanh"), random.Random(0)
    boards = room.add(kit_of(model))
    inputs, output, printed = list(boards.values())[:3], boards["output-0"], []
    room.air.on_packet = lambda sent: heard.append(sent.packet)
    heard = []
    for _ in range(600):
        rng.choice(inputs).buttons["a"].press()
        if rng.random() < 0.03:
            rng.choice(list(boards.values())).plug_in()
        if heard and room.air.radios:  # an echo of some old packet, and a stranger's
            rng.choice(room.air.radios).enqueue(rng.choice(heard))
            rng.choice(room.air.radios).enqueue(rng.randbytes(rng.choice([0, 3, 18, 40])))
        room.clock.run(rng.expovariate(1 / 150))
        printed += outputs(output)
        output.printed.clear()
    allowed = model.predict_proba(list(itertools.product((0, 1), repeat=3)))
    assert len(printed) > 100
    assert np.abs(allowed - printed).min(axis=0).max() < 1e-4

    room.clock.run(4000)
    row = [int(board.display.text) for board in inputs]
    last = [*printed, *outputs(output)][-1]
    assert last == pytest.approx(model.predict_proba(row)[0, 0], abs=1e-4)


def test_boards_show_their_names_and_start_in_any_order(room, xor):
    boards = room.add(kit_of(xor))
    room.clock.run(1000)
    assert [b.display.text for b in boards.values()] == ["in0", "in1", "h0-0", "h0-1", "out0"]
    for seed in range(4):
        for board in boards.values():
            board.unplug()
        for board in random.Random(seed).sample(list(boards.values()), 5):
            board.plug_in()
            room.clock.run(2500)
        assert truth_table(room, boards) == ["1", "0", "1", "0"]


@pytest.mark.parametrize(("missing", "shown"), [("input-1", "?in1"), ("hidden-0-0", "?h0-0")])
def test_the_output_names_a_missing_board(room, xor, missing, shown):
    boards = room.add(kit_of(xor))
    room.clock.run(4000)
    boards[missing].unplug()
    boards["input-0"].buttons["a"].press()
    room.clock.run(3000)
    assert boards["output-0"].display.text == shown
    boards[missing].plug_in()
    room.clock.run(2000)
    assert boards["output-0"].display.text == "1"


def test_learning_takes_the_engines_steps_despite_loss(room):
    model = switch_model((2, 3, 1), "tanh")
    kit = kit_of(model, learn=True)
    boards = room.add(kit)
    room.clock.run(8000)
    boards["input-0"].unplug()
    room.clock.run(1000)
    steps = boards["output-0"].modules["link"].tags[-1] - 10_000
    start = starting_weights(kit)
    hidden, output = engine_after(model, start[:-1], start[-1], steps)
    weights = [board.modules["settings"].WEIGHTS for board in list(boards.values())[2:]]
    assert steps > 30
    np.testing.assert_allclose(weights[:-1], hidden, atol=1e-4)
    np.testing.assert_allclose(weights[-1], output, atol=1e-4)


def test_boards_that_stall_start_again_together(room, xor):
    kit = kit_of(xor, learn=True)
    for name in ("hidden-0-0", "hidden-0-1", "output-0"):  # Twins can never learn XOR.
        kit.boards[name]["settings.py"] += b"WEIGHTS = [0.5, 0.5, 0.5]\n"
    boards = room.add(kit)
    learn(room, boards["output-0"])
    assert "try 2, step 0" in boards["output-0"].printed
    assert truth_table(room, boards) == ["1", "0", "1", "0"]


def test_learning_survives_power_cuts_and_a_swapped_board(room, xor):
    kit = kit_of(xor, learn=True)
    boards = room.add(kit)
    output, hidden = boards["output-0"], boards["hidden-0-0"]
    for board in boards.values():
        room.clock.run(3000)
        board.plug_in()
    learn(room, output)

    hidden.files["a"] = b""  # as if the power went while it was being written
    output.printed.clear()
    for board in boards.values():
        board.plug_in()
    room.clock.run(4000)
    assert truth_table(room, boards) == ["1", "0", "1", "0"]
    assert "step" not in "".join(output.printed)

    hidden.files = dict(kit.boards["hidden-0-0"])
    hidden.plug_in()
    room.clock.run(1000)
    truth_table(room, boards)
    learn(room, output)
    assert truth_table(room, boards) == ["1", "0", "1", "0"]


def test_holding_a_on_the_output_board_forgets(room, xor):
    kit = kit_of(xor, learn=True)
    kit.boards["output-0"]["a"] = struct.pack("<i3f", 19_800, 1, 2, 3)
    output = room.add(kit)["output-0"]
    output.buttons["a"].is_held = True
    room.clock.run(1000)
    assert list(output.printed) == ["try 2, step 0"]
    assert settings_of(kit.boards["output-0"])["WEIGHTS"] != output.modules["settings"].WEIGHTS
