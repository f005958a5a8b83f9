"""Who may use the lab, what they may send, and how the command starts and stops."""

import http.client
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from glassnet.errors import GlassnetError
from glassnet.lab.hosts import ports, server
from glassnet.lab.hosts.safety import MAX_UPLOAD_BYTES
from glassnet.lab.messages import safe_name
from tests.lab.browsing import client, serving

BROKEN = '{"error": "Broken"}'


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("lab")) as address:
        yield address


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
def test_other_sites_are_refused(headers, address):
    assert raw_status(address, "GET", "/", headers) == 403
    assert raw_status(address, "POST", "/api/start/arrive", headers | {"X-Lab": "a"}) == 403


def test_a_request_that_any_page_could_make_does_nothing(address):
    assert raw_status(address, "POST", "/api/start/arrive") == 422


def test_pages_cannot_be_framed_or_load_from_elsewhere(address):
    with client(address) as api:
        policy = api.get(address).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("path", ["/../logic.py", "/%2e%2e/logic.py", "/shell/../../logic.py"])
def test_only_the_pages_own_files_are_served(path, address):
    assert raw_status(address, "GET", path) == 404


def test_requests_cannot_name_files(lab):
    assert "no network" in lab.refusal("start/enter", name="digits/../digits")
    assert "no page" in lab.refusal("../logic")
    names = ["../../a.csv", "C:\\data\\a.csv", "con.csv", "..", 'a"\r\nb']
    assert [*map(safe_name, names)] == ["a.csv", "a.csv", "_con.csv", "file", "a_b"]


def test_a_large_upload_is_refused_before_it_is_read(address):
    headers = {"Content-Type": "application/octet-stream", "Content-Length": 2 * MAX_UPLOAD_BYTES}
    assert raw_status(address, "POST", "/api/data/bring", headers) == 413


def test_each_browser_has_its_own_project_and_the_idlest_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "MAX_BROWSERS", 2)
    labs = server.Labs(tmp_path, tmp_path, None)
    labs.handle("first", "piet/compile_source", b'{"source": "+."}')
    assert b"No picture is open" in labs.handle("second", "piet/exact", b"{}")
    assert b"No picture is open" in labs.handle("third", "piet/exact", b"{}")
    assert b'"+."' in labs.handle("first", "piet/exact", b"{}")


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(GlassnetError, match=f"Port {port} is busy"):
            server.Server(server.Labs(tmp_path, tmp_path, None), port)
        with ports._listen("127.0.0.1", None, port) as other:
            host, found = other.getsockname()
    assert (host, found != port) == ("127.0.0.1", True)


def test_the_command_opens_a_model_and_its_address_finds_the_work_after_a_crash(tmp_path):
    command = [sys.executable, "-m", "glassnet", "lab", "digits", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = os.environ | {"GLASSNET_PROJECTS": str(tmp_path)}
    for pace, stop in [("steady", "kill"), ("slow", "terminate")]:
        with subprocess.Popen(command, cwd=tmp_path, env=env, **pipes) as lab:
            try:
                address, key = lab.stdout.readline().split()[-1].split("?project=")
                with client(address) as api:
                    api.headers["X-Lab"] = key
                    assert api.post("start/arrive", json={}).json()["result"]["page"] == "digits"
                    entered = api.post("start/enter", json={"name": "digits/cnn", "resume": True})
                    state = entered.json()["result"]
                    assert (state["workspace"], state["pace"]) == ("digits/digits", pace)
                    change = {"workspace": "digits/digits", "pace": "slow"}
                    api.post("training/set_pace", json=change)
                    api.post("project/flush", json={})
            finally:
                getattr(lab, stop)()
            assert lab.stderr.read().strip() == "Press Ctrl-C to stop it."
    assert {path.stem for path in tmp_path.iterdir()} == {key}


def test_the_command_refuses_a_missing_model(cli):
    assert "missing.safetensors" in cli("lab", "missing.safetensors", status=2).stderr


@pytest.mark.installed_only
def test_training_and_boards_go_on_after_requests_fail(visit):
    def fail_twice(route):
        page.route(f"**/api/{route}", lambda request: request.fulfill(body=BROKEN), times=2)

    page = visit("playground")
    fail_twice("training/stat*")
    page.get_by_role("radio", name="Full speed").click()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Finished at")).to_be_visible()
    fail_twice("microbit/run")
    page.get_by_role("link", name="micro:bit").click()
    expect(page.get_by_role("img", name="output-0 shows")).to_be_visible()
    expect(page.get_by_text("Broken")).to_have_count(0)
