import json
import re
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import glassnet
from glassnet.handwriting import read_page
from glassnet.handwriting.layout.segmenting import segment
from glassnet.kinds.pictures.presets import BEST, CNN
from tests.handwriting.forms import FORMS, Pupil
from tests.handwriting.scenes import PAGES, PAPER_KINDS, SINGLES, Scribe
from tests.handwriting.scoring import (
    score_cells,
    score_folder,
    score_form,
    score_lines,
    tally,
    total,
)
from tests.handwriting.tables import TABLES, Clerk

MODELS = files("glassnet") / "models"
FAULTS = {
    "bus.png": "",
    "decimal-comma.png": "3,75",
    "decimal-point.png": "20.5",
    "gaps.png": "12;345;6",
    "marks-table-merged-cells.png": ";;;;;|;;;;;|;3;;;;3|;5;;;;5|;4;;;;4|;;;;;|;;;;;12|;;;;;",
    "marks.jpg": "17|7.5||12/20|-|18|8.5||20",
    "minus.png": "-48",
    "names-beside-marks.png": ";37;82|;54;69",
    "notebook-touching-zeros.jpg": "|".join(
        f"{number};2000" for number in (507, 362, 948, 275, 630, 409, 852, 716)
    ),
    "short-ones.png": "40;41;42;17",
    "sum-brackets.png": "2x(3+4)",
    "touching-zeros.png": "5000",
    "two-columns.jpg": "7;12|71;2|15;9",
    "two-pages.tiff": "305|82",
    "unit.png": "25",
}

PAGE_FAULTS = {
    "sideways.png": "2x+6=10|2x=8|x=3",
    "score-pad.png": "8 10 17 26 0 1|21 26 3 5 21 8|"
    "3 21 3 8 12 10|0 0 21 17 21 10|21 5 8 17 1 5|1 8 26 1 5 8",
    "circled.png": "5 3 5 3 6 5|3 5 6 2 5 3",
    "printed-form.png": "12|15|8",
    "small-boxes.png": "32657185",
    "dim-pencil.png": "5x+2=37|5x=35|x=7",
    "../../data/handwriting/numbers/table_09.png": "1 2 3 8 0|4 5 7 6 9",
}

# Strokes on a grid 100 high, drawn apart from the shapes that the model was trained on.
ONE = [[(30, 0), (28, 100)]]
SEVEN = [[(0, 2), (60, 0), (22, 100)]]
FOUR = [[(18, 0), (0, 62), (66, 60)], [(48, 22), (46, 100)]]
STYLES = {
    "crossed 7": ("7", [*SEVEN, [(15, 54), (66, 52)]]),
    "7 with a long hook": ("7", [[(0, 45), (3, 2), (63, 0), (48, 100)]]),
    "hooked 1": ("1", [[(0, 42), (36, 0), (34, 100)]]),
    "1 on a foot": ("1", [[(8, 24), (32, 0), (32, 100)], [(6, 100), (58, 100)]]),
    "5 with a loose top": (
        "5",
        [[(10, 4), (6, 45), (40, 42), (58, 65), (42, 97), (2, 94)], [(24, 2), (70, 0)]],
    ),
}


def typed(text):
    font = ImageFont.load_default(44)
    _, _, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox(
        (0, 0), text, font, spacing=24
    )
    picture = Image.new("L", (right + 100, bottom + 90), "white")
    ImageDraw.Draw(picture).text((50, 40), text, "black", font, spacing=24)
    return picture


def drawn(*figures, pitch=100):
    """Figures in a row, of which the first has its corner at (50, 50)."""
    picture = Image.new("L", (100 + pitch * len(figures), 200), "white")
    for place, strokes in enumerate(figures):
        for stroke in strokes:
            points = [(50 + place * pitch + x, 50 + y) for x, y in stroke]
            ImageDraw.Draw(picture).line(points, "black", 7, "curve")
    return picture


def test_the_shipped_digit_model_is_small_and_accurate():
    model, test = glassnet.load("digits"), glassnet.mnist().test
    assert (np.array(model.predict(test.inputs), int) == test.targets).mean() >= 0.996
    assert (MODELS / "digits.safetensors").stat().st_size < 1_000_000


