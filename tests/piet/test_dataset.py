import random
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from glassnet.data.codels import BLACK, read_codels, without_padding
from glassnet.errors import GlassnetError
from glassnet.piet.brainfuck.parser import parse
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.neural.dataset import Plan, draw_programs, pad, write_dataset
from glassnet.piet.neural.programs import TIERS, Lengths, random_program, tier_of


def test_random_programs_have_the_length_and_commands_asked_for():
    rng = random.Random(0)
    for tier, commands in TIERS.items():
        programs = [random_program(rng, tier, length) for length in range(200)]
        assert [len(parse(program)) for program in programs] == list(range(200))
        assert set("".join(programs)) == set(commands)


def test_no_program_is_drawn_twice_even_when_they_are_short():
    entries = draw_programs(Plan(600, lengths=Lengths(3, 4)))
    assert len({entry.source for entry in entries}) == 600
    assert all(tier_of(entry.source) == entry.tier for entry in entries)
    assert Counter(entry.split for entry in entries) == {"train": 540, "test": 60}


def test_the_seed_decides_the_programs():
    assert draw_programs(Plan(30, 1)) == draw_programs(Plan(30, 1)) != draw_programs(Plan(30, 2))


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan(0), "count runs from 1"),
        (Plan(9, lengths=Lengths(5, 4)), "shortest first"),
        (Plan(300, lengths=Lengths(1, 2)), "too few programs"),
    ],
)
def test_impossible_plans_write_nothing(plan, message, tmp_path):
    with pytest.raises(GlassnetError, match=message):
        write_dataset(tmp_path / "set", plan, print)
    assert not list(tmp_path.iterdir())


def test_padding_takes_the_largest_of_each_side_and_never_crops():
    wide, tall = np.zeros((9, 325), np.uint8), np.zeros((12, 110), np.uint8)
    assert pad(wide, (12, 325)).shape == pad(tall, (12, 325)).shape == (12, 325)
    assert (pad(tall, (12, 325))[:, 110:] == BLACK).all()
    assert pad(wide, (1, 1)).shape == wide.shape


def test_a_padded_set_holds_every_whole_picture_beside_its_source(tmp_path):
    write_dataset(tmp_path, Plan(12, pad=True, codel_size=2), lambda fraction: None)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["marked", "unmarked"]
    pictures, shapes = list(tmp_path.rglob("*.png")), []
    assert len(pictures) == 24
    for picture in pictures:
        source = picture.with_suffix(".bf").read_text(encoding="ascii")
        wanted = compile_brainfuck(source, marked="marked" in picture.parts).codels
        assert np.array_equal(without_padding(read_codels(picture)), wanted)
        shapes.append(wanted.shape)
    height, width = np.max(shapes, axis=0)
    assert {Image.open(picture).size for picture in pictures} == {(2 * width, 2 * height)}


def test_a_folder_with_files_in_it_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(GlassnetError, match="not an empty folder"):
        write_dataset(tmp_path, Plan(3), print)
