"""What Windows, a plain install and a full disk would do, imitated here."""

import errno
import io
import os
import stat
import sys
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image

from glassnet import files, read_data
from glassnet.data.pictures.files import open_picture
from glassnet.errors import GlassnetError
from glassnet.piet.neural.dataset import Plan, write_dataset


def test_results_that_go_to_a_file_are_utf_8_under_any_code_page(cli, tmp_path):
    rows = "".join(f"{i},{'猫犬'[i > 20]}\n" for i in range(40))
    (tmp_path / "pets.csv").write_text(f"size,kind\n{rows}", encoding="utf-8")
    cli("train", "pets.csv", "--target", "kind", "--keep", "size", "--engine", "reference")
    answer = cli("predict", "pets.safetensors", "2", env={"PYTHONIOENCODING": "cp1252"})
    assert "猫" in answer.stdout


@pytest.mark.parametrize(
    "write",
    [files.check_writable, lambda path: write_dataset(path, Plan(count=3), print)],
    ids=["a file", "a folder"],
)
def test_a_folder_that_windows_denies_is_tried_once(write, tmp_path, monkeypatch):
    """There os.access says yes, and only the attempt fails."""
    attempts = []

    def deny(path, *arguments, **options):
        attempts.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "open", deny)
    monkeypatch.setattr(os, "mkdir", deny)
    monkeypatch.setattr(type(tmp_path), "write_bytes", deny)
    with pytest.raises(GlassnetError, match=r"Access is denied\. Choose another place"):
        write(tmp_path / "out")
    assert len(attempts) <= 2


def test_gathered_files_are_never_in_a_private_folder(tmp_path):
    """On Windows, a file keeps the permissions of the folder in which it was made."""
    (tmp_path / "usual").mkdir()
    with files.scratch_folder(tmp_path) as scratch:
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (scratch, tmp_path / "usual")]
    assert modes[0] == modes[1] and not scratch.exists()


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fill(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "model").write_text("earlier")
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(GlassnetError, match="No space left"):
        files.write_whole(tmp_path / "model", b"later")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_without_its_extra_a_heic_photo_is_refused_by_name(tmp_path, monkeypatch):
    heic, picture = io.BytesIO(), Image.new("L", (16, 16))
    pillow_heif.from_pillow(picture).save(heic)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    for name in ("cats", "dogs"):
        (tmp_path / name).mkdir()
        for shade in range(8):
            Image.new("L", (16, 16), shade + len(name)).save(tmp_path / name / f"{shade}.png")
    picture.save(tmp_path / "photo.avif")
    assert open_picture(tmp_path / "photo.avif").shape[:2] == (16, 16)
    (tmp_path / "photo.avif").unlink()
    (tmp_path / "cats" / "phone.jpg").write_bytes(heic.getvalue())
    with pytest.raises(GlassnetError, match=r"phone\.jpg is a HEIC photo.*extra heic"):
        read_data(tmp_path)
