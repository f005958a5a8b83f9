"""Convolutions on one board: on virtual boards, and on the real firmware."""

from dataclasses import replace

import numpy as np
import pytest

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.export.quantise import quantise
from glassnet.microbit import usb
from glassnet.microbit.building import build_kits
from glassnet.microbit.layers import has_windows
from glassnet.microbit.sheet import sheet
from glassnet.microbit.simulator.room import Room, VirtualPort
from glassnet.model import load
from glassnet.nn import Add, AvgPool, Conv, Dense, Flatten, MaxPool
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from tests.export.models import CASES, picture_case, residual_case
from tests.microbit import emulated
from tests.microbit.rig import Bench
from tests.microbit.test_firmware_single import largest


def check_answer(port, model, pixels):
    wanted = quantise(model).predict(model.encoder.encode(pixels))[0]
    name, confidence = usb.send_picture(port, pixels)
    assert name == str(model.decoder.names[wanted.argmax()])
    assert confidence == pytest.approx(wanted.max(), abs=0.003)


def on_firmware(model, version, ballast=0, **options):
    (kit,) = build_kits(model, "single", **options)
    board = emulated.plug_in(Bench(), kit, [version], ballast)["board"]
    board.bench.run_until(lambda: "\n" in board.text(), seconds=30)
    return board


def odd_case():
    layers = [
        MaxPool((1, 2)),
        Conv(3, (2, 4), "tanh", padding="same", dilation=(3, 1)),
        Conv(4, (3, 2), "linear", stride=(2, 1), padding=(1, 2), dilation=(1, 2)),
        *(MaxPool(2), Flatten(), Dense(3, "softmax")),
    ]
    return picture_case((10, 13, 3), layers)


@pytest.mark.parametrize("case", ["conv", "resnet", "four bits", "odd", *HIDDEN_ACTIVATIONS])
def test_a_virtual_board_answers_as_the_8_bit_model_does(case):
    model, raw = CASES.get(case, odd_case)()
    (kit,) = build_kits(model, "single")
    assert model.network.name in sheet(kit, model)
    with Room() as room:
        port = VirtualPort(room, room.add(kit)["board"])
        for pixels in raw[:4]:
            check_answer(port, model, pixels)


@pytest.mark.parametrize("version", [1, 2])
def test_the_firmware_answers_as_the_8_bit_model_does(version):
    model, raw = CASES["four bits"]()
    check_answer(emulated.EmulatedPort(on_firmware(model, version)), model, raw[0])


def test_a_users_own_program_runs_the_network():
    model, _ = CASES["four bits"]()
    own = b"from network import run\nprint(run(bytes(range(72)))[0])\n"
    wanted = quantise(model).predict(np.arange(72, dtype=np.uint8).reshape(1, 9, 8, 1))[0, 0]
    said = on_firmware(model, 1, own_main=own).text().strip("\0").split()[0]
    assert float(said) == pytest.approx(wanted, abs=0.003)


@pytest.mark.parametrize("seed", [seed for seed in range(24) if seed % 3])
def test_shortcuts_and_averages_in_any_order(seed):
    model, raw = residual_case(seed)
    with Room() as room:
        port = VirtualPort(room, room.add(build_kits(model, "single")[0])["board"])
        wanted = (quantise(model).predict if has_windows(model) else model.outputs)(
            model.encoder.encode(raw[0])
        )
        assert usb.send_picture(port, raw[0]).confidence == pytest.approx(wanted.max(), abs=0.003)


def test_pooling_is_refused_on_a_board_for_each_neuron():
    with pytest.raises(GlassnetError, match=r"convolutions or pooling.*mode='single'"):
        build_kits(family(4, AvgPool()), "neurons")


def test_a_model_without_ranges_is_told_how_to_get_them():
    with pytest.raises(GlassnetError, match="Train it further"):
        build_kits(replace(family(4, Conv(2)), ranges=()), "single")


def family(side, *layers):
    classes = ClassDecoder(names=tuple(range(10)))
    return picture_case((side, side), [*layers, Flatten(), Dense(10, "softmax")], classes)[0]


GROWING = {
    "pixels": lambda n: family(n + 8, Conv(1, 1, stride=8)),
    "buffers": lambda n: family(34, Conv(n, 1, stride=8), Conv(1, 1), Conv(1, 1), Conv(n, 1)),
    "blocks": lambda n: family(
        n + 4, Conv(2, 1, "tanh", stride=4), Conv(2, 1), Conv(2, 1), Add(2, "gelu"), AvgPool()
    ),
    "layers": lambda n: family(2, *(Conv(1, 1, name) for name in (HIDDEN_ACTIVATIONS * n)[:n])),
}


@pytest.mark.parametrize("growing", GROWING)
def test_the_largest_networks_that_build_also_run_on_v1(growing):
    model = largest(GROWING[growing])
    pixels = np.eye(model.encoder.height, dtype=np.uint8) * 255
    board = on_firmware(model, 1, ballast=256)
    assert "Error" not in board.text()
    check_answer(emulated.EmulatedPort(board), model, pixels)


def test_tiny_reads_a_digit_on_a_virtual_board_and_starts_on_v1():
    """Emulating a whole answer is slow, so benchmarks/microbit.py does that."""
    model = load("tiny")
    assert "picture 28 28 1 digit" in on_firmware(model, 1, ballast=256).text()
    with Room() as room:
        port = VirtualPort(room, room.add(build_kits(model, "single")[0])["board"])
        check_answer(port, model, read_split(MNIST_FOLDER, "test").images[0])
