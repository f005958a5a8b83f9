"""Counting, against the same method written out with dictionaries."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassnet.kinds.text.counting import Counting

LETTERS = 4
texts = st.lists(st.integers(0, LETTERS - 1), min_size=1, max_size=80)


def context_at(text, place, longest, end):
    before = text[:place]
    while end in before:
        before = before[before.index(end) + 1 :]
    return tuple((["start"] * longest + before)[len(before) + 1 :])


def naive(text, longest, end):
    after = defaultdict(Counter)
    for place in range(longest - 1 if end is None else 0, len(text)):
        after[context_at(text, place, longest, end)][text[place]] += 1
    for length in range(longest - 1, 0, -1):
        for context in [each for each in after if len(each) == length]:
            after[context[1:]].update(set(after[context]))

    def probability(context, letter):
        shorter = probability(context[1:], letter) if context else 1 / LETTERS
        if not (counts := after.get(context)):
            return shorter
        return (max(counts[letter] - 0.85, 0) + 0.85 * len(counts) * shorter) / counts.total()

    return probability


@given(texts, texts, st.integers(1, 6), st.sampled_from([None, 0, 3]))
def test_it_equals_counting_with_dictionaries(text, other, longest, end):
    counting = Counting(np.array(text, np.uint8), LETTERS, end, longest)
    probability = naive(text, longest, end)
    surprises = []
    for place, letter in enumerate(other):
        context = context_at(other, place, longest, end)
        wanted = [probability(context, each) for each in range(LETTERS)]
        assert sum(wanted) == pytest.approx(1)
        assert counting.next_letter(np.array(other[:place], np.uint8)) == pytest.approx(wanted)
        surprises.append(-math.log(wanted[letter]))
    assert counting.loss(np.array(other, np.uint8)) == pytest.approx(np.mean(surprises))


def test_a_large_alphabet_counts_shorter_runs_and_does_not_overflow():
    text = np.tile(np.arange(60_000, 60_050, dtype=np.uint16), 20)
    counting = Counting(text, 60_050)
    assert counting.longest == 3
    assert counting.next_letter(text[:7]).argmax() == text[7]
    assert counting.next_letter(text[:7]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "pairs", "runs"), [("shakespeare", 2.48, 1.53), ("alice", 2.45, 1.44)]
)
def test_the_loss_on_known_texts(shared, name, pairs, runs):
    text = (shared / "text" / f"{name}.txt").read_text("utf-8")
    alphabet, tokens = np.unique(list(text), return_inverse=True)
    learned, held_out = np.split(tokens, [len(tokens) * 9 // 10])
    losses = [Counting(learned, len(alphabet), longest=n).loss(held_out) for n in (2, 6)]
    assert losses == pytest.approx([pairs, runs], abs=0.005)
