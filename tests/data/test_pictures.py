import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from glassnet.data.pictures.files import open_picture
from glassnet.errors import GlassnetError
from glassnet.imaging.colours import grey
from tests.handwriting.scenes import saved

pillow_heif.register_heif_opener()

FORMATS = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF", "HEIF"]

# An L, which looks different after every turn and flip.
TONES = np.full((96, 64), 230, np.uint8)
TONES[16:80, 16:24] = TONES[72:80, 16:48] = 40
GREY = Image.fromarray(TONES)


def assert_shows(data, tones=TONES):
    picture = open_picture(data)
    assert picture.dtype == np.uint8 and picture.shape in (tones.shape, (*tones.shape, 3))
    assert abs(grey(picture).astype(int) - tones).mean() < 3


@pytest.mark.parametrize("file_format", FORMATS)
def test_each_format(file_format):
    assert_shows(saved(GREY.convert("RGB"), file_format))


@pytest.mark.parametrize(
    ("mode", "file_format"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "PNG"), ("LA", "PNG")]
)
def test_each_colour_model(mode, file_format):
    assert_shows(saved(GREY.convert(mode), file_format))


@pytest.mark.parametrize(
    ("values", "file_format"),
    [
        (TONES.astype(np.uint16) * 257, "PNG"),
        ((TONES.astype(np.uint16) * 257).astype(">u2"), "TIFF"),
        (TONES.astype(np.uint16) * 16, "TIFF"),
        (TONES.astype(np.uint16) * 4, "TIFF"),
        (TONES.astype(np.uint16) * 64, "PNG"),
        (TONES / np.float32(255), "TIFF"),
    ],
    ids=["16 bits", "big-endian", "12 bits", "10 bits", "14 bits", "floats"],
)
def test_deep_pictures_keep_their_tones(values, file_format):
    assert_shows(saved(Image.fromarray(values), file_format))


def test_a_deep_tiff_whose_zero_is_white_is_not_inverted():
    content = saved(Image.fromarray(~(TONES.astype(np.uint16) * 257)), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, kind) for kind in (1, 0))
    assert_shows(content.replace(black_is_zero, white_is_zero))


@pytest.mark.parametrize(("pen", "backdrop"), [(0, 255), (255, 0)])
def test_a_drawing_on_nothing_gets_a_backdrop_that_shows_it(pen, backdrop):
    is_inked = TONES < 128
    drawing = Image.new("RGB", GREY.size, (pen,) * 3)
    drawing.putalpha(Image.fromarray(is_inked))
    assert_shows(saved(drawing), np.where(is_inked, pen, backdrop))


def test_a_palette_with_a_transparent_colour():
    drawing = Image.fromarray((TONES < 128).astype(np.uint8))
    drawing.putpalette([0] * 6)
    assert_shows(saved(drawing, "GIF", transparency=0), np.where(TONES < 128, 0, 255))


# How a camera stores an upright scene under each of EXIF's orientations.
STORED = {
    1: TONES,
    2: TONES[:, ::-1],
    3: TONES[::-1, ::-1],
    4: TONES[::-1],
    5: TONES.T,
    6: np.rot90(TONES),
    7: TONES[::-1, ::-1].T,
    8: np.rot90(TONES, -1),
}


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "TIFF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_photos_are_turned_upright(orientation, file_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = Image.fromarray(STORED[orientation]).convert("RGB")
    assert_shows(saved(stored, file_format, exif=exif.tobytes()))


def test_the_content_decides_the_format(tmp_path):
    (tmp_path / "photo.png").write_bytes(saved(GREY, "JPEG"))
    assert_shows(tmp_path / "photo.png")


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_file_that_is_cut_short(file_format):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    data = saved(noise, file_format)
    with pytest.raises(GlassnetError, match=r"^half .*damaged"):
        open_picture(data[: len(data) // 2], "half")


def test_what_is_no_picture(tmp_path):
    for data in (b"", b"%PDF-1.7", saved(GREY, "EPS")):
        with pytest.raises(GlassnetError, match="is not a picture"):
            open_picture(data)
    with pytest.raises(GlassnetError, match="is a folder"):
        open_picture(tmp_path)
    with pytest.raises(GlassnetError, match=r"absent\.png does not exist"):
        open_picture(tmp_path / "absent.png")


@pytest.mark.parametrize("side", [12_500, 100_000])
def test_the_pixel_limit_is_judged_from_the_header(side):
    data = bytearray(saved(GREY))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(GlassnetError, match="limit of 150,000,000 pixels"):
        open_picture(bytes(data))


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "GIF", "WEBP", "TIFF"])
@settings(max_examples=30)
@given(place=st.floats(0.1, 0.99), byte=st.integers(0, 255))
def test_a_damaged_byte_gives_a_picture_or_a_message(file_format, place, byte):
    data = bytearray(saved(GREY, file_format))
    data[int(place * len(data))] = byte
    try:
        assert open_picture(bytes(data), "odd").dtype == np.uint8
    except GlassnetError as error:
        assert str(error).startswith("odd is")
