"""A model of pictures on one board, which is sent them over USB."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.export.quantise import quantise
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.microbit import convolution, single, usb
from glassnet.microbit.kit import Kit
from glassnet.microbit.layers import has_windows
from glassnet.microbit.simulator.player import Player
from glassnet.microbit.simulator.room import VirtualPort
from glassnet.microbit.simulator.samples import random_pictures
from glassnet.microbit.sources import Setting, program_files
from glassnet.model import Model
from glassnet.notes import Option

_STEPS = ("It reads a picture that comes over USB, from: glassnet microbit send IMAGE",)


def build(model: Model, own_main: bytes | None) -> Kit:
    encoder, pixels = model.encoder, math.prod(model.encoder.shape)
    assert isinstance(encoder, PixelsEncoder)
    if model.decoder.kind != "class":
        raise GlassnetError("A micro:bit runs a model of pictures only if it answers with classes.")
    files = program_files("single/pictures", "single/lines")
    picture = " ".join(map(str, (*encoder.shape, encoder.style)))
    settings = [Setting("PICTURE", picture), Setting("PIXELS", pixels)]
    if not has_windows(model):
        # The pixels need one unbroken gap. They stay whole numbers, which a V1 multiplies faster.
        settings.append(Setting("BUFFERS", ()))
        dense = single.Program("pictures", files, settings, _STEPS, 5 * pixels // 4, 0, 1 / 255)
        return single.dense_kit(model, dense, own_main)
    network, sizes = convolution.network_files(model)
    files = network | files | {"classes.txt": single.class_lines(model.decoder.output_names())}
    program = single.Program("pictures", files, [*sizes, *settings], _STEPS)
    kit = single.kit_of(model, program, own_main)
    advice = "Train it with fewer filters, or with "
    single.check_space(kit, model, advice, Option("weight_bits", 4))
    return kit


def play(player: Player, model: Model) -> Iterator[bool]:
    port = VirtualPort(player.room, player.board)
    usb.ask_for_encoder(port)
    run = quantise(model).predict if has_windows(model) else model.outputs
    for label, pixels in itertools.islice(random_pictures(model, player.rng), player.changes + 1):
        start, said = player.room.clock.now, usb.send_picture(port, pixels).name
        outputs: Any = run(np.asarray(model.encoder.encode(pixels)))
        wanted = model.decoder.decode(outputs)[0]
        player.record(label, said, start, said == str(wanted))
        yield True
