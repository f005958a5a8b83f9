import json
import re
from importlib.resources import files

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageFont

MODELS = files("glassnet") / "models"


@pytest.fixture(autouse=True)
def pictures(tmp_path):
    pillow_heif.register_heif_opener()
    for name, text in [("page.png", "305\n82"), ("three.heic", "3"), ("blank.jpg", "")]:
        picture = Image.new("RGB", (320, 260), "ivory")
        ImageDraw.Draw(picture).text((60, 30), text, "navy", ImageFont.load_default(80), spacing=30)
        picture.save(tmp_path / name)
    (tmp_path / "short.png").write_bytes((tmp_path / "page.png").read_bytes()[:900])


def test_it_prints_the_lines_and_draws_them(cli, tmp_path):
    assert cli("read", "page.png", "--show", "seen.png").stdout == "305\n82\n"
    with Image.open(tmp_path / "seen.png") as figure:
        pixels = np.asarray(figure)
    assert (pixels == (0x0B, 0x6B, 0xCB)).all(axis=2).sum() > 1000  # the boxes
    assert (pixels[300:] < 30).all(axis=2).sum() > 2 * 3000  # the network's two inputs


def test_a_bad_file_does_not_stop_a_batch(cli):
    names = ["short.png", "page.png", "blank.jpg", "three.heic"]
    result = cli("read", *names, "--json", status=2)
    reports = json.loads(result.stdout)
    assert [report["file"] for report in reports] == names
    assert [report["lines"] for report in reports] == [[], ["305", "82"], [], ["3"]]
    assert ["error" in report for report in reports] == [True, False, False, False]
    assert "short.png is damaged or cut short" in result.stderr
    assert "blank.jpg: no digit was found" in result.stderr
    last = reports[1]["digits"][-1]
    assert (last["digit"], last["line"], last["unsure"]) == ("2", 1, False)
    assert 0.9 < last["confidence"] <= 1 and 100 < last["box"][0] < last["box"][2] < 160


def test_a_blank_page_is_no_error(cli):
    result = cli("read", "blank.jpg")
    assert result.stdout == "" and "no digit was found" in result.stderr


@pytest.fixture
def marks(tmp_path):
    picture = Image.new("RGB", (640, 420), "ivory")
    rows = [("Amira", "17", "7.5"), ("", "", ""), ("Hugo", "12/20", ""), ("Kenji", "12:30", "-4")]
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(40)
    for number, row in enumerate(rows):
        draw.line((0, 120 + 80 * number, 640, 120 + 80 * number), "lightblue", 2)
        for left, text in zip((40, 260, 500), row, strict=True):
            draw.text((left, 60 + 80 * number), text, "navy", font)
    picture.save(tmp_path / "marks.png")


def test_a_table_is_saved_with_its_empty_and_unsure_cells(cli, tmp_path, marks):
    result = cli("read", "marks.png", "-o", "marks.csv")
    saved = (tmp_path / "marks.csv").read_text("utf-8").splitlines()
    assert saved == [",17,7.5", ",,", ",'12/20,", ",'12/30?,-4"]
    assert re.fullmatch(r"17 7.5\n12/20\n[12/30?]*\?[12/30?]* -4\n", result.stdout)
    for told in ("empty: A1, A3, A4.", "a date or a formula: B3, B4.", "end in ?: B4."):
        assert told in result.stderr


def test_json_has_the_rows_and_what_is_known_of_each_cell(cli, marks):
    [report] = json.loads(cli("read", "marks.png", "--json").stdout)
    assert report["rows"] == [["", "17", "7.5"], [""] * 3, ["", "12/20", ""], ["", "12/30", "-4"]]
    assert [(c["row"], c["column"]) for c in report["cells"] if c["unsure"]] == [(3, 1)]
    assert [c["row"] for c in report["cells"] if c["word"]] == [0, 2, 3]


@pytest.mark.parametrize("names", [["blank.jpg"], ["page.png", "short.png"]])
def test_no_table_is_saved_with_rows_missing(cli, tmp_path, names):
    (tmp_path / "old.csv").write_bytes(b"1,2")
    assert "not written" in cli("read", *names, "-o", "old.csv", status=2).stderr
    assert (tmp_path / "old.csv").read_bytes() == b"1,2"


def test_a_table_never_replaces_a_picture(cli):
    assert "must end in .csv" in cli("read", "-o", "page.png", "blank.jpg", status=2).stderr


def test_the_figure_never_replaces_a_picture_that_is_being_read(cli, tmp_path):
    before = (tmp_path / "page.png").read_bytes()
    cli("read", "page.png", "--show", "page.png", status=2)
    assert (tmp_path / "page.png").read_bytes() == before


def test_the_figure_replaces_an_earlier_figure_but_no_other_picture(cli, tmp_path):
    before = (tmp_path / "page.png").read_bytes()
    assert "write over" in cli("read", "--show", "page.png", "three.heic", status=2).stderr
    assert (tmp_path / "page.png").read_bytes() == before

    cli("read", "blank.jpg", "--show", "seen.png")
    first = (tmp_path / "seen.png").read_bytes()
    cli("read", "page.png", "--show", "seen.png")
    assert (tmp_path / "seen.png").read_bytes() != first


def test_a_model_of_something_else_is_refused(cli):
    result = cli("read", "page.png", "--model", MODELS / "piet.safetensors", status=2)
    assert "does not read digits" in result.stderr


@pytest.mark.parametrize("model", ["digits", MODELS / "textbook.safetensors"], ids=["cnn", "dense"])
def test_predict_prepares_a_digit_for_any_model_of_mnist(cli, model):
    result = cli("predict", model, "three.heic", "blank.jpg", "short.png", "--json", status=2)
    three, blank, short = json.loads(result.stdout)
    assert str(three["prediction"]) == "3"
    assert blank["prediction"] is None and "No digit was found" in blank["error"]
    assert "cut short" in short["error"]
