import io
import shutil
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from PIL import Image

from glassnet import notes, read_data
from glassnet.data import folders
from glassnet.data.pictures.files import open_picture
from glassnet.data.pictures.folders import Entry, PictureFolder, find_pictures
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, zipped
from glassnet.kinds.pictures.reader import of_one_size, pictures_dataset

FORMS = [
    ("png", (40, 40)),
    ("JPG", (90, 50)),
    ("bmp", (33, 70)),
    ("webp", (12, 12)),
    ("tif", (64, 64)),
]


def read_folder(path, size=None, colour=None):
    return of_one_size(found_in(path), size, colour)


def read_zip(content, name):
    return of_one_size(found_in(InMemoryFile(name, content)), None, None)


def found_in(file):
    return find_pictures(str(file), folders.list_files(file))


def labelled(pictures):
    def file(picture):
        picture.save(content := io.BytesIO(), "png")
        return InMemoryFile("drawn.png", content.getvalue())

    entries = [Entry(label, partial(file, picture)) for label, picture in pictures]
    return of_one_size(PictureFolder("The set of pictures", entries, []), None, None)


def paint(folder, classes=("red", "blue")):
    for colour in classes:
        (folder / colour).mkdir(parents=True)
        for suffix, size in FORMS:
            Image.new("RGB", size, colour).save(folder / colour / f"one.{suffix}")
    return folder


def test_any_mix_of_sizes_and_formats(tmp_path):
    pictures = read_folder(paint(tmp_path))
    assert pictures.values.shape == (10, 32, 32, 3) and pictures.answers.classes == ("blue", "red")
    assert (
        pictures.values[:, 0, 0].argmax(axis=1) == np.array([2, 0])[pictures.answers.values]
    ).all()
    assert read_folder(tmp_path, size=16, colour=False).values.shape == (10, 16, 16, 1)


def test_classes_that_differ_only_in_case_stay_apart():
    drawn = [(name, Image.new("L", (9, 9))) for name in "aAb"]
    assert sorted(labelled(drawn).answers.classes) == ["A", "a", "b"]


def test_a_folder_of_tables_says_what_to_do(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "train.csv").write_bytes(b"a,b\n1,2\n")
    with pytest.raises(GlassnetError, match=r"unzipped: train\.csv"):
        read_data(tmp_path / "in")


def test_small_grey_pictures_stay_small_and_grey():
    drawn = [(name, Image.new("RGB", (20, 20), name)) for name in ("black", "white")]
    assert labelled(drawn).values.shape == (2, 20, 20, 1)


def test_a_picture_is_prepared_for_prediction_as_for_training(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (70, 45, 3), np.uint8)
    Image.fromarray(noise).save(paint(tmp_path) / "blue" / "a.png")
    dataset = pictures_dataset("x", read_folder(tmp_path))
    again = dataset.encoder.from_picture(open_picture(tmp_path / "blue" / "a.png"))
    np.testing.assert_array_equal(again, dataset.train.inputs[0])


def test_strays_damage_and_empty_folders_are_named(tmp_path):
    paint(tmp_path)
    (tmp_path / "green").mkdir()
    for name in ("red/notes.txt", "red/broken.png", "red/.DS_Store", "red/Thumbs.db"):
        (tmp_path / name).write_bytes(b"hello")
    pictures = of_one_size(found := found_in(tmp_path), None, None)
    said = " ".join(found.notes)
    assert len(pictures.answers.values) == 10 and pictures.answers.classes == ("blue", "red")
    assert "red/notes.txt" in said and "broken.png" in said and "green" in said
    assert "DS_Store" not in said and "Thumbs" not in said


def test_train_and_test_folders_are_respected(tmp_path):
    paint(tmp_path / "train"), paint(tmp_path / "Test", ["maroon"])
    (tmp_path / "Test" / "maroon").rename(tmp_path / "Test" / "red")
    data = pictures_dataset("x", read_folder(tmp_path))
    assert (len(data.train), len(data.test), data.folds) == (10, 5, ())


def test_one_class_with_folders_inside_is_still_one_class(tmp_path):
    paint(tmp_path), paint(tmp_path / "red" / "more", ["pink"])
    assert np.bincount(read_folder(tmp_path).answers.values).tolist() == [5, 10]


def test_a_zip_is_read_as_its_folder_is(tmp_path, monkeypatch):
    folder = paint(tmp_path / "all" / "photos")
    paint(tmp_path / "all" / "__MACOSX")
    shutil.make_archive(tmp_path / "photos", "zip", tmp_path / "all")
    content = (tmp_path / "photos.zip").read_bytes()
    np.testing.assert_array_equal(read_zip(content, "z").values, read_folder(folder).values)
    with pytest.raises(GlassnetError, match="not a zip"):
        read_zip(content[:500], "z")
    monkeypatch.setattr(folders, "MAX_UNZIPPED_BYTES", 1000)
    with pytest.raises(GlassnetError, match="past the limit"):
        read_zip(content, "z")


def test_what_cannot_be_learned_gets_its_cause(tmp_path):
    with pytest.raises(GlassnetError, match="no subfolders of pictures"):
        read_folder(tmp_path)
    (paint(tmp_path, ["red"]) / "blue").mkdir()
    with pytest.raises(GlassnetError, match=r"only one class, red.* not classes: blue"):
        read_folder(tmp_path)
    with pytest.raises(GlassnetError, match="from 8 to 256"):
        read_folder(tmp_path, size=100_000)
    with pytest.raises(GlassnetError, match="too few pictures"):
        pictures_dataset("x", labelled([(name, Image.new("L", (9, 9))) for name in "ab"]))


def test_a_zip_from_the_zip_command_keeps_its_accents():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("XXpfel/1.png", b"")
    # That command writes UTF-8 without the flag that says so.
    content = file.getvalue().replace(b"XXpfel", "Äpfel".encode())
    assert found_in(InMemoryFile("fruit.zip", content)).entries[0].label == "Äpfel"


def test_threads_take_turns_in_a_zip(monkeypatch):
    events, read = [], zipfile.ZipExtFile.read

    def slowly(file, size):
        events.append("begun")
        time.sleep(0.005)
        events.append("ended")
        return read(file, size)

    listing = folders.list_files(InMemoryFile("a.zip", zipped(dict.fromkeys("abcd", b"1"))))
    monkeypatch.setattr(zipfile.ZipExtFile, "read", slowly)
    with ThreadPoolExecutor(4) as pool:
        assert {file.content for file in pool.map(lambda give: give(), listing.values())} == {b"1"}
    assert events == ["begun", "ended"] * 4


def test_slow_pictures_keep_their_order_on_several_threads_and_show_progress(tmp_path, monkeypatch):
    for tone in range(40):
        (tmp_path / "ab"[tone % 2]).mkdir(exist_ok=True)
        Image.new("L", (9, 9), tone).save(tmp_path / "ab"[tone % 2] / f"{tone:02}.png")
    shown, threads = [], set()

    def slowly(picture):
        time.sleep(0.005)
        threads.add(threading.get_ident())
        return picture[0, 0]

    monkeypatch.setenv("GLASSNET_THREADS", "3")
    monkeypatch.setattr(notes, "progress_bar", lambda _: nullcontext(lambda *p: shown.append(p)))
    tones = [tone for _, tone in found_in(tmp_path).opened(slowly)]
    assert tones == [*range(0, 40, 2), *range(1, 40, 2)] and len(threads) > 1
    assert shown[1] == (0.4, "16 of 40")
