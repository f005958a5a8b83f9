"""The exports for Python, MicroPython, Scratch and MakeCode, each in the real thing."""

import functools
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.data.columns import CategoryColumn
from glassnet.data.pictures import idx
from glassnet.data.tables.cells.dates import WrittenDates
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.export.formats import export
from glassnet.kinds.recordings import movements
from glassnet.microbit.hexfile import universal_hex
from glassnet.nn import Add, AvgPool, Conv, Dense, Dropout, Flatten, MaxPool
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from tests.export import running
from tests.export.models import (
    AWKWARD_NAMES,
    CASES,
    PEOPLE,
    THREE_CLASSES,
    expected,
    hashed_column,
    number,
    picture_case,
    residual_case,
    table_case,
)
from tests.export.running import flat_rows, in_python, in_scratch
from tests.microbit.models import textbook
from tests.microbit.rig import Bench
from tests.recordings import made_up, poses, wand

DATES = ["2024-02-29", "1969-12-31 13:30", "2000-03-01T06:00:45", "1900-02-28"]
DAYS = (np.array(DATES, "datetime64[s]").astype(float) / 86400).tolist()
NO_DATES = ["2023-02-29", "1900-02-29", "2024-02-30", "2024-04-31", "2024-13-01", "2024-08-00"]
NO_DATES += ["2024-02-01 25:00", "2024-02-01 12:60", "2024-02-01 12:00:61"]


def every_activation():
    layers = [*(Dense(4, name) for name in HIDDEN_ACTIVATIONS), Dense(3, "softmax")]
    return table_case((number("a"), number("b")), layers, THREE_CLASSES)


def codes_case():
    """Categories that look like numbers."""
    column = CategoryColumn(name="code", categories=("7", "+1", "1", "+44", "1E2"))
    model = table_case((column,), [Dense(3, "softmax")], THREE_CLASSES)[0]
    return model, {"code": [*column.categories, "07", "7.0", "44", ""]}


def dates_case():
    """Dates as people write them, which glassnet is given as days."""
    model, raw = CASES["learned curves"]()
    rows = [[*row[:3], date] for row, date in zip(flat_rows(raw), DATES, strict=False)]
    return model, rows, expected(model, {k: v[:4] for k, v in raw.items()} | {"when": DAYS}, False)


def is_plain(model):
    usual = (Dense, Add, Conv, MaxPool, AvgPool, Flatten, Dropout)
    has_code = "python" in model.encoder.entry.exports
    return has_code and all(type(layer) in usual for layer in model.network.layers)


@functools.cache
def cases():
    """By name: a model, its examples as lists, and glassnet's probabilities or amounts."""
    made = {name: make() for name, make in CASES.items()}
    made = {name: case for name, case in made.items() if is_plain(case[0])}
    made |= {"activations": every_activation(), "shortcuts": residual_case(3)}
    made["codes"] = codes_case()
    found = {n: (m, flat_rows(raw), expected(m, raw, False)) for n, (m, raw) in made.items()}
    return found | {"dates": dates_case()}


def dense(*left_out):
    return {
        name: case
        for name, case in cases().items()
        if name not in left_out and all(len(shape) == 1 for shape in case[0].network.shapes[1:])
    }


def assert_close(found, wanted, name):
    found = np.reshape(np.array(found, float), np.shape(wanted))
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-4, err_msg=name)


@pytest.fixture(params=["python", "micropython"])
def python(request, program):
    """The command that runs it, with no packages."""
    is_micro = request.param == "micropython"
    return [program("micropython"), "-X", "heapsize=4M"] if is_micro else [sys.executable, "-S"]


@pytest.fixture(scope="module")
def digits():
    return textbook(), idx.read_split(idx.MNIST_FOLDER, "test").images[:10]


def test_python_agrees_with_glassnet(python, tmp_path):
    results = in_python(python, tmp_path, [case[:2] for case in cases().values()])
    for (name, (model, _, wanted)), result in zip(cases().items(), results, strict=True):
        answers, probabilities = zip(*result, strict=True)
        assert_close(answers if model.decoder.quantities else probabilities, wanted, name)
        assert model.decoder.quantities or list(answers) == model.decoder.decode(wanted).tolist()


