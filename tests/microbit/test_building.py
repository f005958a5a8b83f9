"""What a build writes, and what it refuses."""

import ast
import io
import itertools
import re
import zipfile
from dataclasses import replace

import micropython_microbit_fs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from universal_hex import separate_uhex

from glassnet.data.columns import NumberColumn
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.microbit.building import build_kits
from glassnet.microbit.folder import hex_files, kit_folders, read_kit, write_kits, zip_kits
from glassnet.microbit.hexfile import universal_hex
from glassnet.microbit.sheet import sheet
from glassnet.microbit.simulator.player import run_trials
from glassnet.microbit.simulator.room import Room
from glassnet.microbit.sources import Setting, settings_file
from glassnet.model import load
from glassnet.model.sketch import Sketch
from glassnet.nn import Add
from tests.microbit import models

XOR_BOARDS = ["input-0", "input-1", "hidden-0-0", "hidden-0-1", "output-0"]


def test_both_halves_of_a_hex_file_hold_the_source(xor):
    files = build_kits(xor, "single")[0].boards["board"]
    halves = separate_uhex(universal_hex(files))
    assert [half.board_id for half in halves] == [0x9900, 0x9903]
    for half in halves:
        assert {f.name: f.content for f in micropython_microbit_fs.get_files(half.hex)} == files


def test_each_team_has_a_folder_a_channel_and_a_sheet(xor, tmp_path):
    kits = build_kits(xor, "neurons", teams=2)
    write_kits(kits, tmp_path)
    assert list(hex_files(tmp_path)) == [f"team-{t}/{name}" for t in (1, 2) for name in XOR_BOARDS]
    assert kits[0].channel != kits[1].channel
    for kit, folder in zip(kits, kit_folders(tmp_path), strict=True):
        assert read_kit(folder).boards == kit.boards
        assert {models.settings_of(f)["CHANNEL"] for f in kit.boards.values()} == {kit.channel}
        page = (folder / "sheet.html").read_text(encoding="utf-8")
        assert f"Team {kit.team} · Radio channel {kit.channel}" in page
        assert re.findall(r"<code>(.*?)\.hex", page) == XOR_BOARDS
        assert re.findall(r"<tr><td>(.)</td><td>(.)</td>(?:<td></td>){3}</tr>", page) == [
            *itertools.product("01", repeat=2)
        ]


def test_a_seed_repeats_a_build(xor):
    first, again, other = (build_kits(xor, "neurons", learn=True, seed=s)[0] for s in (1, 1, 2))
    assert first.boards == again.boards
    assert models.starting_weights(first) != models.starting_weights(other)


