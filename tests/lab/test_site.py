"""What only the static site has: its downloads, its store, working offline, and its command."""

import ast
import gzip
import io
import json
import re
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

import glassnet
from glassnet.errors import GlassnetError
from glassnet.lab.site import downloads, serving, sources
from glassnet.lab.site.folder import MANIFEST, read_manifest, write_site
from glassnet.lab.site.pins import PYODIDE, WHEELS, Pin
from tests.lab.browsing import PATIENCE_MS
from tests.lab.hosting import plain_host
from tests.lab.samples import BIKES, RING, SEVEN, as_upload, picture_of
from tests.lab.test_pages import answer, choose, drag, drop, press, save, see, type_in


@pytest.fixture
def context(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    yield context
    context.close()


def pieces(site, *times):
    bundles = read_manifest(site).bundles.values()
    return {piece for bundle in bundles if bundle.when in times for piece in bundle.pieces}


def sent_bytes(file):
    return file.stat().st_size if file.suffix == ".bin" else len(gzip.compress(file.read_bytes()))


def test_a_visit_from_the_first_digit_to_training_offline(context, site, tmp_path):
    with plain_host(site) as host:
        page, addresses = context.new_page(), []
        context.on("request", lambda request: addresses.append(request.url))
        page.goto(f"{host.address}#digits")
        expect(answer(page)).to_have_text("7")
        drag(page, ".pad", RING)
        expect(answer(page)).to_have_text("0")
        page.evaluate("navigator.serviceWorker.ready")
        # Even with all that is kept for working offline.
        asked = {*host.asked} - pieces(site, "later")
        assert sum(sent_bytes(site / path) for path in asked) < 20_000_000
        assert not asked & pieces(site, "on use")
        assert all(each.startswith((host.address, "blob:", "data:")) for each in addresses)

        host.is_down = True
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        type_in(page, "Epochs", "1")
        choose(page, "Full speed")
        press(page, "Train")
        see(page, "has not been downloaded yet")
        host.is_down = False
        host.is_open.clear()
        press(page, "Train")
        see(page, "Fetching the digits")
        drag(page, ".pad", SEVEN)
        page.get_by_role("link", name="Counter").click()
        expect(page.locator(".pad")).to_have_count(0)
        page.get_by_role("link", name="Digits").click()
        see(page, "Starting")
        host.is_open.set()
        see(page, "Finished at epoch 1 of 1")
        shown = page.locator(".score").inner_text()
        name, content = save(page, "Model file")

        host.is_down = True
        page.get_by_role("link", name="micro:bit").click()
        expect(page.get_by_role("img", name="output-0 shows")).to_be_visible()

    (tmp_path / name).write_bytes(content)
    model, digits = glassnet.load(tmp_path / name), glassnet.mnist()
    assert model.recipe.engine == "compiled"
    score = (model.outputs(digits.test.inputs).argmax(axis=1) == digits.test.targets).mean()
    assert shown == f"{score:.2%}"
    assert glassnet.train(digits, model.recipe).evaluation.score == pytest.approx(score, abs=0.003)


def test_pictures_of_every_format_and_a_second_tab(context, site_address):
    page = context.new_page()
    page.goto(f"{site_address}#digits")
    expect(answer(page)).to_have_text("7")
    formats = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "AVIF"]
    for number, kind in enumerate(formats):
        file, (stroke, digit) = io.BytesIO(), [(RING, "0"), (SEVEN, "7")][number % 2]
        picture, turned = picture_of(stroke, ink=30, paper=230).convert("RGB"), Image.Exif()
        if kind == "JPEG":  # as a phone that was held sideways saves it
            picture, turned[274] = picture.rotate(90), 6
        picture.save(file, kind, exif=turned)
        drop(page, ".pad", f"digit.{kind}", file.getvalue())
        expect(answer(page)).to_have_text(digit)
        if kind in ("PNG", "JPEG"):
            drop(page, ".pad", f"half.{kind}", file.getvalue()[: file.tell() * 3 // 4])
            see(page, f"half.{kind} is damaged or cut short")

    type_in(page, "Epochs", "7")
    see(page, "Untrained")
    other = context.new_page()
    other.goto(f"{site_address}#digits")
    expect(other.get_by_label("Epochs")).to_have_value("7")
    expect(page.get_by_role("heading")).to_contain_text("open in another window")


def test_it_opens_on_a_model_and_refuses_one_too_large_for_the_tab(context, site, cli, tmp_path):
    glassnet.train(glassnet.read_data(BIKES, target="kind")).save(tmp_path / "bikes.safetensors")
    assert "Wrote the site in blog" in cli("site", "bikes.safetensors", "-o", "blog").stdout
    digits = glassnet.load("digits")
    layers = [glassnet.Conv(2000, 1), glassnet.MaxPool(28)]  # few weights, and huge maps
    huge = glassnet.Recipe(layers=layers).untrained(digits.encoder.shape, digits.decoder, 0)
    with plain_host(tmp_path / "blog") as host:
        page = context.new_page()
        page.goto(host.address)
        type_in(page, "tyre_mm", "58")
        type_in(page, "weight_kg", "14")
        expect(answer(page)).to_have_text("mountain")
        file = as_upload("huge.safetensors", replace(digits, network=huge, ranges=()).to_bytes())
        page.get_by_label("Open another").set_input_files(file)
        expect(page.get_by_role("alert")).to_contain_text("too large for a browser")
        page.reload()
        expect(answer(page)).to_have_text("mountain")


def test_only_what_needs_the_installed_program_imports_a_library_that_the_site_lacks(site):
    bundled = {*read_manifest(site).bundles, "numpy", "pydantic", "pydantic_core", "glassnet"}
    installed_only = re.compile(
        r"glassnet/(handwriting/|explain/(figures/|report)|microbit/board/|lab/hosts/(server|safety|ports)"
        r"|estimators|piet/trace|imaging/decoding/pillow)"
    )
    lacking = [
        (path, name)
        for path, source in sources.own_python().items()
        if path.endswith(".py") and not installed_only.match(path)
        for node in ast.parse(source).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        if (name := (getattr(node, "module", None) or node.names[0].name).split(".")[0])
        not in {*bundled, *sys.stdlib_module_names}
    ]
    assert not lacking


def test_a_site_can_be_uploaded_to_github_at_one_go(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert len(files) <= 100
    assert max(path.stat().st_size for path in files) < 25_000_000


def test_serving_gives_out_the_site_and_nothing_else(site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    (folder / "marks.csv").write_text("private", "utf-8")
    command = [sys.executable, "-m", "glassnet", "site", "--serve", folder, "--host", "127.0.0.1"]
    options = {"stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(
        [sys.executable, "-Xutf8", *command[1:], "--port=0"], **options
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", address)
            assert "▄▄▄▄▄" in server.stdout.readline() + server.stdout.readline()
            with httpx.Client(base_url=address, trust_env=False) as client:
                assert client.get("").content == (site / "index.html").read_bytes()
                assert "javascript" in client.get("site/worker.js").headers["content-type"]
                for path in ("marks.csv", "shell/", "%2e%2e/site/marks.csv", "api/start/arrive"):
                    assert client.get(path).status_code == 404
                assert client.put("index.html", content=b"").status_code == 405
        finally:
            server.terminate()


def test_the_classrooms_address_comes_first(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "Wi-Fi": "192.168.1.20"}
    cards |= {"eth0": "169.254.3.4", "down": "10.0.0.2"}
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "down") for name in cards}
    monkeypatch.setattr(serving.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(serving.psutil, "net_if_stats", lambda: states)
    assert serving.network_addresses() == ["192.168.1.20", "172.17.0.1"]


def test_building_again_replaces_only_the_sites_own_files(site, tmp_path):
    def write(**files):
        manifest = read_manifest(site).model_copy(update={"files": [*files, MANIFEST]})
        write_site(tmp_path, files, manifest)

    (tmp_path / "CNAME").write_bytes(b"mine")
    write(page=b"1", old=b"1")
    write(page=b"2")
    with pytest.raises(GlassnetError, match="CNAME is not from a glassnet site"):
        write(page=b"3", CNAME=b"3")
    left = {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.name != MANIFEST}
    assert left == {"CNAME": b"mine", "page": b"2"}

    manifest = json.loads((tmp_path / MANIFEST).read_bytes())
    (tmp_path / MANIFEST).write_text(json.dumps(manifest | {"files": ["../x"]}), "utf-8")
    assert read_manifest(tmp_path) is None


def test_offline_with_an_empty_cache_it_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "site_cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(GlassnetError, match=r"a connection once.*pyodide 3.*annotated-types"):
        downloads.fetch([PYODIDE, WHEELS[0]], lambda part: None)


def test_a_download_with_another_hash_is_refused(tmp_path, monkeypatch):
    def client(pin, folder):
        (folder / "other.whl").write_bytes(b"something else")
        return SimpleNamespace(returncode=0)

    pin = Pin("numpy", "1", "0" * 64)
    (tmp_path / pin.sha256).write_bytes(b"damaged in the cache")
    monkeypatch.setattr(downloads, "site_cache", lambda: tmp_path)
    monkeypatch.setattr(downloads, "_run_client", client)
    with pytest.raises(GlassnetError, match="does not have the expected hash"):
        downloads.fetch([pin], lambda part: None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "with -o DIR"), (["--serve", ".", "--host", "127.0.0.1"], "is not a glassnet site")],
)
def test_a_wrong_call(cli, arguments, message):
    assert message in cli("site", *arguments, status=2).stderr
