"""Threads change the speed, and nothing else."""

import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.kernels.learner import CompiledLearner
from glassnet.kernels.runtime import threads
from glassnet.nn import Dense, Dropout, Examples, Network
from glassnet.nn.hyperparameters import Hyperparameters


def learned_weights(density, optimizer="adam"):
    rng = np.random.default_rng(0)
    x = (rng.random((1280, 300)) * (rng.random((1280, 300)) < density)).astype(np.float32)
    network = Network.random((300,), [Dense(64, "relu"), Dense(3, "softmax")])
    settings = Hyperparameters(batch_size=64, optimizer=optimizer)
    learner = CompiledLearner(network, "cross-entropy", settings)
    examples = Examples(x, np.arange(1280) % 3)
    for order in np.split(np.arange(1280), 4):
        learner.learn(examples, order, np.full(5, 0.01))
    return learner.network().weights[0]


@pytest.mark.parametrize("density", [0.2, 1], ids=["split by inputs", "split by examples"])
def test_the_result_is_the_same_whichever_thread_does_the_work(density, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "2")
    with mock.patch.object(threads._Helpers, "start") as absent:
        alone = learned_weights(density)
    assert absent.call_args.args[0]
    with ThreadPoolExecutor(3) as pool:
        for weights in pool.map(learned_weights, [density] * 6):
            np.testing.assert_array_equal(weights, alone)


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
@pytest.mark.parametrize("density", [0.2, 1], ids=["split by inputs", "split by examples"])
def test_the_result_is_the_same_however_many_threads_work(density, optimizer, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "2")

    def with_threads(*counts):
        turns = map(nullcontext, itertools.cycle(counts))
        monkeypatch.setattr(threads.ThreadTuner, "timed", lambda *arguments: next(turns))
        return learned_weights(density, optimizer)

    together = with_threads(2)
    np.testing.assert_array_equal(with_threads(1), together)
    np.testing.assert_array_equal(with_threads(1, 2), together)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "muon"])
@pytest.mark.parametrize("density", [0.2, 1], ids=["split by inputs", "split by examples"])
def test_a_restarted_learner_learns_as_a_new_one(density, optimizer, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "2")
    monkeypatch.setattr(threads.ThreadTuner, "timed", lambda *arguments: nullcontext(2))
    rng = np.random.default_rng(0)
    x = (rng.random((256, 300)) * (rng.random((256, 300)) < density)).astype(np.float32)
    layers = [Dense(64, "relu"), Dropout(0.1), Dense(16, "relu"), Dense(3, "softmax")]
    network, examples = Network.random((300,), layers), Examples(x, np.arange(256) % 3)
    first = Hyperparameters(batch_size=64, optimizer=optimizer, l1=0.1)
    second = replace(first, l1=0.001, weight_decay=2)
    used, new = (CompiledLearner(network, "cross-entropy", each) for each in (first, second))
    run = examples, np.arange(256), np.full(4, 0.01)
    used.learn(*run)
    assert not used.restart(network, replace(second, batch_size=128))
    assert used.restart(network, second) and used.learn(*run) == new.learn(*run)
    np.testing.assert_array_equal(used.network().weights[0], new.network().weights[0])


FORKING = """
import os, signal, threading, numpy as np, glassnet
model, x = glassnet.load("tiny"), np.zeros((2000, 28, 28), np.float32)
x[:, 5:24, 13:15] = 255
def predict():
    while True:
        model.predict(x)
model.predict(x[:1])
threading.Thread(target=predict, daemon=True).start()
for _ in range(12):
    if not (child := os.fork()):
        signal.alarm(120)
        os._exit(int(model.predict(x[:1])[0]))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_forked_while_another_thread_predicts_can_predict():
    subprocess.run([sys.executable, "-c", FORKING], check=True)


def test_tiny_numbers_survive_outside_the_kernels():
    learned_weights(1)
    assert np.float32(1e-30) * np.float32(1e-10) * np.float32(1e10) > 0


def test_work_on_a_helper_gives_its_result_or_its_error():
    assert threads.each_at_once(lambda i: i * i, 3) == [0, 1, 4]
    with pytest.raises(ZeroDivisionError):
        threads.each_at_once(lambda i: 1 / (i - 1), 2)


def test_a_wrong_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "many")
    with pytest.raises(GlassnetError, match="GLASSNET_THREADS"):
        threads.available()


def test_fewer_threads_work_only_while_that_is_faster(monkeypatch):
    clock = {"wall": 0, "used": 0}
    monkeypatch.setattr(threads, "perf_counter", lambda: clock["wall"])
    monkeypatch.setattr(threads, "process_time", lambda: clock["used"])
    tuner = threads.ThreadTuner()

    def started(free_cores, seconds_together, alone=1):
        with tuner.timed(2, rows=100) as count:
            clock["wall"] += (seconds := seconds_together if count > 1 else 0.1)
            clock["used"] += seconds * (free_cores if count > 1 else alone)
        return count

    assert {started(2, 0.05) for _ in range(20)} == {2}
    assert [started(1.6, 0.07) for _ in range(200)].count(2) > 170
    assert [started(1.3, 0.15) for _ in range(400)][100:].count(1) > 290
    assert [started(2, 0.05) for _ in range(100)][-15:] == [2] * 15
    # One thread had half a core, by bad luck. With its fair two thirds it would have won.
    assert [started(1, 0.09, alone=0.5) for _ in range(400)][100:].count(1) > 290


@pytest.mark.parametrize("imports", ["glassnet, numpy", "numpy, glassnet"])
def test_the_thread_count_bounds_numpys_own(imports):
    code = f"""import {imports}, threadpoolctl
assert all(pool["num_threads"] == 1 for pool in threadpoolctl.threadpool_info())"""
    unbounded = {name: value for name, value in os.environ.items() if "_THREADS" not in name}
    subprocess.run(
        [sys.executable, "-c", code], env={**unbounded, "GLASSNET_THREADS": "1"}, check=True
    )
