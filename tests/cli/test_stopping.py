"""A run that is stopped, in any way, keeps its work and harms no earlier file."""

import json
import os
import signal
import subprocess
import sys

import pytest

import glassnet

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
ENDLESS = [sys.executable, "-m", "glassnet", "train", "mnist", "--epochs", "99999", "-o", "m.model"]


def default_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def start(folder, *options, **streams):
    return subprocess.Popen(
        [*ENDLESS, *options], cwd=folder, text=True, preexec_fn=default_signals, **streams
    )


@pytest.mark.parametrize("way", ["SIGINT", "SIGTERM", "closed pipe"])
def test_the_last_finished_epoch_is_kept_beside_an_earlier_model(way, tmp_path):
    (tmp_path / "m.model").write_text("finished")
    with start(tmp_path, "--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert any(line.startswith("epoch") for line in process.stderr)
        if way == "closed pipe":
            process.stderr.close()
        else:
            process.send_signal(getattr(signal, way))
            assert any(line.startswith("Stopped") for line in process.stderr)
            process.send_signal(getattr(signal, way))  # impatiently, while it saves
        report = json.loads(process.stdout.read())
    assert process.returncode == 130 and report["interrupted"]
    assert report["model"] == "m-stopped.model"
    assert (tmp_path / "m.model").read_text() == "finished"
    model = glassnet.load(tmp_path / report["model"])
    assert model.evaluation.score == model.history[report["kept_epoch"] - 1].test_score


def test_closing_the_terminal_keeps_the_work(tmp_path):
    window, terminal = os.openpty()
    with start(tmp_path, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"epoch " not in shown:
            shown = shown[-10:] + os.read(window, 4096)
        process.send_signal(signal.SIGHUP)
        os.close(window)
    assert process.returncode == 130
    assert glassnet.load(tmp_path / "m.model").evaluation.score > 0.8