def test_digits_fit_a_pico_and_may_be_dark_on_light(program, tmp_path, digits):
    model, images = digits
    for image in (images[0], 200 - images[1] // 2):
        command = [program("micropython"), "-X", "heapsize=190K"]
        (((_, found),),) = in_python(command, tmp_path, [(model, [image.ravel().tolist()])])
        assert_close(found, model.predict_proba(image), "digits")


def test_a_table_on_a_board_whose_numbers_have_seven_digits(tmp_path):
    model, rows, wanted = cases()["outliers"]
    main = f"import net\nfor row in {rows[:3]}: print(net.probabilities(row))\n"
    main += "try: import fine\nexcept ValueError as error: print(error)\nprint('done')\n"
    files = {
        "net.py": export(model, "python"),
        "fine.py": export(cases()["timestamps"][0], "python"),
    }
    *found, refusal = running.printed_by(universal_hex(files | {"main.py": main.encode()}), 2, 10)
    assert_close([*map(json.loads, found)], wanted[:3], "V2")
    assert "needs more digits" in refusal


@functools.cache
def recording_cases():
    rng, made = np.random.default_rng(0), []
    for channels, pull, rate in [(1, 0, None), (4, 0, None), (6, 1, None), (3, 1, 20)]:
        x = [rng.normal(0, spread, (rng.integers(40, 50), channels)) for spread in [0.1, 0.8] * 4]
        x = [each + pull * np.eye(channels)[0] for each in x]
        model = glassnet.train(glassnet.from_arrays(x, [0, 1] * 4), epochs=3)
        encoder = model.encoder.model_copy(update={"rate": rate})
        made.append((replace(model, encoder=encoder), x))
    model, others = wand()
    in_units = [each.readings * unit for each in others[:3] for unit in (1, 9.80665, 1000)]
    return [*made, (model, in_units)]


def test_recordings_in_python_and_javascript(python, program, tmp_path):
    made = [(model, [each.tolist() for each in x]) for model, x in recording_cases()]
    for (model, x), result in zip(made, in_python(python, tmp_path, made), strict=True):
        wanted = np.vstack([model.predict_proba(np.array(each)) for each in x])
        assert_close([chances for _, chances in result], wanted, "Python")
        model.export(tmp_path / "m.mjs")
        script = (
            f"import('./m.mjs').then(m => console.log(JSON.stringify({x}.map(m.probabilities))))"
        )
        printed = subprocess.check_output([program("node")], input=script.encode(), cwd=tmp_path)
        assert_close(json.loads(printed), wanted, "JavaScript")


def test_watch_names_each_movement_once(program, tmp_path):
    model, classes = poses()
    flat, left, right = (movements.rest(way, 50) for way in ([0, 0, -1], [-1, 0, 0], [1, 0, 0]))
    tip = movements.played(classes["tip"][0], 50)
    readings = np.vstack([flat, classes["shake"][0], flat, left, left, right, left, flat, tip])
    model.export(tmp_path / "m.py")
    model.export(tmp_path / "m.js")
    scripts = {
        "micropython": f"import m\nfor r in {readings.tolist()}: print(m.watch(*r) or '')",
        "node": (tmp_path / "m.js").read_text("ascii")
        + f"for (const r of {readings.tolist()}) console.log(mModel.watch(...r) ?? '')",
    }
    for name, script in scripts.items():
        (tmp_path / "script").write_text(script, "ascii")
        printed = subprocess.check_output([program(name), "script"], cwd=tmp_path, text=True)
        assert printed.split() == ["shake", "left", "left", "flat", "tip"]


@pytest.mark.parametrize("name", ["learned curves", "switches", "dense digits", "gestures"])
def test_a_module_runs_its_own_example(tmp_path, name):
    (wand()[0] if name == "gestures" else cases()[name][0]).export(tmp_path / "m.py")
    assert subprocess.check_output([sys.executable, "-S", "m.py"], cwd=tmp_path).strip()


BAD = {
    "outliers": {"2 values": [1], "b takes a plain number": [1, "5 kg"]},
    "switches": {"x takes 0 or 1": [0, 2, 0, 0], "w takes 0 or 1": [None, 0, 0, 0]},
    "dense digits": {"72 pixel values": [0] * 71, "0 to 255": [0, 300] * 36},
}


def test_bad_input_gets_a_message_and_no_answer(program, tools, tmp_path):
    python = [program("micropython")]
    made = [(cases()[name][0], [*bad.values()]) for name, bad in BAD.items()]
    raised = [answer for result in in_python(python, tmp_path, made) for answer, _ in result]
    jobs = [{"model": model, "inputs": inputs} for model, inputs in made]
    shown = [each for result in in_scratch(tmp_path, jobs) for each in result]
    words = [text for bad in BAD.values() for text in bad]
    for text, error, result in zip(words, raised, shown, strict=True):
        assert text in error and text in result["answer"]
        assert float(result["confidence"]) == 0 and result["outputs"] == []


def test_only_a_real_date_gets_an_answer(program, tools, tmp_path):
    texts = ["2000-02-29", "2023-08-31 23:59:59", "2023-12-31 24:00", *NO_DATES]
    model, rows = cases()["dates"][0], [[1, 2, "x", text] for text in texts]
    (raised,) = in_python([program("micropython")], tmp_path, [(model, rows)])
    (shown,) = in_scratch(tmp_path, [{"model": model, "inputs": rows}])
    for answers in ([answer for answer, _ in raised], [each["answer"] for each in shown]):
        assert ["when takes a date" in str(each) for each in answers] == [
            text in NO_DATES for text in texts
        ]
    assert WrittenDates(texts).is_date.tolist() == [text not in NO_DATES for text in texts]


def test_python_says_what_is_missing(python, tmp_path):
    made = [(cases()["outliers"][0], [{"a": 1}]), (cases()["dense digits"][0], [[]])]
    (row,), (picture,) = in_python(python, tmp_path, made)
    assert "lacks the column b" in row[0] and "72 pixel values" in picture[0]


def test_the_scratch_sprite_agrees_with_glassnet_in_another_project(tools, tmp_path, digits):
    chosen = dense("codes in both cases")
    chosen["digits"] = digits[0], flat_rows(digits[1]), digits[0].predict_proba(digits[1])
    jobs = [{"model": model, "inputs": rows, "carry": True} for model, rows, _ in chosen.values()]
    results = in_scratch(tmp_path, jobs)
    for (name, (model, _, wanted)), result in zip(chosen.items(), results, strict=True):
        assert_close([each["outputs"] for each in result], wanted, name)
        answers = [each["answer"] for each in result]
        if model.decoder.quantities:
            assert_close(answers, wanted.reshape(len(wanted), -1)[:, 0], name)
        else:
            assert answers == [*map(model.decoder.show, wanted)]
        if model.decoder.kind == "class":
            assert_close([each["confidence"] for each in result], wanted.max(axis=1), name)


def test_the_examples_in_scratch(tools, tmp_path, digits):
    turns = np.linspace(0, 2 * np.pi, 20)
    drawings = {
        "7": [[[-150, 90], [-30, 90], [-100, -100]]],
        "0": [np.column_stack([-170 + 22 * np.sin(turns), 80 + 35 * np.cos(turns)]).tolist()],
        "4": [[[-120, 100], [-150, 0], [-20, 0]], [[-50, 100], [-70, -110]]],
        "1": [[[20, 20], [10, -110]]],
    }
    table, rows, wanted = cases()["awkward table"]
    typed = ["" if cell is None else str(cell) for cell in rows[0]]
    jobs = [
        {"model": digits[0], "drawings": [*drawings.values()]},
        {"model": table, "typed": typed},
    ]
    jobs.append({"model": cases()["no hidden layer"][0], "typed": []})
    drawn, (asked,), (grey,) = in_scratch(tmp_path, jobs)
    assert [each["answer"] for each in drawn] == [*drawings]
    assert asked["said"][-1] == table.decoder.show(wanted[0]) and grey["said"][-1] in [*"abc"]


def test_scratch_keeps_names_in_lists_and_explains_each_script(tmp_path):
    cases()["awkward table"][0].export(tmp_path / "m.sb3")
    project = json.loads(zipfile.ZipFile(tmp_path / "m.sb3").read("project.json"))
    network = project["targets"][1]
    assert dict(network["lists"].values())["classes"] == list(AWKWARD_NAMES)
    assert "oops" not in json.dumps([target["blocks"] for target in project["targets"]])
    scripts = [block for block in network["blocks"].values() if block["topLevel"]]
    assert len(scripts) == sum(bool(each["text"]) for each in network["comments"].values()) < 16


def example_in(model, name):
    text = export(model, "makecode", name=name).decode()
    return "".join(re.findall(r"^//     (.*\n)", text, re.MULTILINE))


@pytest.mark.parametrize("others", [0, 12])
def test_a_category_in_the_example_is_no_annotation(others):
    column = CategoryColumn(name="c", categories=("//% blockHidden=1", "//% weight=1"))
    columns = column, *(number(f"n{i}") for i in range(others))
    example = example_in(table_case(columns, [Dense(3, "softmax")], THREE_CLASSES)[0], "m")
    assert "//%" not in example and json.loads(re.findall('".*"', example)[0]) in column.categories


def test_makecode_says_when_it_rounds_to_8_bits(tmp_path, digits, caplog):
    cases()["outliers"][0].export(tmp_path / "m.ts")
    assert "8 bits" not in caplog.text
    digits[0].export(tmp_path / "m.ts")
    assert "rounded to 8 bits" in caplog.text


def test_makecode_agrees_with_glassnet_on_a_v2(tools, tmp_path, digits):
    names = ["activations", "switches", "dates", "learned curves", "several numbers", "codes"]
    chosen = {name: cases()[name] for name in names}
    columns = hashed_column(texts=PEOPLE[:3]), *map(number, AWKWARD_NAMES)
    columns += (CategoryColumn(name="c", categories=AWKWARD_NAMES[:6]),)
    model, raw = table_case(columns, [Dense(8, "softmax")], ClassDecoder(names=AWKWARD_NAMES))
    raw["who"][-4:] = [*PEOPLE[:3], " NGOZI  okafor."]
    chosen["names"] = model, flat_rows(raw), expected(model, raw, False)
    chosen["digits"] = digits[0], flat_rows(digits[1][:1]), digits[0].predict_proba(digits[1][:1])
    layers = [Dense(50), Dense(50, "tanh"), Dense(3, "softmax")]
    model, raw = table_case((number("a"), number("b")), layers, THREE_CLASSES)
    assert b"roundedDense" in export(model, "makecode")
    chosen["in 16 bits"] = model, flat_rows(raw), expected(model, raw, False)
    models, main = {}, ""
    for i, (model, rows, _) in enumerate(chosen.values()):
        models[f"m{i}"] = model
        main += f"function example{i}() {{\n{example_in(model, f'm{i}')}}}\nexample{i}()\n"
        main += running.asking_in_makecode(f"m{i}", model, rows[-12:])
    compiled = running.makecode_hex(tmp_path, models, main + 'serial.writeLine("done")', "V2")
    lines = map(json.loads, running.printed_by(compiled, 2, 30))
    for name, (model, rows, wanted) in chosen.items():
        found, wanted = [next(lines) for _ in rows[-12:]], wanted[-12:]
        if model.decoder.kind == "class":
            wanted = np.column_stack([wanted.argmax(axis=1), wanted.max(axis=1)])
        assert_close(found, wanted > 0.5 if model.decoder.kind == "bits" else wanted, name)


def test_on_gesture_compiles_for_both_boards_and_runs_on_a_v1(tools, tmp_path):
    model, others = wand()
    names = ["Not a spell", *AWKWARD_NAMES[:3], "//% blockHidden=1"]
    model = replace(model, decoder=ClassDecoder(names=names))
    main = example_in(model, "wand") + "".join(
        f'wandModel.onGesture({i}, () => serial.writeLine("gesture {i}"))\n' for i in range(5)
    )
    compiled = running.makecode_hex(tmp_path, {"wand": model}, main + 'serial.writeLine("ready")')
    second = Bench().add(compiled, 2)
    second.bench.run_until(lambda: "ready" in second.text(), seconds=5)
    some = others[::3]
    named = running.gestures_named(Bench().add(compiled, 1), [each.readings for each in some])
    places = [wand()[0].decoder.names.index(each.label) for each in some]
    assert named == [[str(place)] * (place > 0) for place in places]
    labels = re.findall(r'//% block=("[^"\n]*")$', (tmp_path / "wand.ts").read_text("ascii"), re.M)
    assert [*map(json.loads, labels)] == names[1:]


def too_wide():
    return picture_case((28, 28), [Flatten(), Dense(300), Dense(3, "softmax")])[0]


def gyroscope():
    x = [np.hstack([each, each]) for name in made_up() for each in made_up()[name]]
    return glassnet.train(glassnet.from_arrays(x, [0, 1] * 6), epochs=1)


@pytest.mark.parametrize(
    ("make", "to", "said"),
    [
        (lambda: CASES["conv"]()[0], "scratch", "Only dense layers.*layers='16,16'"),
        (lambda: CASES["conv"]()[0], "makecode", "Only dense layers"),
        (too_wide, "scratch", "236,403 weights, and Scratch has room for 200,000"),
        (too_wide, "makecode", "room for 40,000"),
        (lambda: CASES["codes in both cases"]()[0], "scratch", "'genotype'.*letter case"),
        (lambda: CASES["hashed names"]()[0], "makecode", "'who' has letters.*python"),
        (lambda: wand()[0], "scratch", "recordings cannot be exported to scratch.*makecode"),
        (gyroscope, "makecode", "accelerometer's x, y and z.*python"),
    ],
)
def test_a_model_that_does_not_fit_is_told_what_would(make, to, said):
    with pytest.raises(GlassnetError, match=said):
        export(make(), to)
