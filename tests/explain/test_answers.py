import numpy as np
import pytest

from glassnet.explain.answers import evidence, hardest_examples
from glassnet.nn import Dense, Examples, Network
from tests.export.models import CASES


@pytest.mark.parametrize("activation", ["softmax", "sigmoid"])
def test_the_evidence_adds_up_to_the_change_in_log_odds(activation):
    network = Network.random((6,), [Dense(8, "tanh"), Dense(4, activation)])
    x, blank = np.random.default_rng(0).normal(size=(2, 6))
    p = network.predict(np.array([x, blank]))[:, 2]
    log_odds = np.log(p / (1 - p))
    credits = evidence(network, x, 2, blank, points=200)
    assert credits.sum() == pytest.approx(log_odds[0] - log_odds[1], abs=1e-3)


def test_ink_on_a_positive_weight_argues_for_and_no_ink_says_nothing():
    network = Network.random((3,), [Dense(1, "sigmoid")])
    network.weights[0][:, 0] = [2, -1, 5]
    assert evidence(network, np.uint8([255, 255, 0]), 0).tolist() == pytest.approx([2, -1, 0])


def test_the_hardest_examples_give_the_right_class_least():
    model, raw = CASES["no hidden layer"]()
    targets = np.arange(len(raw)) % 3
    right = model.predict_proba(raw)[np.arange(len(raw)), targets]
    hardest = hardest_examples(model, Examples(model.encoder.encode(raw), targets), count=5)
    assert right[hardest.rows].tolist() == sorted(right)[:5]
    np.testing.assert_allclose(hardest.errors, 1 - right[hardest.rows], atol=1e-6)


def test_the_hardest_row_of_bits_is_the_one_with_a_wrong_bit():
    model, raw = CASES["switches"]()
    targets = model.predict(raw).astype(np.float32)
    targets[7, 1] = 1 - targets[7, 1]
    assert hardest_examples(model, Examples(model.encoder.encode(raw), targets)).rows[0] == 7
