"""The table of the kinds of input."""

import itertools
import json
import subprocess
import wave
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

import glassnet
from glassnet import kinds
from glassnet.cli.app import app
from glassnet.kinds import KINDS, Kind

TALLY = Kind(
    noun="tallies",
    encoder="tally:TallyEncoder",
    suffixes=(".tally",),
    reader="tally",
    options={"letters": (str, "The letters to count.")},
    recipe="tally:recipe",
    exports={"js": "tally:JAVASCRIPT"},
)


def run(*words):
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_new_kind_is_one_folder_and_its_entry(tmp_path, monkeypatch, program):
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(Path(__file__).parent)])
    monkeypatch.setitem(KINDS, "tally", TALLY)
    monkeypatch.chdir(tmp_path)
    words = ["".join(letters) for letters in itertools.product("ab", repeat=5)]
    Path("w.tally").write_text("".join(f"{max('ab', key=w.count)} {w}\n" for w in words), "utf-8")

    assert glassnet.read_data("w.tally", letters="ba").encoder.letters == "ba"
    assert json.loads(run("train", "w.tally", "--json"))["test_accuracy"] == 1
    assert glassnet.load("w.safetensors").predict(["aaaab", "bbabb"]).tolist() == ["a", "b"]
    assert json.loads(run("evaluate", "w.safetensors", "w.tally", "--json"))["accuracy"] == 1
    assert run("predict", "w.safetensors", "abbbb").startswith("b (")
    assert run("predict", "w.safetensors", "w.tally").startswith("aaaaa: a (")
    assert "parameters" in run("inspect", "w.safetensors")

    run("export", "w.safetensors", "-o", "w.mjs")
    script = "import('./w.mjs').then((m) => console.log(m.predict('babbb')))"
    assert subprocess.check_output([program("node"), "-e", script], text=True) == "b\n"
    with pytest.raises(glassnet.GlassnetError, match="tallies cannot be exported to c"):
        run("export", "w.safetensors", "-o", "w.h")

    monkeypatch.delitem(KINDS, "tally")
    with pytest.raises(glassnet.GlassnetError, match="no input of the kind 'tally'"):
        glassnet.load("w.safetensors")


def test_the_help_names_all_built_in_data():
    shown = "".join(run("train", "--help").split())
    assert [name for kind in KINDS.values() for name in kind.built_in if name not in shown] == []


@pytest.mark.parametrize("key", KINDS)
def test_every_part_that_an_entry_names_is_there(key):
    kind = KINDS[key]
    assert kind.part("encoder").model_fields["kind"].default == key
    for name in ("recognises", "arrays", "recipe", "adapt"):
        assert not getattr(kind, name) or callable(kind.part(name))
    wanted = {"reader": ["read_dataset"], "board": ["build", "play"]}
    wanted["reader"] += [] if "*" in kind.tables else ["read_examples", "read_inputs"]
    for name, functions in wanted.items():
        assert not getattr(kind, name) or set(functions) <= set(dir(kind.part(name)))
    assert all(kind.code_for(to) for to in kind.exports)
    assert kind.reader or kind.command


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("report.pdf", b"%PDF-1.4\n1,2\n3,4\n", "Portable Document"),
        ("report.csv", b"%PDF-1.7\n%\xe2\xe3\n\x01\x02\x03", "Portable Document"),
        ("blob.bin", bytes(range(1, 200)), "binary"),
        ("settings.json", b'{"a": 1}', "is JSON"),
        ("cat.png", b"\x89PNG", "one picture"),
    ],
)
def test_a_file_of_no_kind_is_refused_as_what_it_is(tmp_path, name, content, said):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(glassnet.GlassnetError, match=said):
        glassnet.read_data(tmp_path / name, target="a")


def test_one_sound_is_not_tried_as_a_table(tmp_path):
    with wave.open(str(tmp_path / "yes.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    with pytest.raises(glassnet.GlassnetError, match=r"(?i)yes.wav is .*(audio|sound)"):
        glassnet.read_data(tmp_path / "yes.wav")


def test_a_zip_of_no_kind_says_what_it_holds(tmp_path):
    with zipfile.ZipFile(tmp_path / "essays.zip", "w") as archive:
        for name in ("good/1.pdf", "bad/2.pdf"):
            archive.writestr(name, "%PDF")
    with pytest.raises(glassnet.GlassnetError, match=r"holds 2 \.pdf files"):
        glassnet.read_data(tmp_path / "essays.zip")