@pytest.mark.parametrize(("name", "preset"), [("digits", BEST), ("cnn", CNN)])
def test_the_presets_are_what_made_the_shipped_models(name, preset):
    assert glassnet.load(MODELS / f"{name}.safetensors").recipe == preset


def test_real_single_digits(shared):
    tallies = score_folder(shared / "handwriting/single", lambda f: read_page(f).lines)
    assert np.mean([count.is_exact for count in tallies]) >= 0.97


def test_real_pages(shared):
    count = total(score_folder(shared / "handwriting/pages", lambda f: read_page(f).lines))
    assert count.right >= 0.95 * count.written and count.invented == 0


@pytest.mark.parametrize("kind", SINGLES)
def test_single_digits_of_each_kind(kind):
    scribe = Scribe(seed=SINGLES.index(kind))
    digits = [str(digit) for digit in scribe.rng.permutation(10)[:5]]
    assert sum(read_page(scribe.single(kind, d)).lines == [d] for d in digits) >= 4


@pytest.mark.parametrize("kind", [kind for kind in PAGES if kind != "full"])
def test_pages_of_each_kind(kind):
    picture, written = Scribe(seed=PAGES.index(kind)).page(kind)
    lines = read_page(picture).lines
    count = tally(lines, written)
    is_hard = kind in ("touching", "chalk")
    assert len(lines) == len(written) and count.invented == 0
    assert count.written - count.right <= max(1, count.written // (5 if is_hard else 20))


@pytest.mark.parametrize("kind", [*PAPER_KINDS, "notebook", "note"])
def test_blank_paper_has_no_digits(kind):
    picture, _ = Scribe(seed=len(kind)).page(kind, (800, 600), blank=True)
    assert read_page(picture).lines == []


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (1, 900), (900, 1), (3000, 7), (200, 200)])
def test_flat_colour_and_noise_of_any_shape_have_no_digits(size):
    noise = np.random.default_rng(0).normal(200, 10, size[::-1]).clip(0, 255).astype(np.uint8)
    for picture in (Image.new("RGB", size, "black"), Image.fromarray(noise)):
        assert read_page(picture).lines == []


@pytest.mark.parametrize("style", STYLES)
def test_the_styles_that_mnist_lacks(style):
    digit, strokes = STYLES[style]
    assert read_page(drawn(strokes)).lines == [digit]


