"""Runs that save at the same moment, or on a full disk, lose nothing."""

import errno
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from glassnet.errors import GlassnetError
from glassnet.files import check_writable, write_output


def test_runs_that_finish_together_each_get_a_file(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        paths = [*pool.map(lambda i: write_output(None, tmp_path / "m.bin", str(i)), range(24))]
    assert [path.read_text("utf-8") for path in paths] == [*map(str, range(24))]
    assert len([*tmp_path.iterdir()]) == 24


def test_a_full_disk_is_noticed_beforehand(tmp_path, monkeypatch):
    def write_bytes(path, content):
        path.touch()
        if len(content) > 1_000:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    with pytest.raises(GlassnetError, match="No space left"):
        check_writable(tmp_path / "m.bin", size=5_000)
    with pytest.raises(GlassnetError, match="No space left"):
        write_output(None, tmp_path / "m.bin", bytes(5_000))
    assert not [*tmp_path.iterdir()]
