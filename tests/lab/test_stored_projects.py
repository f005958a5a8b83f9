"""Projects that earlier releases kept open whole: as a file, from the disk and in a browser."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from glassnet.lab.hosts.server import Labs
from tests.lab.asking import Asker, pixels, thumbnails
from tests.lab.browsing import PATIENCE_MS, asking_from

VERSIONS = sorted((Path(__file__).parents[1] / "stored" / "lab").glob("[0-9]*"))
each_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda folder: folder.name)

# As the site's first release made its database.
FILL_STORE = """async ([name, files]) => {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    const table = opening.result.createObjectStore("files");
    table.put(0.5, "owner");
    for (const [path, bytes] of files) table.put(Uint8Array.from(bytes), path);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
}"""


def assert_whole(lab, description):
    wanted = json.loads(description.read_text("utf-8"))
    assert wanted["drawings"] == {
        name: [pixels(each).sum() for each in drawings]
        for name, drawings in thumbnails(lab, "data").items()
    }
    assert wanted["gestures"] == {
        name: [round(np.abs(each).sum(), 3) for each in recordings]
        for name, recordings in thumbnails(lab, "gestures").items()
    }
    gestures = lab("classes/report", classes="gestures")["classes"]
    assert wanted["icons"] == [each["icon"] for each in gestures]
    assert wanted["gestures learned"] != lab("training/state", workspace="gestures/own")["stale"]

    data = lab("data/summary")
    options = data["table"]["options"]
    assert wanted["table"] == [data["name"], options["target"], options["ignore"]]
    assert wanted["earlier models"] == [about for _, about in data["earlier"]]
    photo, piet = lab("photo/current"), lab("piet/current")
    assert wanted["photo"] == [photo["name"], [[c["text"] for c in row] for row in photo["rows"]]]
    size = [piet["picture"]["width"], piet["picture"]["height"]]
    assert wanted["piet"] == [piet["source"], piet["marked"], piet["uploaded"], *size]
    points = lab("training/state", workspace="playground/own")["details"]["points"]
    assert [[*point, 0] for point in wanted["points"]] == points  # all are for training
    assert wanted["memory"]["learn-xor"] == lab("project/recall")["learn-xor"]

    for name, network in wanted["networks"].items():
        state = lab("training/state", workspace=name)
        assert network == {
            **{key: state[key] for key in ("status", "score", "parameters", "frames", "examples")},
            "answer": state["look"]["answer"],
            "outputs": pytest.approx(state["look"]["activity"]["values"][-1], abs=1e-4),
            "earlier": len(state["earlier"]),
        }


@each_version
def test_a_project_file(stored, lab):
    lab("project/open_file", file=("old.glassnet", (stored / "file.glassnet").read_bytes()))
    assert_whole(lab, stored / "file.json")
    again = Asker()
    again("project/open_file", file=("new.glassnet", lab("project/save_file")))
    assert_whole(again, stored / "file.json")
    assert not again.reply["project"]["problem"]


@each_version
def test_the_installed_labs_folder(stored, tmp_path):
    zipfile.ZipFile(stored / "folder.zip").extractall(tmp_path)
    labs = Labs(tmp_path, tmp_path, None)
    labs.close()
    lab = Asker(store=tmp_path / labs.own_key)
    for _ in range(2):
        assert_whole(lab, stored / "folder.json")
        assert not lab.reply["project"]["problem"]
        lab.restart()


@each_version
def test_the_sites_storage(stored, browser, site_address):
    archive = zipfile.ZipFile(stored / "browser.zip")
    files = [(f"/{name}", list(archive.read(name))) for name in archive.namelist()]
    with browser.new_context(service_workers="block") as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(f"{site_address}logo.svg")
        page.evaluate(FILL_STORE, ["glassnet /school/year%209/", files])
        page.goto(site_address)
        expect(page.get_by_label("A2", exact=True)).to_have_value("Zoë")
        assert_whole(asking_from(page), stored / "browser.json")
        page.get_by_role("link", name="Learn").click()
        expect(page.locator(".marks .done")).to_have_count(6)
        expect(page.locator(".project-problem")).to_be_empty()
