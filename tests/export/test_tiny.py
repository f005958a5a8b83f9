"""The shipped model for very small chips, as C."""

import subprocess

import numpy as np

import glassnet
from glassnet.export.formats import export
from glassnet.kinds.pictures.presets import TINY

READER = """
#include <stdio.h>
#include "tiny.h"
int main(void) {
    uint8_t pixels[TINY_PIXELS];
    float probabilities[TINY_OUTPUTS];
    while (fread(pixels, sizeof pixels, 1, stdin)) putchar(tiny_predict(pixels, probabilities));
}
"""
ON_A_CHIP = '#include "tiny.h"\nint read(uint8_t *x, float *p) { return tiny_predict(x, p); }\n'


def test_it_fits_a_very_small_chip_and_reads_the_whole_test_set(tmp_path, program):
    def run(*command, **options):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, **options)

    model, test = glassnet.load("tiny"), glassnet.mnist().test
    assert model.recipe == TINY
    (tmp_path / "tiny.h").write_bytes(export(model, "c", int8=True, name="tiny"))

    chip = "-mcpu=cortex-m0", "-mthumb", "-Os", "-xc", "-c", "-", "-o", "chip.o"
    run(program("arm-none-eabi-gcc"), *chip, input=ON_A_CHIP.encode())
    listing = run(program("arm-none-eabi-size"), "-A", "chip.o", text=True).stdout.splitlines()
    sizes = dict(line.split()[:2] for line in listing if line.startswith("."))
    assert int(sizes[".rodata"]) <= 11_000 and int(sizes[".bss"]) + int(sizes[".data"]) <= 2_000

    run(program("gcc"), "-O3", "-xc", "-", "-o", "reader", "-lm", input=READER.encode())
    answers = np.frombuffer(run(tmp_path / "reader", input=test.inputs.tobytes()).stdout, np.uint8)
    assert np.count_nonzero(answers != test.targets) <= 44
