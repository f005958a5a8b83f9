"""One board for each neuron, on the real V1 and V2 firmware."""

import random

import numpy as np
import pytest

from glassnet.microbit.building import build_kits
from tests.microbit import emulated
from tests.microbit.models import engine_after, settings_of, switch_model, table_model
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

    bench.run(1.5)  # until the boards have shown their names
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
    model, bench = table_model((2, 2, 3), "tanh"), Bench()
    boards = emulated.plug_in(bench, build_kits(model, "neurons", seed=1)[0], [1, 1, 1, 1, 1, 2])
    outputs = [boards[f"output-{i}"] for i in range(3)]
    bench.run_until(lambda: all(board.lines("output") for board in outputs), seconds=5)
    values = [float(board.lines("output")[-1]) for board in outputs]
    assert values == pytest.approx(model.predict_proba([[0, 0]])[0], abs=1e-4)


def test_learning_takes_the_engines_steps_and_survives_a_power_cut(xor):
    kit, bench = build_kits(xor, "neurons", learn=True, seed=1)[0], Bench(loss=0.1)
    boards = emulated.plug_in(bench, kit, [1, 1, 2, 1, 1], ballast=1024)
    output = boards["output-0"]
    bench.run_until(lambda: "10200" in output.lines("lesson"), seconds=30)
    bench.run(0.3)
    for board in boards.values():
        board.plug_in()
    bench.run_until(lambda: output.lines("lesson"), seconds=5)
    assert output.lines("lesson") == ["10200"]
    bench.run(1.8)

    names = ("hidden-0-0", "hidden-0-1", "output-0")
    *hidden, last = (settings_of(kit.boards[name])["WEIGHTS"] for name in names)
    hidden, last = engine_after(xor, hidden, last, steps=200)
    for name, wanted in zip(names, [*hidden, last], strict=True):
        lesson, weights = emulated.saved_weights(boards[name])
        assert lesson == 10_200
        np.testing.assert_allclose(weights, wanted, atol=1e-3)


@pytest.mark.parametrize(
    ("model", "learn", "names"),
    [
        (switch_model((2, 2, 1)), False, ["input-0", "hidden-0-0", "output-0"]),
        (switch_model((2, 6, 1), "tanh"), True, ["input-1", "hidden-0-5", "output-0"]),
        (switch_model((9, 9, 9, 9, 9, 7), "tanh"), False, ["input-8", "hidden-3-8", "output-6"]),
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
