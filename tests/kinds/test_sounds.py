"""Sounds give the same answer in any file, at any volume, and with any silence around them."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glassnet
from benchmarks import sounds as benchmark
from glassnet.errors import GlassnetError
from glassnet.kinds.sounds.encoder import analysis_for
from glassnet.kinds.sounds.evidence import evidence
from glassnet.kinds.sounds.files import from_samples
from tests.sounds import (
    TUNES,
    WHISTLES,
    as_file,
    dataset_of,
    heard,
    hum,
    hums,
    in_a_row,
    whistle,
    whistles,
    zipped,
)

NAMES = [*TUNES]


def test_the_spectrogram_is_scipys():
    from scipy.signal import stft

    x, analysis = np.random.default_rng(0).normal(size=5_000), analysis_for(16_000, False)
    waves = stft(x, 16_000, nperseg=512, noverlap=192, detrend="constant", boundary="constant")
    edges = np.r_[0, analysis.bands.peaks(), 7_600]
    mels = np.log1p(waves[0] / 700), np.log1p(edges / 700)
    triangles = np.array([np.interp(*mels, np.eye(50)[b]) for b in range(1, 49)])
    found = from_samples(x, 16_000, "").powers(analysis)[0]
    assert found == pytest.approx((triangles @ np.abs(waves[2] / 2) ** 2).T[:16], rel=1e-3)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from([8_000, 11_025, 44_100]), st.lists(st.integers(1, 900), min_size=1))
def test_how_a_sound_is_cut_into_blocks_changes_nothing(rate, sizes):
    x = np.random.default_rng(0).normal(size=(sum(sizes), 1)).astype(np.float32)
    analysis = analysis_for(8_000, False)
    in_blocks = analysis.powers(rate, np.split(x, np.cumsum(sizes)), "")
    assert in_blocks == pytest.approx(analysis.powers(rate, [x], ""), rel=1e-4)


@pytest.mark.parametrize(
    ("rate", "channels", "how"),
    [
        (44_100, 2, {"subtype": "PCM_24"}),
        (22_050, 1, {"subtype": "PCM_U8"}),
        (96_000, 6, {"subtype": "FLOAT"}),
        (48_000, 2, {"format": "FLAC"}),
        (32_000, 1, {"format": "OGG"}),
        (44_100, 2, {"format": "MP3"}),
    ],
)
def test_any_file(tmp_path, rate, channels, how):
    for name in NAMES:
        x = np.tile(whistle(name, 9, rate)[:, None], channels)
        (tmp_path / name).write_bytes(as_file(x, rate, **how))
    assert whistles().predict([tmp_path / name for name in NAMES]).tolist() == NAMES


def test_silence_and_volume_change_nothing():
    model, x = whistles(), whistle("up", 9)
    padded = np.pad(x, (320 * 150, 320 * 70))
    same = [padded / 1000, padded + 0.2, (padded * 32_767).astype(np.int16)]
    assert np.abs(model.encoder.encode(heard(*same)) - model.encoder.encode(heard(x))).max() < 0.1
    noisy = padded + np.random.default_rng(0).normal(0, 0.01, len(padded))
    assert model.predict([(16_000, x), *heard(noisy, np.c_[x, x])]).tolist() == ["up"] * 3


def test_other_sounds_are_unfamiliar():
    assert not whistles().unfamiliar(heard(*(whistle(name, 9) for name in NAMES))).any()
    noise = np.random.default_rng(0).normal(size=8_000)
    assert whistles().unfamiliar(heard(noise, np.zeros(8_000), hum(2_500))).all()
    assert hums().unfamiliar(heard(hum(55, seed=9), hum(140), noise)).tolist() == [
        False,
        True,
        True,
    ]


def test_a_long_take_is_cut_at_its_pauses_or_else_into_windows():
    takes = dataset_of({f"{name}.wav": as_file(in_a_row([name] * 6)) for name in NAMES})
    assert (len(takes.train), takes.split.kind) == (24, "time")
    assert hums().encoder.is_steady
    assert hums().predict(heard(hum(60, 1, 9), hum(50, 9, 9))).tolist() == ["60 Hz", "50 Hz"]
    files = {f"{p}/{n}.wav": as_file(hum(p, 2, n + p)) for p in (50, 90) for n in range(3)}
    for fold in dataset_of(files, window=0.5).folds:
        assert not {*fold.train.rows // 4} & {*fold.test.rows // 4}


def test_a_files_rate_is_no_clue_to_its_class():
    slow = {f"low/{n}.wav": as_file(whistle("low", n, 8_000), 8_000) for n in range(5)}
    assert (whistles().encoder.rate, dataset_of(WHISTLES | slow).encoder.rate) == (16_000, 8_000)


def test_python_says_when_a_sounds_rate_is_too_low(caplog):
    model = whistles()
    model.predict(heard(whistle("up")))
    assert "lacks high notes" not in caplog.text
    model.predict([*heard(whistle("up")), (whistle("up", 9, 8_000), 8_000)])
    assert "At 8,000 samples a second, a sound lacks high notes" in caplog.text


@pytest.mark.parametrize(
    ("stems", "classes"),
    [
        (["0_al", "0_bo", "1_al", "1_bo"], ["0", "1"]),
        (["0_al", "1_al"], ["0", "1"]),
        (["1_clap", "2_snap"], ["1_clap", "2_snap"]),
    ],
)
def test_a_speakers_name_is_no_part_of_a_digits_class(stems, classes):
    pairs = zip(stems, NAMES, strict=False)
    files = {f"{stem}_{n}.wav": WHISTLES[f"{tune}/{n}.wav"] for stem, tune in pairs for n in (1, 2)}
    assert [*dataset_of(files).decoder.names] == classes


def test_bad_files_are_named_and_left_out():
    bad = {"up/a.wav": b"RIFF", "up/b.m4a": b"ftyp" * 9, "up/c.wav": as_file(np.zeros(0))}
    bad["up/d.wav"] = as_file(np.full(900, np.nan), subtype="FLOAT")
    dataset = dataset_of(WHISTLES | bad | {"README.txt": b"By 7B"})
    assert len(dataset.train) == 20
    assert all(name in " ".join(dataset.notes) for name in bad)
    with pytest.raises(GlassnetError, match="folder of its own"):
        dataset_of({name: each for name, each in WHISTLES.items() if name.startswith("up/")})
    for raw in (3, [], [[]], "absent.wav", (np.ones(99), 5), np.ones(9_000), ([[[1]]], 8_000)):
        with pytest.raises(GlassnetError):
            whistles().predict(raw)


def test_the_evidence_lies_where_the_sound_is():
    analysis = whistles().encoder.analysis
    credits = evidence(whistles(), from_samples(whistle("high"), 16_000, "").powers(analysis)[0])
    assert 4_000 < analysis.bands.peaks()[credits.sum(axis=0).argmax()] < 6_500


def test_a_model_goes_on_to_other_sounds():
    files = {f"{p}/{n}.wav": as_file(hum(p, 1, n + p)) for p in (200, 900) for n in range(4)}
    model = glassnet.train(dataset_of(files), start=whistles())
    assert model.predict(heard(hum(900, 1), hum(200, 1))).tolist() == ["900", "200"]


def test_spoken_digits(shared):
    spoken = benchmark.read(shared / "sounds" / "spoken-digits.zip")
    assert benchmark.digits(*spoken, is_same=True) >= 0.98


def test_the_commands(cli, tmp_path):
    (tmp_path / "tunes.zip").write_bytes(zipped(WHISTLES))
    (tmp_path / "all.wav").write_bytes(as_file(in_a_row(["up", "low", "low", "high"])))
    cli("train", "tunes.zip", "-o", "m")
    assert json.loads(cli("evaluate", "m", "tunes.zip", "--json").stdout)["accuracy"] == 1
    told = json.loads(cli("predict", "m", "all.wav", "--timeline", "--json").stdout)
    assert [answer["prediction"] for answer in told] == ["up", "low", "low", "high"]
    assert [answer["start"] for answer in told] == pytest.approx([0.5, 1.5, 2.5, 3.5], abs=0.1)