def test_a_rebuild_replaces_its_own_files_and_no_others(xor, tmp_path):
    write_kits(build_kits(xor, "neurons"), tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    write_kits(build_kits(xor, "single"), tmp_path)
    assert [path.name for path in tmp_path.glob("*.hex")] == ["board.hex"]
    assert (tmp_path / "notes.txt").read_text() == "mine"

    edited, before = tmp_path / "source/board/main.py", (tmp_path / "board.hex").read_bytes()
    edited.write_text("print('mine')")
    with pytest.raises(GlassnetError, match=r"main\.py is not as glassnet wrote it"):
        write_kits(build_kits(xor, "single", learn=True), tmp_path)
    assert edited.read_text() == "print('mine')"
    assert (tmp_path / "board.hex").read_bytes() == before


def test_a_kit_does_not_tell_whose_rows_were_learned(xor, tmp_path):
    traced = replace(xor, learned="abc", sketches=(Sketch(8, 1, 0.5, (1, 2)),))
    write_kits(build_kits(traced, "single"), tmp_path)
    model = load(tmp_path / "model.safetensors")
    assert not model.sketches and model.learned is None


def test_a_downloaded_zip_is_a_build(xor, tmp_path):
    (kit,) = build_kits(xor, "single")
    zipfile.ZipFile(io.BytesIO(zip_kits([kit]))).extractall(tmp_path)
    assert read_kit(tmp_path).boards == kit.boards


def test_a_damaged_folder_is_named(xor, tmp_path):
    with pytest.raises(GlassnetError, match=r"has no boards\.json"):
        kit_folders(tmp_path)
    write_kits(build_kits(xor, "single"), tmp_path)
    (tmp_path / "board.hex").unlink()
    with pytest.raises(GlassnetError, match=r"board\.hex is missing"):
        hex_files(tmp_path)
    (tmp_path / "boards.json").write_text("{")
    with pytest.raises(GlassnetError, match="damaged"):
        read_kit(tmp_path)


def timestamp_model():
    column = NumberColumn(name="time", fill=1.7e9, centre=1.7e9, scale=60)
    return models.random_model(TableEncoder(columns=[column]), (2,), ClassDecoder(names=(0, 1)))


@pytest.mark.parametrize(
    ("make", "mode", "options", "message"),
    [
        (models.textbook, "neurons", {}, "826 boards, and the limit is 64.*use mode='single'"),
        (lambda: models.picture_model(28, (32,)), "single", {}, r"file space.*20,480.*would fit"),
        (lambda: models.picture_model(28, (32,)), "neurons", {}, "does not fit mode='single'"),
        (lambda: models.table_model((2, 400, 2)), "single", {}, "400 values.*room for 128"),
        (lambda: models.table_model((60, 4, 2)), "single", {}, r"[\d,]+ bytes of a V1's heap"),
        (lambda: load("digits"), "single", {}, "multiplications.*named tiny"),
        (lambda: load("digits"), "neurons", {}, "convolutions.*mode='single'"),
        (timestamp_model, "single", {}, "'time' is about 1.7e"),
        (lambda: models.switch_model((3, 2, 1)), "neurons", {"learn": True}, "This model is 3-2-1"),
        (lambda: models.switch_model((2, 1)), "neurons", {"teams": 37}, "1 to 36 teams"),
        (lambda: models.switch_model((30, 1)), "neurons", {"teams": 20}, "Up to 16 teams"),
        (lambda: models.switch_model((2, 1)), "neurons", {"own_main": b"1"}, "mode='single'"),
    ],
)
def test_refusals_give_the_figures_and_a_way_out(make, mode, options, message):
    with pytest.raises(GlassnetError, match=message):
        build_kits(make(), mode, **options)


@settings(max_examples=50)
@given(st.lists(st.text(), max_size=12).map(tuple))
def test_texts_stay_text_in_source_code(names):
    source = settings_file("A heading", [Setting("NAMES", names)])["settings.py"]
    (statement,) = ast.parse(source).body
    assert ast.literal_eval(statement.value) == names


@pytest.mark.parametrize("mode", ["neurons", "single"])
def test_names_stay_text_on_the_sheet(mode):
    model = models.table_model((2, 2, 1), names=["<script>$title", "a&b"])
    page = sheet(build_kits(model, mode)[0], model)
    assert "<script" not in page
    assert "&lt;script&gt;$title" in page


def test_input_boards_are_said_to_give_no_measurements(xor, counter):
    assert not build_kits(xor, "neurons")[0].notes and not build_kits(counter, "neurons")[0].notes
    [kit] = build_kits(models.table_model((3, 2, 2), names=["a", "b", "height"]), "neurons")
    assert "other values of b. To give it those, use mode='single'" in kit.notes[0]


@pytest.mark.parametrize("mode", ["neurons", "single"])
@pytest.mark.parametrize(
    "model",
    [
        models.amounts_model(3),
        models.table_model((2, 2, Add(1, "tanh"), 3, 3, Add(1), Add(2), 1)),
        models.table_model((2, 3, 3, Add(1), 3)),
        models.switch_model((3, 3, 3, Add(2), 2)),
        models.picture_model(2, (4, Add(1, "relu")), classes=3),
    ],
    ids=["amounts", "number", "classes", "bits", "pixels"],
)
def test_shortcuts_and_several_amounts_are_answered_rightly(model, mode):
    (kit,) = build_kits(model, mode, seed=1)
    assert "<svg" in sheet(kit, model)
    with Room() as room:
        (report,) = run_trials(room, [kit], changes=3)
    assert [answer.verdict for answer in report.answers] == ["right"] * 4


def test_a_name_is_never_taken_for_the_mark_of_an_optional_line():
    names = ("a  # if hashing", "b\n  # if amounts")
    encoder = models.table_model((2, 2), names=names).encoder
    model = models.random_model(encoder, (3,), ClassDecoder(names=(f"{names[1]} 1", names[1])))
    with Room() as room:
        (report,) = run_trials(room, build_kits(model, "single"), changes=1)
    assert [answer.verdict for answer in report.answers] == ["right"] * 2
    (kit,) = build_kits(model, "single", own_main=(own := b"x = 1  # if hashing\n"))
    assert kit.boards["board"]["main.py"] == own
