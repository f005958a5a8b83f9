"""ONNX, JavaScript and C take raw samples, and answer as glassnet does."""

import ctypes
import json
import subprocess

import numpy as np
import onnxruntime
import pytest

from glassnet.export.formats import export
from tests.export.test_c_header import STRICT
from tests.sounds import TUNES, heard, hum, hums, in_a_row, whistle, whistles

WRAPPERS = """#include "model.h"
model_listener listener;
int predict(const int16_t *x, size_t n, float *p) {
    model_predict(x, n, p);
    return model_unfamiliar();
}
void listen(const int16_t *x, size_t n, int *heard) {
    for (size_t t = 0; t < n; t++) heard[t] = model_listen(&listener, x[t]);
}
"""


def in_16_bits(x):
    return (x * 20_000).round().astype(np.int16)


@pytest.fixture(params=[whistles, hums])
def case(request):
    """A model and its sounds: some that it knows, and noise, a click and silence."""
    rng = np.random.default_rng(0)
    if request.param is hums:
        known = [hum(pitch, 1.3, 9) for pitch in (50, 55, 60)]
    else:
        known = [np.pad(whistle(name, 9), (9_000 * i, 13_333 * i)) for i, name in enumerate(TUNES)]
        known = [x + rng.normal(0, 0.002, len(x)) for x in known]
    others = [rng.normal(0, 0.1, 7_001), np.array([0, 0.5, 0]), np.zeros(700)]
    return request.param(), [*map(in_16_bits, known + others)]


def test_onnx(case):
    model, sounds = case
    session = onnxruntime.InferenceSession(export(model, "onnx"))
    for x in sounds:
        inputs = {"samples": np.stack([x / 32_768, x], dtype=np.float32)}
        chances, is_unfamiliar = session.run(["probabilities", "unfamiliar"], inputs)
        assert chances == pytest.approx(model.predict_proba(heard(x, x)), abs=0.002)
        assert is_unfamiliar.tolist() == model.unfamiliar(heard(x, x)).tolist()


def test_javascript_takes_any_rate(case, tmp_path, program):
    model, sounds = case
    sounds = [*heard(*sounds), (whistle("up", 3, 22_050), 22_050)]
    (tmp_path / "model.mjs").write_bytes(export(model, "js"))
    given = json.dumps([{"samples": x.tolist(), "rate": rate} for x, rate in sounds])
    script = f"""import {{ probabilities }} from "./model.mjs";
    console.log(JSON.stringify({given}.map(probabilities)));"""
    (tmp_path / "run.mjs").write_text(script)
    found = json.loads(subprocess.check_output([program("node"), "run.mjs"], cwd=tmp_path))
    assert np.array(found) == pytest.approx(model.predict_proba(sounds), abs=0.002)


def test_c_answers_for_a_clip_and_listens_to_a_stream(case, tmp_path, program):
    model, sounds = case
    (tmp_path / "model.h").write_bytes(export(model, "c"))
    (tmp_path / "all.c").write_text(WRAPPERS)
    command = [program("gcc"), "-std=c99", *STRICT, "-shared", "-fPIC", "all.c", "-lm"]
    subprocess.run([*command, "-o", "all.so"], cwd=tmp_path, check=True)
    library, chances = ctypes.CDLL(str(tmp_path / "all.so")), np.zeros(model.decoder.size, "f4")
    for x in sounds:
        is_unfamiliar = library.predict(x.ctypes, ctypes.c_size_t(len(x)), chances.ctypes)
        assert chances == pytest.approx(model.predict_proba(heard(x))[0], abs=0.002)
        assert is_unfamiliar == model.unfamiliar(heard(x))[0]

    if model.encoder.is_steady:
        wanted, stream = ["50 Hz", "60 Hz"], np.r_[hum(50, 1.1), hum(60, 1), hum(140, 3)]
    else:
        wanted = ["up", "low", "low", "high", "down"]
        stream = np.r_[in_a_row(wanted), hum(2_500, 0.5), in_a_row([])]
    stream, said = in_16_bits(stream), np.zeros(len(stream), np.int32)
    library.listen(stream.ctypes, ctypes.c_size_t(len(stream)), said.ctypes)
    assert [model.decoder.names[output] for output in said[said >= 0]] == wanted


def test_four_words_fit_a_small_board(tmp_path, program):
    (tmp_path / "model.h").write_bytes(export(whistles(), "c"))
    main = "int main(void) { return predict(0, 9, 0) + model_listen(&listener, 1); }"
    (tmp_path / "all.c").write_text(WRAPPERS + main)
    options = ["-mcpu=cortex-m0", "-mthumb", "-Os", "--specs=nano.specs", "--specs=nosys.specs"]
    command = [program("arm-none-eabi-gcc"), *options, "-fstack-usage", "all.c", "-lm"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sizes = subprocess.check_output([program("arm-none-eabi-size"), "a.out"], cwd=tmp_path).split()
    flash, data, zeroed = map(int, sizes[6:9])
    lines = next(tmp_path.glob("*.su")).read_text().splitlines()
    stack = sum(int(line.split("\t")[1]) for line in lines)  # as if each called all the others
    assert flash + data < 64_000
    assert data + zeroed + stack < 32_000
