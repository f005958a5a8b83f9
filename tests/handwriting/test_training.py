import string
from dataclasses import replace
from importlib.resources import files
from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageFont

import glassnet
from glassnet.handwriting import read_page
from glassnet.handwriting.layout import segmenting
from glassnet.handwriting.reading.alphabet import labels_of
from glassnet.handwriting.training import glyphs
from glassnet.handwriting.training.lines import invent_lines
from glassnet.handwriting.training.loop import lines_recipe, train_layout, train_line_reader
from glassnet.handwriting.training.pages import invent_pages
from glassnet.kinds.lines.encoder import HEIGHT
from glassnet.nn import Conv, Network, Ragged
from glassnet.nn.ctc import ctc, spell

SHIPPED = files("glassnet") / "models/lines.safetensors"


@pytest.fixture(scope="module")
def few_glyphs():
    """From what any install has, in place of the fonts and collections."""
    rng, test = np.random.default_rng(0), glassnet.mnist().test
    digits = glyphs.traced(test.inputs[:100, ..., 0], test.targets[:100].astype(str))
    penned, cursive = glyphs.pen_glyphs(rng, 2), glyphs.cursive_glyphs(rng, 2)
    thin, solid = (glyphs.font_glyphs(ImageFont.load_default(20), kind) for kind in (False, True))
    collected = {letter: [thin[letter]] for letter in string.ascii_lowercase} | digits
    collected |= {sign: penned[sign][0] for sign in "+÷"}
    return glyphs.Glyphs(penned, digits, collected, cursive, [thin], [solid])


def cost(network, lines):
    sums = (network.forward(strip.T[None, ..., None])[-1].z[0, 0] for strip, _ in lines)
    return sum(
        ctc(z, np.array(labels_of(t), int))[0] for z, (_, t) in zip(sums, lines, strict=True)
    )


def test_the_shipped_reader_is_small_and_has_the_recipe():
    assert SHIPPED.stat().st_size < 2_000_000
    assert replace(glassnet.load(SHIPPED).recipe, optimizer="muon") == lines_recipe()


def test_invented_lines_say_what_their_labels_say(few_glyphs):
    model = glassnet.load(SHIPPED)
    strips, texts = zip(*islice(invent_lines(few_glyphs, 1), 100), strict=True)
    assert {strip.shape[1] for strip in strips} == {HEIGHT}
    outputs = model.outputs(Ragged.of(strips))
    assert sum(spell(a).tolist() == labels_of(t) for a, t in zip(outputs, texts, strict=True)) > 45


def test_the_shipped_layout_network_finds_what_invented_pages_hold(few_glyphs):
    planes, wanted = map(np.stack, zip(*islice(invent_pages(few_glyphs, 1), 40), strict=True))
    network = Network(planes.shape[1:], segmenting.LAYERS, *segmenting._parameters())
    outputs = network.predict(planes)
    for channels in (slice(0, 4), slice(4, 8), slice(8, 12)):  # writing, lines and walls
        found, true = outputs[..., channels] > 0.5, wanted[..., channels] > 0.5
        assert (found & true).sum() > 0.45 * (found | true).sum()  # a random one has under 0.1


def test_training_the_layout_network_lowers_its_loss(few_glyphs):
    losses = [loss for _, loss in train_layout(few_glyphs, 3, seed=0, squares=16)]
    assert losses[-1] < 0.7 * losses[0]


def test_a_seed_gives_the_same_lines(few_glyphs):
    first, second = (list(islice(invent_lines(few_glyphs, 2), 10)) for _ in range(2))
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(first, second, strict=True))


def test_training_lowers_the_loss_and_gives_a_model_for_read(few_glyphs, tmp_path):
    layers = (Conv(16, (32, 4), stride=(32, 4)), Conv(16, (1, 3), padding=(0, 1)))
    recipe = replace(lines_recipe(4), layers=layers, batch_size=4, learning_rate=0.01)
    *_, model = train_line_reader(few_glyphs, recipe, lines=40)
    lines = list(islice(invent_lines(few_glyphs, 9), 30))
    untrained = recipe.untrained(model.encoder.shape, model.decoder, 0)
    assert cost(model.network, lines) < 0.8 * cost(untrained, lines)
    model.save(tmp_path / "mine.safetensors")
    blank = Image.new("L", (200, 100), "white")
    assert read_page(blank, glassnet.load(tmp_path / "mine.safetensors")).lines == []