@pytest.mark.parametrize("side", [24, 70])
def test_a_thick_blurred_nine_that_fills_a_small_picture(side):
    picture = Image.new("L", (90, 120), 215)
    ImageDraw.Draw(picture).ellipse((4, 2, 84, 72), outline=60, width=24)
    ImageDraw.Draw(picture).line([(72, 36), (70, 92), (48, 118)], 60, 24, "curve")
    blurred = picture.filter(ImageFilter.GaussianBlur(7))
    assert read_page(blurred.resize((side * 3 // 4, side))).lines == ["9"]


def test_touching_digits_are_both_read():
    assert read_page(drawn(FOUR, FOUR, pitch=64)).lines == ["44"]


def test_a_digit_in_three_pieces_is_one():
    picture = drawn(FOUR, STYLES["crossed 7"][1], FOUR)
    for row in (82, 118):
        picture.paste(255, (140, row, 230, row + 2))
    assert read_page(picture).lines == ["474"]


def test_a_cross_between_digits_is_a_times_sign():
    cross = [[(5, 30), (55, 85)], [(55, 30), (5, 85)]]
    page = read_page(drawn(FOUR, cross, SEVEN))
    assert page.lines == ["4x7"] and [digit.text for digit in page.digits[0]] == ["4", "7"]


@pytest.mark.parametrize("scale", [0.4, 1, 5])
@pytest.mark.parametrize("table", ["white", "sienna"])
def test_boxes_are_in_the_pixels_of_the_picture(scale, table):
    photo = Image.new("RGB", (600, 450), table)
    photo.paste(drawn(SEVEN, ONE), (200, 100))
    photo = photo.resize((round(600 * scale), round(450 * scale)))
    [[seven, one]] = read_page(photo).digits
    assert (seven.text, one.text) == ("7", "1")
    assert np.divide(seven.box, scale) == pytest.approx((250, 147, 313, 251), abs=4)


def test_every_note_on_a_table_is_read():
    photo = Image.new("RGB", (900, 600), "sienna")
    photo.paste(drawn(SEVEN, FOUR), (60, 60))
    photo.paste(drawn(FOUR), (560, 330))
    assert read_page(photo).lines == ["74", "4"]


def test_a_dark_thing_on_the_page_does_not_hide_the_writing():
    photo = Image.new("RGB", (800, 500), "white")
    photo.paste(drawn(SEVEN, FOUR), (60, 60))
    photo.paste((30, 30, 35), (520, 100, 720, 420))
    assert read_page(photo).lines == ["74"]


def test_a_fat_white_one_is_no_blank_note():
    drawing = Image.new("L", (280, 280))
    drawing.paste(255, (115, 40, 165, 240))
    assert read_page(drawing).lines == ["1"]


@pytest.mark.parametrize("degrees", [-15, 0, 15])
def test_slanted_lines_are_followed(degrees):
    lines = ["3052+817", "96x40=3840", "7158/26"]
    picture = typed("\n".join(lines)).rotate(degrees, 3, expand=True, fillcolor="white")
    assert read_page(picture).lines == lines


@pytest.mark.parametrize(
    ("text", "line"),
    [
        *((text, text) for text in ("20.5", "3,75", "-48", "85%", "12/20", "2x(3+4)=14")),
        ("12   345   6", "12 345 6"),
        ("7 + 8 - 2", "7+8-2"),
        ("12       -48", "12 -48"),
        ("25 kg", "25"),
        ("12.5   13.5   120", "12.5 13.5 120"),
        ("Total: 340", "340"),
    ],
)
def test_a_line_is_given_as_written(text, line):
    assert read_page(typed(text)).lines == [line]


@pytest.mark.parametrize("text", ["BUS", "Sally Booth", "This is a list\nof good sailors"])
def test_words_give_no_sure_digit(text):
    assert all(digit.is_unsure for line in read_page(typed(text)).digits for digit in line)


@pytest.mark.parametrize("name", FAULTS)
def test_pictures_that_were_once_misread(shared, name):
    rows = read_page(shared.parent / "faults/handwriting" / name).rows
    assert "|".join(map(";".join, rows)) == FAULTS[name]


def test_real_numbers_sums_and_tables(shared):
    scores = score_lines(shared / "handwriting/numbers", read_page)
    assert scores.right >= 0.75 * scores.count and not scores.invented


def test_real_cells(shared):
    scores = score_cells(shared / "handwriting/logbook-cells.zip", read_page, step=4)
    assert scores.right >= 0.8 * scores.count


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_keeps_its_rows_and_columns(kind):
    picture, rows = Clerk(TABLES.index(kind)).table(kind)
    page = read_page(picture)
    found = np.char.replace(np.array(page.rows), ",", ".")
    assert ((found == "") == (np.array(rows) == "")).all() and (found != rows).sum() <= 2
    assert "A1, A2, A3, A5" in page.notes[0]


def test_whole_forms_are_right_or_marked():
    forms = [Pupil(seed).form(kind) for seed, kind in enumerate(FORMS)]
    scores = [score_form(read_page(picture), rows) for picture, rows in forms]
    count, right, marked, unmarked, _ = np.sum(scores, axis=0)
    assert right >= 0.93 * count and marked <= 0.2 * count and unmarked <= 0.02 * count


@pytest.mark.parametrize("name", PAGE_FAULTS)
def test_pages_that_were_once_misread(shared, name):
    page = read_page(shared.parent / "faults/pages" / name)
    assert "|".join(page.lines) == PAGE_FAULTS[name]


def test_a_plain_mark_sheet_keeps_its_columns_and_marks_what_it_gets_wrong(shared):
    cells = read_page(shared.parent / "faults/pages/marks-plain.jpg").cells
    assert {len(row) for row in cells} == {4}
    # A stray stroke in Maya's 96 looks just like a comma.
    assert cells[11][1].text == "11" and str(cells[13][3]) in ("96", "9,6?")


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_page_is_read_any_way_up(turn):
    upright = typed("3052+817\n96x40=3840\n7158/26")
    page = read_page(upright.rotate(turn, expand=True))
    assert page.marked_lines == ["3052+817", "96x40=3840", "7158/26"]
    assert page.as_json()["turns"] == [turn] and page.picture.size == upright.size
    assert any("was turned" in note for note in page.notes) == bool(turn)


def marks_out_of_twenty(text):
    picture = Image.new("RGB", (500, 400), "ivory")
    ImageDraw.Draw(picture).text((60, 40), text, "navy", ImageFont.load_default(44), spacing=22)
    return picture


def test_numbers_that_pass_for_words_upside_down_stay_upright():
    page = read_page(marks_out_of_twenty("17\n18\n15\n10"))
    assert page.marked_lines == ["17", "18", "15", "10"]


@pytest.mark.parametrize("turn", [90, 270])
def test_a_sideways_page_with_no_telling_digit_is_right_or_marked(turn):
    page = read_page(marks_out_of_twenty("66\n89\n98").rotate(turn, expand=True))
    cells = [cell for row in page.cells for cell in row if cell.text]
    assert cells and (page.lines == ["66", "89", "98"] or all(c.is_unsure for c in cells))


def test_a_large_page_of_small_writing_fits_the_layout_network():
    assert segment(np.full((1500, 1500), 255, np.uint8), 12).votes == 0


def test_a_turn_can_be_given():
    assert read_page(typed("86"), turn=180).lines == ["98"]
    assert read_page(typed("86")).lines == ["86"]
    with pytest.raises(glassnet.GlassnetError, match="not by 45"):
        read_page(typed("86"), turn=45)


@pytest.mark.parametrize("odd", ["4/7", "1721", "4.7"])
def test_an_entry_unlike_its_column_is_marked_and_not_changed(odd):
    page = read_page(typed(f"23\n57\n{odd}\n34\n72"))
    assert [str(cell) for [cell] in page.cells] == ["23", "57", f"{odd}?", "34", "72"]


def test_two_odd_entries_do_not_hide_each_other():
    marks = ["23", "57", "4/7", "34", "72", "25", "3/2", "44", "53", "27"] + ["35", "42"] * 5
    cells = [cell for row in read_page(typed("\n".join(marks))).cells for cell in row]
    assert [cell.text for cell in cells if cell.is_unsure] == ["4/7", "3/2"]


def test_an_odd_sign_in_a_single_row_is_marked():
    [row] = read_page(typed("23      57      4/7      34      72")).cells
    assert list(map(str, row)) == ["23", "57", "4/7?", "34", "72"]


def test_a_figure_far_smaller_than_the_rest_is_marked():
    picture = typed("\n23\n57\n34\n72")
    ImageDraw.Draw(picture).text((60, 50), "25", "black", font_size=24)
    assert read_page(picture).marked_lines == ["2?5?", "23", "57", "34", "72"]


@pytest.mark.parametrize("gap", [0, 1, 2, 4])
def test_a_one_against_a_wall_is_read_or_marked(gap):
    picture = Image.new("L", (460, 360), "white")
    draw = ImageDraw.Draw(picture)
    for x in (30, 230, 430):
        draw.line((x, 30, x, 330), "black", 2)
    for y in (30, 130, 230, 330):
        draw.line((30, y, 430, y), "black", 2)
    for (x, y), text in {(90, 55): "23", (290, 55): "57", (90, 155): "35", (246, 155): "4"}.items():
        draw.text((x, y), text, "black", font_size=44)
    draw.line((233 + gap, 166, 232 + gap, 198), "black", 4)
    assert str(read_page(picture).cells[1][-1]) in ("14", "14?", "4?")


@pytest.mark.parametrize("entry", ["9", "11"])
def test_the_only_entry_of_a_table_keeps_its_row_and_column(entry):
    picture = Image.new("L", (400, 400), "white")
    draw = ImageDraw.Draw(picture)
    for at in (50, 150, 250, 350):
        draw.line((at, 50, at, 350), "black", 2)
        draw.line((50, at, 350, at), "black", 2)
    draw.text((275, 172), entry, "black", font_size=44)
    assert read_page(picture).rows == [["", "", ""], ["", "", entry], ["", "", ""]]


@pytest.mark.parametrize("digits", ["42", "58", "25"])
def test_two_digits_close_above_each_other_are_two(digits):
    picture = Image.new("L", (150, 200), "white")
    for top, digit in zip((50, 86), digits, strict=True):
        ImageDraw.Draw(picture).text((60, top), digit, "black", font_size=44)
    assert read_page(picture).lines == list(digits)


def test_a_row_that_the_picture_cuts_through_gets_a_note():
    whole = typed("2357\n4523\n7234")
    page = read_page(whole.crop((0, 0, whole.width, 203)))
    assert page.lines == ["2357", "4523"] and "edge of the picture" in page.notes[0]
    assert not read_page(whole).notes


@pytest.mark.parametrize("degrees", [-3, 3])
def test_a_tilted_row_of_small_boxes_is_read(shared, degrees):
    boxes = Image.open(shared.parent / "faults/pages/small-boxes.png").convert("RGB")
    tilted = boxes.rotate(degrees, Image.BICUBIC, True, fillcolor=boxes.getpixel((0, 0)))
    assert read_page(tilted).lines == ["32657185"]


def test_an_entry_that_fills_two_columns_is_marked():
    page = read_page(typed("23    45\n57    32\n3472523\n34    27\n72    53\n44    25"))
    assert [cell.text for row in page.cells for cell in row if cell.is_unsure] == ["3472523"]


def test_an_empty_row_keeps_its_place_on_plain_paper():
    assert read_page(typed("17\n15\n\n12\n\n\n18\n20")).rows == [
        [text] for text in ["17", "15", "", "12", "", "", "18", "20"]
    ]


def test_every_page_of_a_tiff_is_read(tmp_path):
    typed("305").save(tmp_path / "scan.tiff", save_all=True, append_images=[typed("82   7")])
    page = read_page(tmp_path / "scan.tiff")
    assert page.rows == [["305", ""], ["82", "7"]]
    assert [line[0].page for line in page.digits] == [0, 1]


def test_a_model_of_mnist_names_the_digits():
    model = glassnet.load(MODELS / "textbook.safetensors")
    model.network.biases[-1][6] += 1000
    assert read_page(typed("30+5"), model).lines == ["66+6"]


@pytest.mark.parametrize("seed", range(12))
def test_any_scribble_gives_a_well_formed_page(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(12, rng.choice([70, 400]), 2) * (2, 1)
    picture = Image.new("L", tuple(size.tolist()), 230)
    draw, height = ImageDraw.Draw(picture), int(rng.integers(10, 40))
    for _ in range(rng.integers(1, 14)):
        text = "".join(rng.choice(list("0123456789.,-+x/:=()% abT"), rng.integers(1, 8)))
        corner = rng.uniform(-0.1, 1, 2) * size
        draw.text(corner.tolist(), text, int(rng.integers(150)), font_size=height)
        end = corner + rng.normal(0, size) * rng.integers(0, 2, 2)
        draw.line([*corner, *end], int(rng.integers(200)), int(rng.integers(1, 4)))
    page = read_page(picture)
    assert len({len(row) for row in page.rows}) <= 1 and len(page.digits) == len(page.lines)
    assert all(re.fullmatch(r"[0-9.,\-+x/=()%]+( [0-9.,\-+x/=()%]+)*", x) for x in page.lines)
    for digit in json.loads(json.dumps(page.as_json(), allow_nan=False))["digits"]:
        assert 0 <= digit["confidence"] <= 1
        assert (np.reshape(digit["box"], (2, 2)).clip(0, size).ravel() == digit["box"]).all()
