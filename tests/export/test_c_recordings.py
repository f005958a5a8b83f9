"""C works out the computer's features, and names the movements that a board does."""

import ctypes
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.errors import GlassnetError
from glassnet.export.formats import export
from glassnet.kinds.recordings import movements
from tests.export.test_c_header import STRICT
from tests.recordings import poses, swinging, unfamiliar_movement, wand

WRAPPERS = """#include "model.h"
void features(const float *x, size_t n, float *f) { model_features(x, n, f); }
void predict(const float *x, size_t n, float *p) { model_predict(x, n, p); }
"""
WATCH = """int watch(float x, float y, float z) {
    static model_watcher watcher;
    return model_watch(&watcher, x, y, z);
}
"""


@pytest.fixture
def compiled(tmp_path, program):
    def build(model, int8=False):
        (tmp_path / "model.h").write_bytes(export(model, "c", int8=int8))
        (tmp_path / "all.c").write_text(WRAPPERS + WATCH * model.encoder.is_sensed)
        command = [program("gcc"), "-std=c99", *STRICT, "-shared", "-fPIC", "all.c", "-lm"]
        library = tmp_path / f"{len([*tmp_path.iterdir()])}.so"  # A name is loaded only once.
        subprocess.run([*command, "-o", library], cwd=tmp_path, check=True)
        return ctypes.CDLL(str(library))

    return build


def call(function, readings, count):
    readings, result = np.ascontiguousarray(readings, np.float32), np.zeros(count, np.float32)
    function(readings.ctypes, ctypes.c_size_t(len(readings)), result.ctypes)
    return result


def named(library, model, *parts):
    outputs = [library.watch(*map(ctypes.c_float, reading)) for reading in np.vstack(parts)]
    return [model.decoder.names[output] for output in outputs if output >= 0]


@pytest.mark.parametrize(("channels", "pull"), [(1, 0), (4, 0), (3, 1), (6, 1)])
def test_features_and_answers(compiled, channels, pull):
    rng = np.random.default_rng(channels)
    x = [rng.normal(0, spread, (rng.integers(40, 60), channels)) for spread in [0.1, 0.8] * 4]
    x = [each + pull * np.eye(channels)[0] for each in x]
    model = glassnet.train(glassnet.from_arrays(x, [0, 1] * 4))
    assert model.encoder.has_gravity == pull
    library, wanted = compiled(model), model.encoder.features(x)
    found = [call(library.features, each, wanted.shape[1]) for each in x]
    assert np.array(found) == pytest.approx(wanted, abs=1e-4)
    found = [call(library.predict, each, 2) for each in x]
    assert np.array(found) == pytest.approx(model.predict_proba(x), abs=1e-4)


@pytest.mark.parametrize(("rate", "paces"), [(100, (2, 5)), (27.5, (2, 5)), (500, (30, 80))])
def test_c_takes_readings_at_the_models_rate(compiled, tmp_path, rate, paces):
    x = [swinging(pace, rate, 1, seed) for seed in range(4) for pace in paces]
    model = glassnet.train(glassnet.from_recordings(x, ["slow", "fast"] * 4, rate=rate))
    library = compiled(model)
    assert f"#define MODEL_RATE {rate}\n" in (tmp_path / "model.h").read_text()
    found = [call(library.predict, each, 2) for each in x]
    assert np.array(found) == pytest.approx(model.predict_proba(x), abs=1e-4)
    if model.encoder.is_sensed:
        rest = np.tile(movements.FLAT, (int(2 * rate), 1))
        assert named(library, model, rest, x[0], rest, x[1], rest) == ["slow", "fast"]


@pytest.mark.parametrize("int8", [False, True])
def test_each_movement_is_named_once_and_turning_is_not(compiled, int8):
    model, others = wand()
    library, held = compiled(model, int8), movements.FLAT
    assert named(library, model, movements.rest(held, 50)) == []
    for readings, label, *_ in others:
        parts = movements.lead_in(readings, held, 50), movements.played(readings, 50)
        assert named(library, model, *parts) == [label] * (label != "Not a spell")
        held = parts[1][-1]


def test_an_unfamiliar_movement_is_not_named(compiled):
    model, strange = wand()[0], unfamiliar_movement()
    parts = movements.rest(movements.FLAT, 50), movements.played(strange, 50)
    assert named(compiled(model), model, *parts) == []
    naive = replace(model, familiar=None)
    assert named(compiled(naive), naive, *parts) != []


def test_poses_and_a_gesture_that_is_a_turn(compiled):
    model, classes = poses()
    flat, left, right = (movements.rest(way, 50) for way in ([0, 0, -1], [-1, 0, 0], [1, 0, 0]))
    tip = movements.played(classes["tip"][0], 50)
    parts = flat, classes["shake"][0], flat, left, left, right, left, flat, tip
    assert named(compiled(model), model, *parts) == ["shake", "left", "left", "flat", "tip"]


def test_it_fits_an_uno(tmp_path, program):
    (tmp_path / "model.h").write_bytes(export(wand()[0], "c"))
    main = "volatile float v; int main() { for (;;) v = watch(v, v, v); }"
    (tmp_path / "a.cpp").write_text(f'#include "model.h"\n{WATCH}{main}')
    options = ["-mmcu=atmega328p", "-std=gnu++11", "-Os", "-Wall", "-Werror"]
    subprocess.run([program("avr-g++"), *options, "a.cpp"], cwd=tmp_path, check=True)
    sizes = subprocess.check_output([program("avr-size"), "a.out"], cwd=tmp_path).split()
    flash, data, zeroed = map(int, sizes[6:9])
    assert flash < 16_000
    assert data + zeroed < 1_100  # of 2,048 bytes


def test_other_formats_refuse_by_name():
    with pytest.raises(GlassnetError, match="recordings cannot be exported to onnx"):
        export(wand()[0], "onnx")
