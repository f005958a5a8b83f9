import csv
import io
import itertools
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial

from glassnet.handwriting.layout.phrases import Phrase
from glassnet.handwriting.page import place_name
from glassnet.handwriting.reading.alphabet import SYMBOLS
from glassnet.handwriting.reading.characters import Character
from glassnet.handwriting.reading.entries import entries_of
from glassnet.handwriting.reading.spelling import _SHARPNESS, View, spell
from glassnet.handwriting.spreadsheet import to_csv


@pytest.mark.parametrize("seed", range(5))
def test_the_beam_search_agrees_with_adding_up_every_path(seed):
    outputs = np.zeros((4, len(SYMBOLS) + 1), np.float32)
    outputs[:, :3] = np.random.default_rng(seed).dirichlet([2, 2, 2], 4)
    chances = defaultdict(float)
    for path in itertools.product(range(3), repeat=4):
        text = "".join(SYMBOLS[label - 1] for label, _ in itertools.groupby(path) if label)
        chances[text] += outputs[range(4), path].prod()
    total = sum(chance**_SHARPNESS for chance in chances.values())
    spelling = spell([View(outputs, np.arange(4))], Phrase([], 20, Polynomial([0]), (0, 4)))
    assert "".join(symbol.text for symbol in spelling.symbols) == max(chances, key=chances.get)
    for text, chance in spelling.chances.items():
        assert chance == pytest.approx(chances[text] ** _SHARPNESS / total, abs=2e-3)


@pytest.mark.parametrize("text", ["17", "7.5", "3,75", "-48", "85%", "-", "", "17?", "?", "absent"])
def test_a_plain_cell_is_saved_as_it_is(text):
    content, notes = to_csv([[text]])
    assert list(csv.reader(io.StringIO(content))) == [[text]] and not notes


@pytest.mark.parametrize(
    "text", ["12/20", "1-2", "-3+4", "=5", "+5", "(12)", "1.2.3", "1" * 16, "@A1"]
)
def test_what_a_spreadsheet_would_change_stays_text(text):
    content, notes = to_csv([["1", text]])
    assert content == f"1,'{text}\r\n" and "B1" in notes[0]


@given(st.text('0123456789.,-+x/=()%? @\t"A', max_size=8))
def test_no_cell_is_a_formula(text):
    [[saved]] = csv.reader(io.StringIO(to_csv([[text]])[0]))
    assert saved.removeprefix("'") == text
    assert not saved.lstrip().startswith(("=", "+", "@"))
    assert not (saved.startswith("-") and set(saved[1:]) - set("0123456789.,%"))


def test_cells_are_named_as_in_a_spreadsheet():
    assert [place_name(6, column) for column in (0, 25, 26, 702)] == ["A7", "Z7", "AA7", "AAA7"]


def test_a_bracket_with_no_partner_is_in_doubt():
    def confidence(text):
        boxes = [(20 * i, 0, 20 * i + 15, 20) for i in range(len(text))]
        characters = [
            Character(c, 1, box, np.zeros(10)) for c, box in zip(text, boxes, strict=True)
        ]
        [entry] = entries_of(characters, 20)
        return entry.confidence

    assert confidence("(7") < 0.9 <= confidence("(7)")
