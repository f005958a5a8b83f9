"""Reading picture files as codels."""

import io
import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from glassnet.data.codels import (
    BLACK,
    PALETTE,
    WHITE,
    read_codels,
    to_picture,
    without_padding,
)
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.piet.compiler import compile_brainfuck

CODELS = compile_brainfuck("+[>,.<-]", marked=True).codels


def saved(picture, file_format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()


def test_the_palette_is_the_specification_s():
    wanted = """FFC0C0 FF0000 C00000 FFFFC0 FFFF00 C0C000 C0FFC0 00FF00 00C000 C0FFFF 00FFFF
        00C0C0 C0C0FF 0000FF 0000C0 FFC0FF FF00FF C000C0 FFFFFF 000000"""
    assert [colour.tobytes().hex().upper() for colour in PALETTE] == wanted.split()


@pytest.mark.parametrize("size", [1, 2, 7])
@pytest.mark.parametrize(
    ("file_format", "mode"),
    [("PNG", "RGB"), ("PNG", "RGBA"), ("GIF", "RGB"), ("PPM", "RGB"), ("BMP", "RGB")],
)
def test_every_format_and_codel_size_gives_the_same_codels(file_format, mode, size):
    content = saved(to_picture(CODELS, size).convert(mode), file_format)
    assert np.array_equal(read_codels(InMemoryFile("p", content)), CODELS)


@pytest.mark.parametrize("file_format", ["PNG", "GIF", "BMP"])
def test_a_palette_may_be_shuffled_and_hold_a_colour_twice(file_format):
    rng = np.random.default_rng(0)
    slots = rng.permutation(256)[:40].astype(np.uint8)
    palette = rng.integers(256, size=(256, 3), dtype=np.uint8)
    palette[slots] = np.tile(PALETTE, (2, 1))
    large = CODELS.repeat(3, axis=0).repeat(3, axis=1)
    picture = Image.fromarray(slots[large + 20 * rng.integers(2, size=large.shape)])
    picture.putpalette(palette.tobytes())
    content = saved(picture, file_format, transparency=int(slots[WHITE]))
    assert np.array_equal(read_codels(InMemoryFile("p", content)), CODELS)


def test_an_animation_gives_its_first_frame():
    frames = [to_picture(CODELS), to_picture(CODELS[::-1].copy())]
    content = saved(frames[0], "GIF", save_all=True, append_images=frames[1:])
    assert np.array_equal(read_codels(InMemoryFile("p", content)), CODELS)


def test_a_ppm_may_be_text():
    content = b"P3\n# a comment\n2 1\n255\n255 0 0  0 0 192\n"
    assert read_codels(InMemoryFile("p", content)).tolist() == [[1, 14]]


def test_black_padding_need_not_be_whole_codels():
    picture = to_picture(CODELS, 5)
    padded = Image.new("RGB", (picture.width + 13, picture.height + 1))
    padded.paste(picture)
    codels = read_codels(InMemoryFile("p", saved(padded)))
    assert np.array_equal(without_padding(codels), CODELS)


@pytest.mark.parametrize("size", [2.3, 2.5, 3.7, 7.5, 12.2])
def test_sharp_rescaling_by_a_fraction_is_undone(size):
    picture = to_picture(CODELS)
    shape = [round(side * size) for side in picture.size]
    content = saved(picture.resize(shape, Image.Resampling.NEAREST))
    assert np.array_equal(read_codels(InMemoryFile("p", content)), CODELS)


def test_the_last_codels_may_be_cut_short():
    picture = to_picture(CODELS, 6)
    content = saved(picture.crop((0, 0, picture.width - 1, picture.height - 2)))
    assert np.array_equal(read_codels(InMemoryFile("p", content)), CODELS)


def test_large_blocks_of_uneven_sizes_are_not_taken_for_codels():
    rng = np.random.default_rng(0)
    for _ in range(200):
        heights, widths = ([2, 3, *rng.integers(2, 7, rng.integers(12))] for _ in range(2))
        blocks = np.add.outer(np.arange(len(heights)), np.arange(len(widths))) % 18
        codels = blocks.repeat(heights, axis=0).repeat(widths, axis=1).astype(np.uint8)
        assert np.array_equal(read_codels(InMemoryFile("p", saved(to_picture(codels)))), codels)


def test_one_odd_pixel_far_from_the_edges_makes_the_codel_size_one():
    picture = to_picture(CODELS, 4)
    picture.putpixel((401, 5), (0, 255, 0))
    assert read_codels(InMemoryFile("p", saved(picture))).shape == (picture.height, picture.width)


def test_a_given_codel_size_overrules_the_guess():
    content = saved(to_picture(CODELS, 4))
    assert np.array_equal(read_codels(InMemoryFile("p", content), 2)[::2, ::2], CODELS)
    with pytest.raises(GlassnetError, match="codel size cannot be 400"):
        read_codels(InMemoryFile("p", content), 400)


@pytest.mark.parametrize("decoration", ["plain", "photograph"])
def test_unknown_colours_around_a_program_are_white(decoration, caplog):
    pixels, background = PALETTE[CODELS], CODELS == BLACK
    noise = np.random.default_rng(0).integers(1, 190, size=(background.sum(), 3))
    pixels[background] = noise if decoration == "photograph" else (255, 128, 0)
    with caplog.at_level(logging.INFO):
        codels = read_codels(InMemoryFile("p", saved(Image.fromarray(pixels))))
    assert np.array_equal(codels, np.where(background, WHITE, CODELS))
    assert "count as white" in caplog.text


@pytest.mark.parametrize("quality", [60, 100])
def test_a_jpeg_is_told_why_its_colours_are_off(quality):
    jpeg = saved(to_picture(CODELS, 8), "JPEG", quality=quality)
    with pytest.raises(GlassnetError, match="is a JPEG"):
        read_codels(InMemoryFile("p.png", jpeg))
    with pytest.raises(GlassnetError, match="JPEG compression"):
        read_codels(InMemoryFile("p.png", saved(Image.open(io.BytesIO(jpeg)))))


@pytest.mark.parametrize("method", ["BILINEAR", "BICUBIC", "LANCZOS"])
@pytest.mark.parametrize(("size", "factor"), [(1, 2), (1, 5), (10, 1.5), (10, 0.5)])
def test_a_smoothly_rescaled_picture_is_told_why(method, size, factor):
    picture = to_picture(CODELS, size)
    shape = [round(side * factor) for side in picture.size]
    with pytest.raises(GlassnetError, match="Smooth rescaling"):
        read_codels(InMemoryFile("p", saved(picture.resize(shape, Image.Resampling[method]))))


@pytest.mark.parametrize("factor", [0.75, 0.7, 0.55])
def test_a_picture_shrunk_by_averaging_is_told_why(factor):
    picture = to_picture(CODELS, 6)
    shape = [round(side * factor) for side in picture.size]
    with pytest.raises(GlassnetError, match="Smooth rescaling"):
        read_codels(InMemoryFile("p", saved(picture.resize(shape, Image.Resampling.BOX))))


@pytest.mark.parametrize("level", [191, 204])
def test_a_picture_saved_with_a_fixed_palette_is_told_why(level):
    pixels = np.array(to_picture(CODELS, 3))
    pixels[pixels == 192] = level
    with pytest.raises(GlassnetError, match=f"have {level} where Piet's have 192"):
        read_codels(InMemoryFile("p", saved(Image.fromarray(pixels))))


@pytest.mark.parametrize("side", [9_000, 100_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    with pytest.raises(GlassnetError, match=r"too large.*64,000,000"):
        read_codels(InMemoryFile("p", f"P6 {side} {side} 255 ".encode()))


def test_files_that_are_no_pictures(tmp_path):
    with pytest.raises(GlassnetError, match="not a PNG, GIF, PPM or BMP"):
        read_codels(InMemoryFile("p", b"+++"))
    with pytest.raises(GlassnetError, match="damaged"):
        read_codels(InMemoryFile("p", saved(to_picture(CODELS))[:-90]))
    with pytest.raises(GlassnetError, match="Cannot read"):
        read_codels(tmp_path / "missing.png")


@given(st.sampled_from(["PNG", "GIF", "PPM", "BMP"]), st.integers(0, 120), st.binary(max_size=3))
def test_damage_gives_codels_or_a_message(file_format, place, junk):
    content = saved(to_picture(CODELS[:6, :9].copy()), file_format)
    try:
        codels = read_codels(
            InMemoryFile("p", content[:place] + junk + content[place + len(junk) :])
        )
    except GlassnetError as error:
        assert " p " in f" {error}"
    else:
        assert codels.max() <= BLACK


@pytest.mark.parametrize(
    ("across", "down"),
    [(4, 8), (8, 4), (1, 2), (3, 5), (1.5, 1.5), (1.2, 1.2), (3.7, 2.5), (1.5, 1)],
)
def test_uneven_or_slight_stretching_is_never_taken_for_another_program(across, down):
    picture = to_picture(CODELS)
    size = round(picture.width * across), round(picture.height * down)
    file = InMemoryFile("p", saved(picture.resize(size, Image.Resampling.NEAREST)))
    with pytest.raises(GlassnetError, match=r"look stretched.*codel_size="):
        read_codels(file)
    assert read_codels(file, codel_size=1).shape == size[::-1]
