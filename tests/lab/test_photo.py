import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from tests.handwriting.scenes import saved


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


def test_a_bad_file_leaves_the_table_alone(lab, photo):
    before = lab("photo/upload", file=("marks.tiff", photo))
    assert "notes.txt is not a picture" in lab.refusal("photo/upload", file=("notes.txt", b"hello"))
    blank = saved(Image.new("L", (200, 200), "white"))
    assert "No number was found" in lab.refusal("photo/upload", file=("blank.png", blank))
    assert "no such cell" in lab.refusal("photo/correct", row=2, column=0, text="1")
    assert lab("photo/current") == before
