"""The header is compiled and run: on this computer, on an emulated Cortex-M0, and on an AVR."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import unicorn
from hypothesis import given
from hypothesis import strategies as st
from unicorn import arm_const

from glassnet.data.columns import NumberColumn
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.export import c_text
from glassnet.export.formats import export
from glassnet.nn import Dense, Flatten
from tests.export.models import (
    AWKWARD_NAMES,
    CASES,
    ROWS,
    assert_same_answers,
    expected,
    picture_case,
    residual_case,
)

STRICT = ["-Wall", "-Wextra", "-Werror", "-Wshadow", "-Wconversion", "-pedantic", "-Os"]
TEXTBOOK = [Flatten(), Dense(16, "sigmoid"), Dense(16, "sigmoid"), Dense(10, "softmax")]


@pytest.fixture
def shell(tmp_path, program):
    def run(name, *arguments, succeeds=True):
        result = subprocess.run(
            [program(name) if name[0] != "/" else name, *arguments],
            cwd=tmp_path,
            capture_output=True,
            timeout=120,
        )
        assert (result.returncode == 0) == succeeds, result.stderr.decode()
        return result

    return run


def octal(text):
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def calls(model, raw, header, rows):
    """C statements that pass each answer for these rows of `raw` to report()."""
    columns, lines = model.encoder.fields, []
    for row in rows:
        cells = [values[row] for values in raw.values()] if isinstance(raw, dict) else raw[row]
        if columns:
            number_type = "double" if "const double *numbers" in header else "float"
            numbers = [
                "NAN" if np.isnan(cell) else f"({number_type}){float(cell)!r}"
                for column, cell in zip(columns, cells, strict=True)
                if isinstance(column, NumberColumn)
            ]
            texts = [octal(cell) for cell in cells if isinstance(cell, str)]
            arrays = {"numbers": (number_type, numbers), "categories": ("char *const", texts)}
        else:
            arrays = {"pixels": ("uint8_t", list(map(str, cells.ravel())))}
        arrays = {name: array for name, array in arrays.items() if array[1]}
        lines += ["{"]
        lines += [f"static const {t} {n}[] = {{{', '.join(v)}}};" for n, (t, v) in arrays.items()]
        if model.decoder.kind == "number":
            lines += [f"report(model_predict({', '.join(arrays)}));", "}"]
        else:
            lines += [f"float p[MODEL_OUTPUTS]; model_predict({', '.join(arrays)}, p);"]
            lines += ["for (int k = 0; k < MODEL_OUTPUTS; k++) report(p[k]);", "}"]
    return "\n".join(lines)


def write_header(folder, model, int8=False, name="model"):
    text = export(model, "c", int8=int8, name=name).decode("ascii")
    (folder / f"{name}.h").write_text(text, encoding="ascii")
    return text


def example_in(header):
    comment = header[header.index("// Example:") : header.index("#ifndef")]
    return "\n".join(line[2:] for line in comment.splitlines()[1:])


def compile_and_run(model, raw, int8, tmp_path, shell):
    header = write_header(tmp_path, model, int8)
    assert not re.search(r"alloc\(|\bnew\b", header)
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "model.h"\n'
        'static void report(double x) { printf("%.17g\\n", x); }\n'
        f"int main(void) {{\n{calls(model, raw, header, range(ROWS))}\nreturn 0;\n}}\n",
        encoding="ascii",
    )
    checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    shell("gcc", "-std=c99", *STRICT, "-O0", *checks, "main.c", "-o", "main", "-lm")
    return np.array(shell(str(tmp_path / "main")).stdout.split(), float)


@pytest.mark.parametrize("int8", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_compiled_header_agrees_with_glassnet(case, int8, tmp_path, shell):
    model, raw = CASES[case]()
    found, wanted = compile_and_run(model, raw, int8, tmp_path, shell), expected(model, raw, int8)
    np.testing.assert_allclose(found.reshape(wanted.shape), wanted, rtol=0, atol=1e-4)


@pytest.mark.parametrize("seed", range(16))
def test_random_shortcuts_agree(seed, tmp_path, shell):
    (model, raw), int8 = residual_case(seed), seed % 4 < 2
    assert_same_answers(compile_and_run(model, raw, int8, tmp_path, shell), model, raw, int8)


@pytest.mark.parametrize("case", CASES)
def test_the_example_builds_for_a_cortex_m0_in_c_and_cpp(case, tmp_path, shell):
    """Two models share the program, and one of them is never called."""
    model, _ = CASES[case]()
    write_header(tmp_path, model, name="other")
    example = example_in(write_header(tmp_path, model, int8=True))
    used = "(void)answer;" + ("(void)confidence;" if "confidence" in example else "")
    source = f'#include "model.h"\n#include "other.h"\nint main(void) {{\n{example}\n{used}\n}}\n'
    (tmp_path / "main.c").write_text(source, encoding="ascii")
    for language in (["-std=c99"], ["-xc++", "-std=c++11"]):
        flags = [*language, *STRICT, "-mcpu=cortex-m0", "-mthumb"]
        shell("arm-none-eabi-gcc", *flags, "-c", "main.c")


@pytest.mark.parametrize(("case", "int8"), [("conv", True), ("awkward table", False)])
def test_it_runs_on_a_cortex_m0(case, int8, tmp_path, shell):
    model, raw = CASES[case]()
    header, wanted = write_header(tmp_path, model, int8), expected(model, raw, int8)[:2]
    (tmp_path / "main.c").write_text(
        '#include "model.h"\nstatic int count;\n'
        "static void report(float x) { ((volatile float *)0x20000000)[count++] = x; }\n"
        '__attribute__((section(".init"))) void start(void) {\n'
        f"{calls(model, raw, header, range(2))}\n}}\n",
        encoding="ascii",
    )
    board = ["-mcpu=cortex-m0", "-mthumb", "-nostartfiles", "--specs=nano.specs"]
    layout = "-Wl,--entry=start,--section-start=.init=0x8000"
    shell("arm-none-eabi-gcc", *STRICT, *board, layout, "main.c", "-o", "main.elf", "-lm")
    shell("arm-none-eabi-objcopy", "-O", "binary", "main.elf", "main.bin")

    cpu = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
    cpu.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M0)
    cpu.mem_map(0, 0x40000)
    cpu.mem_map(0x20000000, 0x1000)
    cpu.mem_write(0x8000, (tmp_path / "main.bin").read_bytes())
    cpu.reg_write(arm_const.UC_ARM_REG_SP, 0x20001000)
    cpu.reg_write(arm_const.UC_ARM_REG_LR, 0x101)
    cpu.emu_start(0x8001, until=0x100, count=100_000_000)
    found = np.frombuffer(cpu.mem_read(0x20000000, 4 * wanted.size), np.float32)
    np.testing.assert_allclose(found, wanted.ravel(), atol=1e-4)


AVR_MAIN = """\
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <stdlib.h>
#include "model.h"
static void put(char c) { while (!(UCSR0A & _BV(UDRE0))) {} UDR0 = (uint8_t)c; }
static void report(double x) {
    char text[16];
    put('<');
    for (const char *c = dtostrf(x, 1, 6, text); *c; c++) put(*c);
    put('>');
    put('\\n');
}
int main(void) {
    UCSR0B = _BV(TXEN0);
    CALLS
    cli();
    sleep_mode();
}
"""


def textbook_case():
    return picture_case((28, 28), TEXTBOOK, ClassDecoder(names=tuple(range(10))))


@pytest.mark.parametrize(
    ("case", "int8"),
    [
        (textbook_case, True),
        (CASES["conv"], True),
        (CASES["resnet"], True),
        (CASES["awkward table"], False),
    ],
)
def test_it_runs_on_an_arduino_uno(case, int8, tmp_path, shell):
    """Its int has 16 bits, and 13,002 parameters would not fit in its 2 KB of RAM."""
    model, raw = case()
    header, wanted = write_header(tmp_path, model, int8), expected(model, raw, int8)[0]
    source = AVR_MAIN.replace("CALLS", calls(model, raw, header, [0]))
    (tmp_path / "main.cpp").write_text(source, encoding="ascii")
    shell("avr-g++", "-std=gnu++11", *STRICT[:3], "-Os", "-mmcu=atmega328p", "main.cpp")
    result = shell("simavr", "-m", "atmega328p", "-f", "16000000", "a.out")
    found = np.array(re.findall(rb"<([-\d.]+)>", result.stdout + result.stderr), float)
    np.testing.assert_allclose(found, wanted, atol=1e-4)


def from_the_manual(language, folder):
    """That program from the manual, and what it should print. Its header goes in `folder`."""
    model, raw = textbook_case()
    write_header(folder, model, int8=True, name="digits")
    picture = np.zeros_like(raw[:1])
    picture[0, 5:24, 13:15] = 255
    manual = (Path(__file__).parents[2] / "docs/guide/export.md").read_text(encoding="utf-8")
    source = re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]
    return source, f"I see a {expected(model, picture, int8=True).argmax()}".encode()


def test_the_program_in_the_manual_runs(tmp_path, shell):
    source, answer = from_the_manual("c", tmp_path)
    (tmp_path / "main.c").write_text(source, encoding="utf-8")
    shell("gcc", "-std=c99", *STRICT, "main.c", "-o", "main", "-lm")
    assert shell(str(tmp_path / "main")).stdout.strip() == answer


def test_the_sketch_in_the_manual_runs_on_an_uno(tmp_path, shell, arduino_core):
    sketch, answer = from_the_manual("cpp", tmp_path)
    start = "int main() { init(); setup(); Serial.flush(); cli(); sleep_mode(); }"
    source = f"#include <Arduino.h>\n#include <avr/sleep.h>\n{sketch}{start}\n"
    (tmp_path / "sketch.cpp").write_text(source, encoding="utf-8")
    core = arduino_core / "cores" / "arduino"
    parts = ["wiring.c", "HardwareSerial.cpp", "HardwareSerial0.cpp", "Print.cpp", "abi.cpp"]
    board = ["-mmcu=atmega328p", "-DF_CPU=16000000L", f"-I{arduino_core}/variants/standard"]
    options = ["-std=gnu++11", "-Os", "-ffunction-sections", "-Wl,--gc-sections", f"-I{core}"]
    shell("avr-gcc", *board, *options, "sketch.cpp", *(core / part for part in parts), "-lm")
    result = shell("simavr", "-m", "atmega328p", "-f", "16000000", "a.out")
    assert answer in result.stdout + result.stderr


def test_a_model_too_large_for_an_avr_says_so(tmp_path, shell):
    write_header(tmp_path, textbook_case()[0])
    result = shell("avr-g++", "-mmcu=atmega2560", "-fsyntax-only", "model.h", succeeds=False)
    assert b"Export it in 8-bit integers" in result.stderr


def test_class_names_stay_text(tmp_path, shell):
    write_header(tmp_path, CASES["awkward table"]()[0])
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "model.h"\nint main(void) {\n'
        'for (int k = 0; k <= MODEL_OUTPUTS; k++) printf("%s|", model_name(k));\n}\n',
        encoding="ascii",
    )
    shell("gcc", "-std=c99", *STRICT, "main.c", "-o", "main", "-lm")
    assert shell(str(tmp_path / "main")).stdout.decode().split("|") == [*AWKWARD_NAMES, "", ""]


@given(st.text('*/\\?"\n\r\0é1 a') | st.text())
def test_any_text_is_one_harmless_literal(text):
    literal = c_text.string(text)
    assert re.fullmatch(r'"([ !#-\[\]-~]|\\[0-7]{3}|\\["\\?nt])*"', literal)
    assert not any(mark in literal for mark in ("*/", "/*", "??"))
    unescaped = re.sub(r"\\(.)", lambda m: "?" if m[1] == "?" else m[0], literal[1:-1])
    assert unescaped.encode().decode("unicode_escape").encode("latin-1") == text.encode()


@pytest.mark.parametrize(
    ("text", "name"),
    [("My Model-2", "my_model_2"), ("3d", "model_3d"), ("猫", "model"), ("_café", "cafe")],
)
def test_any_file_name_gives_a_prefix(text, name):
    assert c_text.identifier(text) == name
