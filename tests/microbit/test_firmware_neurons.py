"""One board for each neuron, on the real V1 and V2 firmware."""

import random

import numpy as np
import pytest

from glassnet.microbit.building import build_kits
from glassnet.microbit.hexfile import universal_hex
from glassnet.nn import Add
from tests.microbit import emulated
from tests.microbit.models import (
    engine_after,
    settings_of,
    starting_weights,
    switch_model,
    table_model,
)
from tests.microbit.rig import Bench

ONE = "00900:09900:00900:00900:09990"


def test_the_written_files_answer_xor_on_mixed_boards(xor, cli, tmp_path):
    xor.save(tmp_path / "xor.safetensors")
    cli("microbit", "build", "xor.safetensors", "--mode", "neurons", "-o", "kit", "--seed", 1)
    bench = Bench()
    versions = {"input-0": 1, "input-1": 2, "hidden-0-0": 2, "hidden-0-1": 1, "output-0": 1}
    boards = {
        name: bench.add((tmp_path / "kit" / f"{name}.hex").read_text(), version)
        for name, version in versions.items()
    }
    for row, value, seconds in emulated.play_xor(boards):
        assert value == pytest.approx(xor.predict_proba(row)[0, 0], abs=1e-4)
        assert seconds < 1
    assert len(boards["output-0"].lines("output")) == 4

    bench.run(4.2 - bench.now)  # until a V2 has started, and shown its name
    activations = xor.network.forward(xor.encoder.encode([0, 1]))[0].a[0]
    glows = [boards[f"hidden-0-{i}"].leds() for i in range(2)]
    assert glows == [":".join([str(round(1 + 8 * a)) * 5] * 5) for a in activations]
    assert boards["input-1"].leds() == boards["output-0"].leds() == ONE


def test_boards_survive_loss_strangers_and_a_restart(xor):
    bench, noise = Bench(loss=0.3), random.Random(0)
    boards = emulated.plug_in(bench, build_kits(xor, "neurons", seed=1)[0], [1], ballast=1024)
    output, victim = boards["output-0"], boards["hidden-0-1"]
    list(emulated.play_xor(boards))

    victim.unplug()
    tuning, genuine = bench.sent[-1]
    for length in [*range(60), *[len(genuine)] * 100]:
        bench.broadcast(tuning, bytes([noise.randrange(5)]) + noise.randbytes(length)[1:])
        bench.run(0.002)
    bench.run_until(lambda: "waiting for h0-1" in output.text(), seconds=3)
    boards["input-0"].press("a")
    assert len(output.lines("output")) == 4

    victim.plug_in()
    bench.run_until(lambda: len(output.lines("output")) == 5, seconds=3)
    assert float(output.lines("output")[-1]) == pytest.approx(xor.predict_proba([1, 1]), abs=1e-4)


def test_classes_share_out_the_probability():
    model, bench = table_model((1, 3)), Bench()
    boards = emulated.plug_in(bench, build_kits(model, "neurons", seed=1)[0], [1])
    outputs = [boards[f"output-{i}"] for i in range(3)]
    bench.run_until(lambda: all(board.lines("output") for board in outputs), seconds=5)
    values = [float(board.lines("output")[-1]) for board in outputs]
    assert values == pytest.approx(model.predict_proba([[0]])[0], abs=1e-4)


def test_learning_takes_the_engines_steps(xor):
    kit = build_kits(xor, "neurons", learn=True, seed=1)[0]
    boards = emulated.plug_in(Bench(loss=0.1), kit, [1, 1, 2, 1, 1])
    steps, weights = emulated.learn_steps(kit, boards, 12)
    start = starting_weights(kit)
    hidden, output = engine_after(xor, start[:-1], start[-1], steps)
    np.testing.assert_allclose(weights, [*hidden, output], atol=1e-4)
    assert np.abs(np.subtract(weights, start)).max(axis=1).min() > 0.01


@pytest.mark.parametrize("version", [1, 2])
def test_a_learning_neuron_keeps_its_weights_through_a_power_cut(xor, version):
    files = build_kits(xor, "neurons", learn=True, seed=1)[0].boards["hidden-0-0"]
    settings, bench = settings_of(files), Bench()
    board = bench.add(universal_hex(files), version)

    def teach(lesson):
        def has_answered():
            return any(lesson.to_bytes(8, "little") in packet for _, packet in bench.sent)

        assert emulated.play_neighbours(board, settings, lesson, has_answered)

    teach(emulated.SAVED_LESSON - 1)
    teach(emulated.SAVED_LESSON)
    learned = emulated.weights_of(board)
    assert learned != pytest.approx(settings["WEIGHTS"], abs=1e-3)
    board.plug_in()
    bench.sent.clear()
    teach(emulated.SAVED_LESSON)
    assert emulated.weights_of(board) == learned


@pytest.mark.parametrize(
    ("model", "learn", "names"),
    [
        (switch_model((2, 6, 1), "tanh"), True, ["input-1", "hidden-0-5", "output-0"]),
        (switch_model((9, 9, 9, 9, 9, 7), "tanh"), False, ["hidden-3-8"]),
        (switch_model((62, 1, 1)), False, ["input-61", "hidden-0-0"]),
        (table_model((1, 62, 1)), False, ["output-0"]),
        (table_model((1, 60, 3)), False, ["output-2"]),
        (table_model((2, 62)), False, ["output-61"]),
    ],
)
def test_every_role_leaves_a_kilobyte_on_v1(model, learn, names):
    kit = build_kits(model, "neurons", learn=learn, seed=1)[0]
    assert [name for name in names if not emulated.works_alone(kit.boards[name], 1024)] == []


def test_the_check_of_the_heap_can_fail(xor):
    kit = build_kits(xor, "neurons", seed=1)[0]
    assert not emulated.works_alone(kit.boards["output-0"], 6000)


def test_a_shortcuts_board_works_on_v1():
    kit = build_kits(switch_model((2, 3, 3, Add(1), 1)), "neurons", seed=1)[0]
    assert settings_of(kit.boards["hidden-2-1"])["SOURCES"] == (3, 6)
    assert emulated.works_alone(kit.boards["hidden-2-1"], ballast=1024)
