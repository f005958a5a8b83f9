"""The same recordings give the same dataset in any form, or a message that names the fault."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassnet
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.kinds.recordings.reader import read_recordings
from tests.recordings import as_csv, createai_json, made_up, project_hex

CLASSES = made_up()


def upload(content, name="moves.json"):
    return glassnet.read_data(InMemoryFile(name, content.encode()))


def folder_of(path, files, encoding="utf-8"):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(text.encode(encoding))
    return path


def by_class(change=lambda x: x, **how):
    return {f"{name}.csv": as_csv(map(change, xs), **how) for name, xs in CLASSES.items()}


def by_recording(pattern):
    return {
        pattern.format(name, number): as_csv([x])
        for name, xs in CLASSES.items()
        for number, x in enumerate(xs)
    }


def with_clock(x, step=20):
    return np.column_stack([np.arange(len(x)) * step, x])


def edited(files, *changes):
    for old, new in changes:
        files = {name: text.replace(old, new) for name, text in files.items()}
    return files


def assert_is_clean(dataset):
    clean = upload(createai_json(CLASSES))
    assert dataset.decoder == clean.decoder
    assert dataset.encoder.channels == ("x", "y", "z")
    assert dataset.train.inputs == pytest.approx(clean.train.inputs, abs=0.002)


FOLDERS = {
    "a file a class": by_class(),
    "no header": by_class(header=""),
    "a folder a class": by_recording("{}/{}.csv") | {"README.txt": "By 7B", ".DS_Store": "?"},
    "wrapped, in splits": by_recording("all/train/{}/{}.txt"),
    "numbered files": by_recording("{}_{}.CSV"),
    "m/s²": by_class(lambda x: x * 9.80665, header="aX (m/s^2),aY (m/s^2),aZ (m/s^2)"),
    "milli-g": by_class(lambda x: x * 1000, header="accel_x\taccel_y\taccel_z", separator="\t"),
    "other order": by_class(lambda x: x[:, ::-1], header="Z,Y,X"),
    "a clock": by_class(with_clock, header="Time (ms),x,y,z"),
    "an unnamed clock": by_class(with_clock, header=""),
    "German Excel": edited(by_class(), (",", ";"), (".", ","), ("\n\n", "\n;;\n"), ("\n", "\r\n")),
    "a title": by_class(header='"Class 7B, 2 May"\n\nx,y,z'),
    "a row of units": by_class(header="x,y,z\ng,g,g"),
    "pandas' header": by_class(header="0,1,2"),
    "a stray blank line": by_class()
    | {"shake.csv": as_csv([*np.split(CLASSES["shake"][0], [20]), *CLASSES["shake"][1:]])},
    "repeated header": edited(by_class(), ("\n\n", "\nx,y,z\n")),
    "doubled line ends": edited(by_class(), ("\n", "\r\r\n")),
    "printed tuples": edited(by_class(header="", separator=", "), ("\n", ")\n("), ("\n()", "\n")),
}
FOLDERS["printed tuples"] = {n: "(" + t[:-1] for n, t in FOLDERS["printed tuples"].items()}


@pytest.mark.parametrize("form", FOLDERS)
def test_folders(tmp_path, form):
    assert_is_clean(glassnet.read_data(folder_of(tmp_path, FOLDERS[form])))


def test_other_containers(tmp_path):
    assert_is_clean(upload(project_hex(CLASSES), "project.hex"))
    assert_is_clean(upload("\ufeff" + createai_json(CLASSES)))
    machine = [
        {"name": n, "recordings": [{"samples": [{"vector": v} for v in x.tolist()]} for x in xs]}
        for n, xs in CLASSES.items()
    ]
    assert_is_clean(upload(json.dumps(machine)))
    folder = folder_of(tmp_path / "moves", by_class(), "utf-16")
    assert_is_clean(glassnet.read_data(shutil.make_archive(folder, "zip", tmp_path, "moves")))
    x, y = zip(*((x, name) for name, xs in CLASSES.items() for x in xs), strict=True)
    assert_is_clean(glassnet.from_arrays(list(x), list(y)))
    np.savez(tmp_path / "moves.npz", x=[each[:49] for each in x], y=y)
    assert glassnet.read_data(tmp_path / "moves.npz").encoder.length == 49


def test_narrow_pictures_stay_pictures():
    pictures = np.random.default_rng(0).integers(0, 256, (12, 16, 8))
    assert glassnet.from_arrays(pictures, [0, 1] * 6).encoder.kind == "pixels"
    assert glassnet.from_recordings(pictures, [0, 1] * 6).encoder.kind == "recording"


def test_a_faster_sensor_is_resampled_by_its_clock(tmp_path):
    files = by_class(lambda x: with_clock(x.repeat(2, axis=0), 0.01), header="t,x,y,z")
    assert_is_clean(glassnet.read_data(folder_of(tmp_path, files)))


def test_mixed_units_are_converted_and_named(tmp_path):
    files = by_class() | {"shake.csv": FOLDERS["m/s²"]["shake.csv"]}
    dataset = glassnet.read_data(folder_of(tmp_path, files))
    assert_is_clean(dataset)
    assert "in g, with 4 recordings in m/s² (shake.csv, recording 1" in " ".join(dataset.notes)


def test_an_empty_class_and_a_short_recording_are_named_and_left_out():
    classes = CLASSES | {"shake": [*CLASSES["shake"], CLASSES["shake"][0][:6]], "wave": []}
    dataset = upload(createai_json(classes))
    assert_is_clean(dataset)
    assert "recording 5 of 'shake' is too short, with 6 readings" in " ".join(dataset.notes)
    assert "no recordings: 'wave'" in " ".join(dataset.notes)


HEX = project_hex(CLASSES)
REFUSALS = [
    ("a.json", createai_json({"a": CLASSES["shake"], "b": []}), "These have none: 'b'"),
    ("a.json", createai_json({n: xs[:1] for n, xs in CLASSES.items()}), "only one recording"),
    ("a.json", createai_json(CLASSES)[:-40], "damaged, or is not JSON"),
    ("a.json", createai_json(CLASSES).replace('"y": [', '"y": [0, ', 1), "1 of 'circle' is dam"),
    ("a.json", '[{"age": 36}]', "get it as CSV"),
    ("a.hex", HEX[: len(HEX) // 2 // 44 * 44 + 16], "damaged or cut short"),
    ("a.hex", HEX[:300] + "X" + HEX[301:], "damaged at line 8"),
    ("a.hex", ":020000040000FA\n:00000001FF\n", "no CreateAI project"),
]


@pytest.mark.parametrize(("name", "content", "words"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_refusals(name, content, words):
    with pytest.raises(GlassnetError, match=words):
        upload(content, name)


@pytest.mark.parametrize(("line", "text"), [(2, "NaN,0,1"), (2, ",0,1"), (30, "0.1,0.2")])
def test_a_bad_line_is_named(tmp_path, line, text):
    lines = by_class()["shake.csv"].split("\n")
    lines[line - 1] = text
    with pytest.raises(GlassnetError, match=f"shake.csv, line {line}: '{text}' is not a reading"):
        glassnet.read_data(folder_of(tmp_path, by_class() | {"shake.csv": "\n".join(lines)}))


@settings(max_examples=100)
@given(st.data(), st.sampled_from(["a.json", "a.hex", "a.csv"]))
def test_damage_gives_recordings_or_a_message(data, name):
    small = {"a": [CLASSES["shake"][0][:12]]}
    text = {"a.json": createai_json(small), "a.hex": project_hex(small)}.get(name)
    text = text or as_csv([with_clock(small["a"][0])], header="t,x,y,z")
    start, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 9))
    text = text[:start] + data.draw(st.text('0,.e"[]{}\n- x', max_size=3)) + text[start + cut :]
    try:
        recordings = read_recordings(InMemoryFile(name, text.encode())).recordings
    except GlassnetError:
        return
    assert all(np.isfinite(recording.readings).all() for recording in recordings)


@pytest.mark.parametrize(
    ("name", "count", "channels"),
    [("project.hex", 6, 3), ("ml-machine.json", 28, 3), ("arduino", 26, 6)],
)
def test_published_files(shared, name, count, channels):
    dataset = glassnet.read_data(shared / "gestures" / name)
    assert (len(dataset.train), len(dataset.encoder.channels)) == (count, channels)
    assert glassnet.train(dataset).evaluation.score > 0.95
