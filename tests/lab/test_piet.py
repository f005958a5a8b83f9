"""The Piet page and its routes."""

import io
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

import glassnet.lab
from glassnet.data.codels import read_codels, to_picture
from glassnet.files import InMemoryFile
from glassnet.piet.brainfuck import interpreter
from glassnet.piet.commands import Command
from tests.lab.browsing import assert_accessible, download
from tests.lab.samples import as_upload
from tests.piet.painting import strip
from tests.piet.peers import run_picture

SQUARE = strip(Command.IN_NUMBER, Command.DUPLICATE, Command.MULTIPLY, Command.OUT_NUMBER)


def picture_file(codels, file_format="PNG"):
    file = io.BytesIO()
    to_picture(codels, 3).save(file, file_format)
    return file.getvalue()


def test_an_endless_run_is_stopped(lab):
    lab("piet/compile_source", source="+.[]")
    run = lab("piet/run")
    assert (run["output"], run["steps"], len(run["path"])) == ([1], 500_000, 30_000)
    assert "still running" in run["fault"]


@pytest.mark.parametrize(
    ("source", "message"),
    [("+\n+]", "line 2, column 2"), ("+" * 701, "limit is 700"), ("[" * 350 + "]" * 350, "a side")],
    ids=["unbalanced", "long", "deep"],
)
def test_programs_that_are_refused(source, message, lab):
    assert message in lab.refusal("piet/compile_source", source=source)
    assert "No picture is open" in lab.refusal("piet/run")


def test_a_bad_upload_leaves_the_open_picture(lab):
    lab("piet/compile_source", source="+.")
    refusal = lab.refusal("piet/upload", file=("a.jpg", picture_file(SQUARE, "JPEG")))
    assert "a.jpg is a JPEG" in refusal
    assert lab("piet/exact")["start"] == "+."


def test_the_picture_is_always_that_of_the_source_shown(lab):
    lab("piet/compile_source", source="+++.")
    compiled = lab("piet/save_picture")
    lab.refusal("piet/compile_source", source="+[")
    assert lab("piet/current")["source"] == "+["
    assert "No picture" in lab.refusal("piet/run")
    assert lab("piet/upload", file=("a.png", compiled))["source"] == "+++."
    assert lab("piet/upload", file=("b.png", picture_file(SQUARE)))["source"] == ""
    assert lab("piet/exact", bits=8)["length"] != lab("piet/exact")["length"]
    for _ in range(2):
        lab("project/undo", page="piet")
    assert lab("piet/current")["source"] == "+["


def test_a_colour_off_the_palette_is_noted_on_the_page(lab):
    picture, file = Image.open(io.BytesIO(picture_file(SQUARE))).convert("RGB"), io.BytesIO()
    picture.paste((120, 80, 40), (picture.width - 3, 0, picture.width, 3))
    picture.save(file, "PNG")
    assert "white" in lab("piet/upload", file=("a.png", file.getvalue()))["picture"]["notes"][0]


def test_type_run_and_watch_it_read(visit):
    page = visit("piet")
    network = page.get_by_role("group", name="The network")
    page.get_by_label("BF program").fill(",[.,")
    expect(page.get_by_role("status").filter(has_text="line 1, column 2")).to_be_visible()
    expect(page.get_by_role("button", name="Run")).to_be_disabled()
    expect(page.get_by_text("verified", exact=True)).to_have_count(0)
    page.get_by_label("BF program").fill(",[+.,] shift")
    expect(network).to_have_text(",[+.,]")
    expect(page.get_by_role("group", name="The rules")).to_have_text(",[+.,]")
    expect(page.get_by_text("verified", exact=True)).to_be_visible()

    page.get_by_label("Input").fill("HAL\n")
    page.get_by_role("button", name="One step").click()
    expect(page.get_by_text("Step 1: slide through white")).to_be_visible()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("log")).to_have_js_property("textContent", "IBM\x0b")
    expect(page.get_by_text("Ended after")).to_be_visible()
    assert page.locator(".trail").get_attribute("d").count("M") > 50

    page.get_by_role("button", name="Watch it read").click()
    expect(page.locator(".scanner")).to_have_count(0)
    expect(network).to_have_text(",[+.,]")
    assert_accessible(page)
    name, content = download(page, "Save picture")
    assert run_picture(read_codels(InMemoryFile(name, content)), b"HAL")[0] == b"IBM"


@pytest.mark.both_hosts
def test_a_painted_picture_is_left_to_the_rules(visit):
    page = visit("piet")
    page.set_viewport_size({"width": 390, "height": 800})
    file = {"name": "square.gif", "mimeType": "image/gif", "buffer": picture_file(SQUARE, "GIF")}
    page.get_by_label("Upload a picture").set_input_files(file)
    expect(page.get_by_text("compiled", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_text("cannot read", exact=True)).to_be_visible()
    expect(page.get_by_label("BF program")).to_have_value("")
    page.get_by_label("Bits").select_option("16")
    page.get_by_label("Input").fill("-12")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("log")).to_have_text("144")
    assert_accessible(page)
    name, content = download(page, "Save BF")
    assert name == "square.bf"
    assert set(content.decode()) == set("+-<>.,[]\n")


@pytest.mark.parametrize("given", ["11", "-11", "12", "181", "182", "-182"])
@pytest.mark.parametrize("bits", [8, 16])
def test_it_says_that_a_translation_overflows_exactly_when_it_does(lab, given, bits):
    lab("piet/upload", file=("square.png", picture_file(SQUARE)))
    source, output = lab("piet/save_translation", bits=bits).decode(), io.BytesIO()
    interpreter.run(source, io.BytesIO(given.encode()), output)
    is_right = output.getvalue() == b"%d" % int(given) ** 2
    assert (lab("piet/exact", bits=bits, given=given)["bitsNeeded"] is None) == is_right


def test_an_upload_has_no_marks_to_choose_and_the_page_says_bf(visit):
    page = visit("piet")
    expect(page.get_by_text("verified", exact=True)).to_be_visible()
    shown = page.content()
    page.get_by_label("Upload a picture").set_input_files(as_upload("a.png", picture_file(SQUARE)))
    expect(page.get_by_role("radio", name="Marked")).to_be_disabled()
    page.get_by_label("Input").fill("99999")
    expect(page.get_by_text("overflows", exact=True)).to_have_class("badge bad")
    assert "brainf" not in (shown + page.content()).lower()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("BF program")).to_have_value("++++++++[>+++++++++<-]>.+.")
    expect(page.get_by_role("radio", name="Marked")).to_be_enabled()


def test_no_page_or_lesson_has_the_languages_full_name():
    lab = Path(glassnet.lab.__file__).parent
    files = [file for kind in ("js", "html", "css", "toml") for file in lab.rglob(f"*.{kind}")]
    assert not [file.name for file in files if "brainf" in file.read_text("utf-8").lower()]
