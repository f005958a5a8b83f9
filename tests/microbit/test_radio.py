"""The simulator's radio has the real one's faults."""

import random

import pytest

from glassnet.microbit.simulator.air import Air, Radio
from glassnet.microbit.simulator.clock import Clock


class Field:
    def __init__(self, loss=0):
        self.clock = Clock()
        self.air = Air(self.clock, loss, random.Random(0))

    def radio(self, **settings):
        radio = Radio(self.air, "board", lambda milliseconds: self.clock.now + milliseconds)
        radio.config(**settings)
        radio.on()
        return radio

    def send(self, radio, *packets):
        for packet in packets:
            radio.send_bytes(packet)
            self.clock.run(5)


def received(radio):
    return list(iter(radio.receive_bytes, None))


def test_a_full_queue_drops_the_newest():
    field = Field()
    sender, receiver = field.radio(), field.radio()
    field.send(sender, *(bytes([number]) * 32 for number in range(5)))
    assert [packet[0] for packet in received(receiver)] == [0, 1, 2]
    assert received(sender) == []


def test_packets_are_cut_silently_and_text_costs_three_bytes():
    field = Field()
    sender, receiver = field.radio(), field.radio()
    sender.send("x" * 40)
    field.clock.run(5)
    assert receiver.receive() == "x" * 29
    field.send(sender, b"not text")
    with pytest.raises(ValueError, match="not a string"):
        receiver.receive()


@pytest.mark.parametrize(
    ("other", "heard"), [({}, []), ({"group": 1}, []), ({"channel": 9}, [b"a"])]
)
def test_packets_collide_on_a_channel_whatever_their_group(other, heard):
    field = Field()
    first, second, receiver = field.radio(), field.radio(**other), field.radio()
    first.send_bytes(b"a")
    field.send(second, b"b")
    assert received(receiver) == heard


def test_a_board_is_deaf_while_it_turns_round_to_send():
    field = Field()
    first, second, third = field.radio(), field.radio(), field.radio()
    first.send_bytes(b"a")
    field.clock.run(0.15)
    field.send(second, b"b")
    assert (received(second), received(third)) == ([], [b"a", b"b"])


def test_each_board_loses_its_own_share():
    field = Field(loss=0.3)
    sender, *receivers = (field.radio(queue=254) for _ in range(3))
    field.send(sender, *(number.to_bytes(2) for number in range(1000)))
    first, second = (set(received(radio)) for radio in receivers)
    assert len(first) == pytest.approx(700, abs=50)
    assert len(first & second) == pytest.approx(490, abs=50)


@pytest.mark.parametrize("settings", [{"channel": 84}, {"length": 252}, {"colour": 1}])
def test_settings_that_the_driver_refuses(settings):
    with pytest.raises(ValueError, match="out of range"):
        Field().radio(**settings)
