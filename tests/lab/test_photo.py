import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from tests.handwriting.scenes import saved
from tests.lab.browsing import assert_accessible
from tests.lab.samples import as_upload

PAGE_AS_CAMERA = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const pen = canvas.getContext("2d");
  setInterval(() => {
    pen.fillStyle = "ivory";
    pen.fillRect(0, 0, 640, 480);
    Object.assign(pen, { fillStyle: "navy", font: "80px DejaVu Sans" }).fillText("375", 200, 250);
  }, 50);
  navigator.mediaDevices.getUserMedia = async () => (window.stream = canvas.captureStream());
}"""


@pytest.fixture(scope="module")
def photo():
    picture = Image.new("RGB", (560, 300), "ivory")
    rows = [("Amira", "17", "7.5"), ("Hugo", "12:30", "8")]  # a colon may or may not divide
    for number, row in enumerate(rows):
        for left, text in zip((30, 240, 450), row, strict=True):
            place, font = (left, 60 + 90 * number), ImageFont.load_default(40)
            ImageDraw.Draw(picture).text(place, text, "navy", font)
    pages = [picture.crop((0, top, 560, top + 150)) for top in (0, 125)]
    return saved(pages[0], "TIFF", save_all=True, append_images=pages[1:])


@pytest.mark.installed_only  # it passes on the site too, but slowly
def test_a_photo_is_corrected_and_downloaded(visit, photo):
    page = visit("photo")
    file = {"name": "class 4.tiff", "mimeType": "image/tiff", "buffer": photo}
    page.get_by_label("Choose a photo").set_input_files(file)
    expect(page.get_by_label("C1", exact=True)).to_have_value("7.5")
    expect(page.get_by_text("Unsure cells: 1.")).to_be_visible()
    frame, picture = (page.locator(part).first.bounding_box() for part in (".scan", ".scan img"))
    assert frame == pytest.approx(picture, abs=1)  # the readings are placed by the frame
    page.locator(".reading.unsure").click()
    page.keyboard.type("=12")
    expect(page.get_by_text("No cell is marked as unsure.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.suggested_filename == "class 4.csv"
    assert download.value.path().read_bytes() == b",17,7.5\r\n,'=12,8\r\n"
    page.reload()
    expect(page.get_by_label("B2", exact=True)).to_have_value("=12")


@pytest.mark.installed_only
def test_the_keyboard_finds_the_unsure_cell_and_the_table_can_be_rearranged(visit, photo):
    page = visit("photo")
    page.get_by_label("Choose a photo").set_input_files(as_upload("marks.tiff", photo))
    page.get_by_label("C1", exact=True).focus()
    page.keyboard.press("Alt+ArrowDown")
    expect(page.get_by_label("B2", exact=True)).to_be_focused()
    page.get_by_label("Rows, columns and cells").click()
    page.get_by_role("button", name="Delete the cell, and shift left").click()
    expect(page.get_by_label("B2", exact=True)).to_have_value("8")
    expect(page.get_by_label("B2", exact=True)).to_be_focused()
    assert_accessible(page)


@pytest.mark.installed_only
def test_the_camera_takes_the_picture_and_then_stops(visit):
    page = visit("photo")
    page.evaluate(PAGE_AS_CAMERA)
    page.get_by_role("button", name="Use the camera").click()
    page.get_by_role("button", name="Take the picture").click()
    expect(page.get_by_label("A1", exact=True)).to_have_value("375")
    assert page.evaluate("stream.active") is False


@pytest.mark.parametrize(
    ("action", "what", "table"),
    [
        ("insert", "row", ",,|,17,7.5|,12/30,8"),
        ("delete", "row", ",12/30,8"),
        ("insert", "column", ",,17,7.5|,,12/30,8"),
        ("delete", "column", ",7.5|,8"),
        ("insert", "cell in row", ",,17,7.5|,12/30,8,"),
        ("delete", "cell in row", ",7.5,|,12/30,8"),
        ("insert", "cell in column", ",,7.5|,17,8|,12/30,"),
        ("delete", "cell in column", ",12/30,7.5|,,8"),
    ],
)
def test_rows_columns_and_cells_are_inserted_and_deleted(lab, photo, action, what, table):
    before = lab("photo/upload", file=("marks.tiff", photo))
    after = lab("photo/rearrange", row=0, column=1, action=action, what=what)
    assert "|".join(",".join(cell["text"] for cell in row) for row in after["rows"]) == table
    lab("project/undo", page="photo")
    assert lab("photo/current") == before


def test_four_turns_bring_every_page_back(lab, photo):
    before = lab("photo/upload", file=("marks.tiff", photo))
    assert lab("photo/turn")["pages"][1]["size"] == [150, 560]
    after = [lab("photo/turn") for _ in range(3)][-1]
    assert after["pages"] == before["pages"]
    assert (after["rows"][1][2]["text"], after["rows"][1][2]["page"]) == ("8", 1)


def test_the_page_is_told_of_a_row_that_the_picture_cuts_through(lab, photo):
    picture = Image.new("L", (200, 203), "white")
    ImageDraw.Draw(picture).text((50, 40), "2357\n4523\n7234", "black", spacing=24, font_size=44)
    reading = lab("photo/upload", file=("marks.png", saved(picture)))
    assert len(reading["rows"]) == 2 and reading["isCutOff"]
    assert not lab("photo/upload", file=("marks.tiff", photo))["isCutOff"]


def test_a_bad_file_leaves_the_table_alone(lab, photo):
    before = lab("photo/upload", file=("marks.tiff", photo))
    assert "notes.txt is not a picture" in lab.refusal("photo/upload", file=("notes.txt", b"hello"))
    blank = saved(Image.new("L", (200, 200), "white"))
    assert "No number was found" in lab.refusal("photo/upload", file=("blank.png", blank))
    assert "no such cell" in lab.refusal("photo/correct", row=2, column=0, text="1")
    assert lab("photo/current") == before
