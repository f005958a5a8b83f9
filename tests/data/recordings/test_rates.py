"""A recording has a rate, and long takes are cut into windows."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.pages import gestures as gestures_page
from glassnet.tasks.takes import around_takes
from glassnet.training.splits import latest_rows
from tests.data.recordings.test_reading import CLASSES, assert_is_clean, folder_of
from tests.recordings import as_csv, swinging


def clocked(x, rate, unit=1000, start=0, header="ms,ax,ay,az"):
    rows = np.column_stack([start + np.arange(len(x)) * unit / rate, x])
    return "\n".join([header, *(",".join(f"{v:.6f}" for v in row) for row in rows)])


def takes(paces, rate, seconds=1, each=5, **clock):
    return {
        f"{pace}/{n}.csv": clocked(swinging(pace, rate, seconds, n), rate, **clock)
        for pace in paces
        for n in range(each)
    }


def test_a_vibration_keeps_its_rate_and_any_other_is_brought_to_it(tmp_path):
    model = glassnet.train(glassnet.read_data(folder_of(tmp_path, takes([30, 80, 88], 500))))
    assert (model.encoder.rate, model.evaluation.score) == (500, 1)
    assert not model.encoder.is_sensed
    for rate in (400, 1200):
        other = glassnet.read_data(folder_of(tmp_path / f"{rate}", takes([30, 80, 88], rate)))
        assert glassnet.evaluate(model, other).score == 1
    slow = glassnet.read_data(folder_of(tmp_path / "slow", takes([30, 80], 50)))
    with pytest.raises(GlassnetError, match="50 readings a second, which is too few"):
        glassnet.evaluate(model, slow)


@pytest.mark.parametrize(
    ("rate", "clock"),
    [
        (100, {}),
        (62.5, {"header": "timestamp,accX,accY,accZ"}),
        (25, {"header": "Time (s),x,y,z", "unit": 1}),
        (200, {"header": "time,x,y,z", "start": 1.7e12}),
        (4000, {"header": "time_us,x,y,z", "unit": 1e6}),
    ],
)
def test_gestures_at_any_rate_still_suit_a_board(tmp_path, rate, clock):
    encoder = glassnet.read_data(folder_of(tmp_path, takes([2, 5], rate, **clock))).encoder
    assert (encoder.rate, encoder.is_sensed) == (rate, True)
    assert abs(encoder.length - 50) <= 1


@pytest.mark.parametrize("name", ["altimeter", "depth in centimetres", "t_inside", "us_left"])
def test_a_channel_that_is_named_rather_like_a_clock_is_learned_from(tmp_path, name):
    files = takes([2, 5], 50, header=f"t_ms,a,b,{name}")
    encoder = glassnet.read_data(folder_of(tmp_path, files)).encoder
    assert (len(encoder.channels), encoder.rate) == (3, 50)


def test_a_clock_may_count_minutes(tmp_path):
    files = takes([2, 5], 50, header="Time (min),x,y,z", unit=250)  # A reading every five.
    assert glassnet.read_data(folder_of(tmp_path, files)).encoder.rate == 0.00333


@pytest.mark.parametrize(("step", "rate"), [(0.25, 4000), (1, 1000), (1, 50), (60, 100)])
def test_a_clock_that_could_be_in_either_unit_needs_the_rate(tmp_path, step, rate):
    folder = folder_of(tmp_path, takes([2, 5], rate, 0.5, 3, header="time,x,y,z", unit=step * rate))
    with pytest.raises(GlassnetError, match=f"steps of {step}, and has no unit.*`rate`"):
        glassnet.read_data(folder)
    with pytest.raises(GlassnetError, match="has no unit"):
        gestures_page._accelerations(folder)
    data = glassnet.read_data(folder, rate=rate)
    assert (data.encoder.rate, data.encoder.readings) == (rate, rate / 2)


def test_predict_asks_for_the_rate_too_unless_the_model_has_none(cli, tmp_path):
    x = [swinging(pace, 50, 1, n) for pace in (2, 5) for n in range(3)]
    model = glassnet.train(glassnet.from_recordings(x, [*"aaabbb"]))
    model.save(tmp_path / "m")
    replace(model, encoder=model.encoder.model_copy(update={"rate": None})).save(tmp_path / "old")
    (tmp_path / "a.csv").write_text(clocked(x[5], 50, 50, header="time,x,y,z"))
    assert "--rate" in cli("predict", "m", "a.csv", status=2).stderr
    for words in (["m", "a.csv", "--rate", "50"], ["old", "a.csv"]):
        assert json.loads(cli("predict", *words, "--json").stdout)[0]["prediction"] == "b"


def test_a_slow_log_gets_no_guessed_rate_and_its_clocks_are_named(tmp_path):
    files = takes([2, 5], 50, header="time,t,humidity,wind", unit=500)
    data = glassnet.read_data(folder_of(tmp_path, files))
    assert data.encoder.rate is None
    assert "steps of 10, and has no unit" in " ".join(data.notes)
    assert "taken for a clock: 'time', 't'" in " ".join(data.notes)


def test_a_stored_model_with_no_rate_takes_files_with_no_header_as_it_learned_them(tmp_path):
    x = [swinging(pace, 100, 1, n) for pace in (2, 4) for n in range(3)]
    model = glassnet.train(glassnet.from_recordings(x, ["2"] * 3 + ["4"] * 3))
    stored = replace(model, encoder=model.encoder.model_copy(update={"rate": None}))
    files = glassnet.read_data(folder_of(tmp_path, takes([2, 4], 100, header="")))
    assert glassnet.evaluate(stored, files).score == 1


def test_a_clock_of_dates_and_a_given_rate(tmp_path):
    files = {
        f"{pace}-{n}.csv": "time,x,y,z\n"
        + "\n".join(
            f"2024-05-01T12:00:00.{10 * i:03}Z,{x},{y},{z}"
            for i, (x, y, z) in enumerate(swinging(pace, 100, 1, n))
        )
        for pace in (2, 5)
        for n in range(3)
    }
    assert glassnet.read_data(folder_of(tmp_path, files)).encoder.rate == 100
    assert glassnet.read_data(tmp_path, rate=50).encoder.readings == 50
    x = [swinging(pace, 300, 1, n) for pace in (40, 70) for n in range(3)]
    assert glassnet.from_recordings(x, [0, 0, 0, 1, 1, 1], rate=300).encoder.frame == 128
    with pytest.raises(GlassnetError, match="`rate` takes a number above 0"):
        glassnet.read_data(tmp_path, rate=-1)


def test_windows_of_one_take_stay_together():
    """Each take has its own pace, and the labels mean nothing."""
    x = [swinging(pace, 50, 12) for pace in np.linspace(1, 9, 16)]
    data = glassnet.from_recordings(x, [0, 1] * 8, rate=50, window=1)
    for fold in data.folds:
        assert not {*fold.train.rows // 12} & {*fold.test.rows // 12}
    assert glassnet.train(data).evaluation.score < 0.6


def test_a_copy_of_a_take_is_split_as_it_is_and_a_large_test_has_every_class():
    a, b = swinging(2, 50, 10), swinging(4, 50, 10)
    copied = glassnet.from_recordings([a, b, a], [0, 1, 0], rate=50, window=1)
    assert copied.folds[0].test.rows.tolist() == [8, 9, 18, 19, 28, 29]
    takes = np.arange(6).repeat(1_000)
    plan = around_takes(takes, np.arange(6), takes // 2)
    assert {*takes[latest_rows(plan.moments, 5)]} == {1, 3, 5}


def test_one_long_take_a_class_is_split_by_time_and_a_new_take_may_be_short():
    data = glassnet.from_recordings([swinging(2, 25, 40), swinging(4, 25, 40)], ["a", "b"], rate=25)
    assert data.split.kind == "time"
    assert data.folds[0].test.rows.tolist() == [16, 17, 18, 19, 36, 37, 38, 39]
    new = [swinging(4, 25, 3, 7), swinging(2, 25, 90, 7)]
    assert glassnet.train(data).predict(new).tolist() == ["b", "a"]


def test_a_labelled_log(cli, tmp_path):
    paces = {"slow": 12, "Fast": 30}
    x = np.vstack([swinging(pace, 100, 10) for pace in paces.values()])
    rows, labels = clocked(x, 100).split("\n"), ["State", *np.repeat([*paces], 1000)]
    (tmp_path / "log.csv").write_text("\n".join(map(",".join, zip(rows, labels, strict=True))))
    (tmp_path / "bare.csv").write_text(as_csv([x[::2]]))
    as_table = glassnet.read_data(tmp_path / "log.csv", target="state")
    assert as_table.remedy.endswith("as in window=1.")
    assert as_table.remedy in as_table.notes
    cli("train", "log.csv", "--target", "state", "--window", "0.5", "-o", "m")
    scored = json.loads(cli("evaluate", "m", "log.csv", "--target", "state", "--json").stdout)
    assert (scored["accuracy"], scored["examples"]) == (1, 40)
    assert "To see when, use --timeline" in cli("predict", "m", "log.csv").stderr
    listed = json.loads(cli("predict", "m", "log.csv", "--timeline", "--json").stdout)
    told = [(a["start"], a["end"], a["prediction"]) for a in listed if a["end"] > a["start"] + 1]
    assert {name for start, _, name in told if start < 10} == {"slow"}
    assert {name for _, end, name in told if end > 10} == {"Fast"}
    assert "too few" in cli("predict", "m", "bare.csv", "--rate", "50", status=2).stderr


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def each_of(pattern, write):
    pairs = ((name, n, x) for name, xs in CLASSES.items() for n, x in enumerate(xs))
    return {pattern.format(name, n): write(x) for name, n, x in pairs}


def edge_impulse(x):
    sensors = [{"name": f"acc{axis}", "units": "m/s2"} for axis in "XYZ"]
    payload = {"interval_ms": 20, "sensors": sensors, "values": (x * 9.80665).tolist()}
    return json.dumps({"protected": {"ver": "v1"}, "signature": "0", "payload": payload})


def sensor_logger(x, platform):
    """An iPhone's signs are the opposite of Android's, and it has no file of the total."""
    sign, gravity = -1 if platform == "ios" else 1, np.tile([0, 0, -1], (len(x), 1))
    logs = {"Accelerometer": x - gravity, "Gravity": gravity, "Gyroscope": x[::2]}
    logs |= {"TotalAcceleration": x} if platform == "android" else {}
    header = "seconds_elapsed,z,y,x"
    files = {
        f"{n}.csv": clocked(v[:, ::-1] * 9.80665 * sign, 50, 1, 0, header) for n, v in logs.items()
    }
    return files | {"Metadata.csv": f"version,platform,standardisation\n3,{platform},false\n"}


def makecode(x):
    rows = ("\t".join(f"{i / 50}\t{1000 * v:.0f}" for v in row) for i, row in enumerate(x))
    return "\n".join(["sep=\t", "\t".join(f"time (source1)\t{axis}" for axis in "xyz"), *rows])


SAMPLES = [*each_of("{}.{}", edge_impulse).items()]
FORMS = {
    "MakeCode's clocks": each_of("{}-{}.csv", makecode),
    "rules of dashes": {
        f"{name}.txt": "-,-,-\n" + as_csv(xs, header="").replace("\n\n", "\n-,-,-\n")
        for name, xs in CLASSES.items()
    },
    "a clock that starts again": {
        f"{name}.csv": "ms,ax,ay,az" + "".join(clocked(x, 50, header="") for x in xs)
        for name, xs in CLASSES.items()
    },
    "Edge Impulse's names": each_of("export/training/{}.3kq{}.json", edge_impulse),
    "Edge Impulse's labels": {f"training/s{n:02}.json": text for n, (_, text) in enumerate(SAMPLES)}
    | {
        "info.labels": json.dumps(
            {
                "files": [
                    {"path": f"training/s{n:02}.json", "label": {"label": name[:-2]}}
                    for n, (name, _) in enumerate(SAMPLES)
                ]
            }
        )
    },
    "Sensor Logger's folders": {
        f"{folder}/{name}": text
        for folder, files in each_of("{}/take{}", lambda x: sensor_logger(x, "android")).items()
        for name, text in files.items()
    },
    "Sensor Logger's zips": each_of(
        "{}-2024-05-01_12-00-0{}.zip", lambda x: zipped(sensor_logger(x, "ios"))
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_programs(form):
    assert_is_clean(glassnet.read_data(InMemoryFile("a.zip", zipped(FORMS[form]))))


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("{}-{}.csv", ["draw1", "draw2", "shake"]),
        ("{}_{}.csv", ["pose_1", "pose_2"]),
        ("{}{}.csv", ["hop", "wave"]),
        ("all/{}/{}.csv", ["resting", "training", "walking"]),
    ],
)
def test_classes_keep_their_names(pattern, names):
    files = {pattern.format(c, n): as_csv([CLASSES["shake"][n]]) for c in names for n in range(3)}
    assert [*glassnet.read_data(InMemoryFile("a.zip", zipped(files))).decoder.names] == names


@pytest.mark.parametrize("filling", [",", "\n", "1,2,3\n\n"])
def test_endless_text_is_refused_at_a_limit(filling):
    files = dict.fromkeys(["a.csv", "b.csv"], "1,2,3\n" + filling * 300_000)
    with pytest.raises(GlassnetError, match="past the limit"):
        glassnet.read_data(InMemoryFile("a.zip", zipped(files)))


def test_a_clear_clock_is_resampled_to_the_given_rate_and_not_renamed(tmp_path):
    folder = folder_of(tmp_path, takes([2, 5], 100, 1, 3, header="timestamp,x,y,z", unit=1000))
    encoder = glassnet.read_data(folder, rate=50).encoder
    assert (encoder.rate, encoder.readings) == (50, 50)
