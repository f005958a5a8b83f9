"""Who may use the lab, what they may send, and how the command starts and stops."""

import http.client
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from glassnet.errors import GlassnetError
from glassnet.lab import server, tabs
from glassnet.lab.safety import MAX_UPLOAD_BYTES
from glassnet.lab.transfer import safe_name
from tests.lab.asking import ok, refusal
from tests.lab.browsing import client


def raw_status(address, method, path, headers=()):
    """httpx would tidy the path, and refuse to state a length that it does not send."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=90)
    try:
        connection.request(method, path, headers=dict(headers))
        return connection.getresponse().status
    finally:
        connection.close()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "localhost.example.com"},
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_other_sites_are_refused(headers, api):
    assert "answers only" in refusal(api.get("start", headers=headers), 403)
    assert "answers only" in refusal(api.post("digits/open", headers=headers), 403)


def test_a_request_that_any_page_could_make_does_nothing(address):
    assert raw_status(address, "GET", "/api/start") == 400


def test_pages_cannot_be_framed_or_load_from_elsewhere(api, address):
    policy = api.get(address).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("path", ["/../app.py", "/%2e%2e/app.py", "/shell/../../app.py"])
def test_only_the_pages_own_files_are_served(path, address):
    assert raw_status(address, "GET", path) == 404


def test_requests_cannot_name_files(api):
    assert "Check the name" in refusal(api.post("digits/shipped", json={"name": "../digits"}))
    names = ["../../a.csv", "C:\\data\\a.csv", "con.csv", "..", 'a"\r\nb']
    assert [*map(safe_name, names)] == ["a.csv", "a.csv", "_con.csv", "file", "a_b"]


def test_a_large_upload_is_refused_before_it_is_read(address):
    headers = {"Content-Type": "application/octet-stream", "Content-Length": MAX_UPLOAD_BYTES + 1}
    assert raw_status(address, "POST", "/api/data/file", headers) == 413


def test_the_number_of_tabs_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(tabs, "MAX_TABS", 2)
    known = tabs.Tabs(tabs.Setup(tmp_path))
    first, second = known.find("first"), known.find("second")
    with pytest.raises(GlassnetError, match="open in 2 tabs"):
        known.find("third")
    first.last_seen -= 1000
    assert [known.find("third"), second] == list(known)[::-1]


def test_a_busy_port(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(GlassnetError, match=f"Port {port} is busy"):
            server.Server(tabs.Setup(tmp_path), port)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server._listen(None) as other:
            host, found = other.getsockname()
    assert (host, found != port) == ("127.0.0.1", True)


def test_the_command_prints_its_address_and_opens_a_model(tmp_path):
    command = [sys.executable, "-m", "glassnet", "lab", "digits", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as lab:
        try:
            with client(lab.stdout.readline().split()[-1]) as api:
                assert ok(api.get("start"))["bench"] == "digits"
                assert ok(api.post("digits/open"))["run"]["filters"]
        finally:
            lab.terminate()
        assert lab.stderr.read().strip() == "Press Ctrl-C to stop it."
    assert not list(tmp_path.iterdir())


def test_the_command_refuses_a_missing_model(cli):
    assert "missing.safetensors" in cli("lab", "missing.safetensors", status=2).stderr
