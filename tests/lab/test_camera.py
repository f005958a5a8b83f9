"""The Camera page. Its camera here is a file that Chromium plays."""

import io
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

import glassnet
from glassnet.files import InMemoryFile
from glassnet.kinds.photos import mobilenet
from glassnet.lab.pages import camera
from tests.lab.browsing import assert_accessible, download
from tests.lab.filming import capture, write_film
from tests.photos import base, jpeg, photo, write_photos  # noqa: F401

pytestmark = pytest.mark.usefixtures("base")

WATCH_STREAMS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.tracks = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};"""


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return tmp_path_factory.mktemp("film") / "camera.y4m"


@pytest.fixture(scope="module")
def browser(browser, film, program):
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    path = program("chromium")
    return browser.browser_type.launch(executable_path=path, args=["--disable-gpu", *flags])


def frame(thing, seed, shift=0):
    picture = photo(thing, seed, (224, 224), shift)
    return "frame", picture.convert("RGBA").tobytes() + jpeg(picture)


def learn(lab, seeds):
    for name, thing in (("class 1", "ball"), ("class 2", "box")):
        for seed, shift in np.ndindex(len(seeds), 3):
            message = {"to": lab.ids("camera")[name], "take": f"{thing}{seeds[seed]}"}
            lab("camera/add", frame(thing, seeds[seed], 9 * shift), classes="camera", **message)
    lab.workspace = lab("classes/learn", classes="camera")["workspace"]
    return lab.work()


def look(lab, thing, seed):
    return lab("camera/look", frame(thing, seed), workspace=lab.workspace)


def test_a_score_takes_two_bursts_and_everything_outlasts_a_restart(lab, tmp_path):
    state = learn(lab, [0])
    assert state["heldOut"] is None and "new angle" in state["split"]
    assert learn(lab, [1, 2])["heldOut"]["score"] > 0.7
    before = look(lab, "box", 1)
    assert before["shares"][1] > 0.5 and before["nearest"][0][0] == "class 2"
    lab.restart()
    assert look(lab, "box", 1) == before

    saved = InMemoryFile("photos.zip", lab("camera/save", classes="camera"))
    data = glassnet.read_data(saved)
    assert len(data.train) == 18 and len(set(data.groups)) == 6
    lab("classes/clear", classes="camera")
    report = lab("classes/open_file", (saved.name, saved.content), classes="camera")
    assert [len({e["take"] for e in each["examples"]}) for each in report["classes"]] == [3, 3]


def test_a_zip_of_one_class_and_refusals(lab):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("0.jpg", jpeg(photo("ball", 0, (2000, 1500))))
        archive.writestr("1.jpg", b"cut short")
    file, to = ("ball.zip", content.getvalue()), lab.ids("camera")["class 1"]
    assert "Drop ball.zip on" in lab.refusal("classes/open_file", file=file, classes="camera")
    added, damaged = lab("classes/open_file", file, classes="camera", to=to)["notes"]
    assert "Added 1" in added and "1.jpg" in damaged
    assert "two classes" in lab.refusal("classes/learn", classes="camera")
    assert "whole frame" in lab.refusal("camera/add", file=("f", b"1"), classes="camera", to=to)


def test_folders_give_the_classes_that_the_command_finds(lab):
    def places(*paths):
        found = lab("camera/places", paths=paths)
        return [tuple(each.values()) for each in found["places"].values()], found["notes"]

    pets = [("cats", False), ("dogs", False)]
    assert places("pets/cats/day 1/a.jpg", "pets/dogs/day 1/b.jpg") == (pets, [])
    found, notes = places("p/train/cats/a.jpg", "p/train/dogs/b.jpg", "p/test/cats/c.jpg")
    assert found == pets and "1 test photo" in notes[0]
    assert places("cats/burst 1/a.jpg", "cats/burst 2/a.jpg")[0] == [("cats", True)] * 2


def test_without_the_base_it_says_so_and_learns_from_nothing(lab, monkeypatch, request):
    def offline():
        raise mobilenet.NoBaseError("No base.")

    request.addfinalizer(camera._base.cache_clear)
    with monkeypatch.context() as patch:
        patch.setattr(mobilenet, "pretrained", offline)
        assert "from nothing" in lab("camera/prepare")
        assert learn(lab, [0, 1])["heldOut"] is None
        assert look(lab, "ball", 0)["shares"][0] > 0.5
    assert lab("camera/prepare") == ""
    assert "heat" in (learn(lab, []) and look(lab, "ball", 0))  # from the same photos
    monkeypatch.setattr(mobilenet, "pretrained", offline)
    lab.restart()
    assert "from nothing" in lab("camera/prepare")
    assert look(lab, "ball", 0)["shares"][0] > 0.5


@pytest.mark.both_hosts
def test_from_the_camera_to_live_answers_and_then_it_stops(visit, film):
    page, asked = visit("camera"), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.context.grant_permissions(["camera"])
    page.evaluate(f"() => {{ {WATCH_STREAMS} }}")

    def hold_up(thing, seed):
        write_film(film, [photo(thing, seed, (320, 240), shift) for shift in (0, 3, 6, 3)])
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("video")).to_be_visible()

    def put_down():
        page.get_by_role("button", name="Stop").click()

    for seed, (row, thing) in [(s, each) for s in (0, 1) for each in enumerate(("ball", "box"))]:
        hold_up(thing, seed)
        capture(page, row, 3)
        put_down()
    page.get_by_role("button", name="Learn from these").click()
    expect(page.get_by_text("It named")).to_be_visible()
    hold_up("box", 0)
    expect(page.get_by_role("status", name="Answer")).to_have_text("class 2")
    expect(page.locator(".reasons figcaption").first).to_have_text("class 2")
    assert_accessible(page)
    page.get_by_label("Download").click()
    model = glassnet.load(InMemoryFile(*download(page, "Model file")))
    assert model.predict(photo("ball", 1)).tolist() == ["class 1"]

    page.evaluate("location.hash = 'counter'")
    page.wait_for_function("() => tracks.length && tracks.every((t) => t.readyState === 'ended')")
    assert all(url.startswith((page.url.split("#")[0], "blob:", "data:")) for url in asked)


def test_a_refused_camera_says_what_to_do_and_a_folder_works_instead(visit, film, tmp_path):
    write_film(film, [photo("ball", 0)])
    page = visit("camera")
    page.context.grant_permissions([])
    page.get_by_role("button", name="Start the camera").click()
    expect(page.get_by_text("Allow it with the icon")).to_be_visible()
    page.evaluate("Object.defineProperty(navigator, 'mediaDevices', { value: undefined })")
    page.get_by_role("button", name="Start the camera").click()
    expect(page.get_by_text("only at an https address")).to_be_visible()

    folder = write_photos(tmp_path / "things", range(4))
    boxes = (folder / "box").rename(folder / "sunburst")  # which is no burst
    (boxes / "notes.txt").write_text("not a photo", "utf-8")
    (folder / "ball").rename(tmp_path / "day 1")
    (folder / "ball").mkdir()
    (tmp_path / "day 1").rename(folder / "ball" / "day 1")
    page.get_by_label("Open a folder").set_input_files(folder)
    expect(page.get_by_text("sunburst/notes.txt")).to_be_visible()
    names = [name.input_value() for name in page.get_by_role("textbox").all()]
    assert names == ["ball", "sunburst"]
    page.get_by_role("button", name="Learn from these").click()
    expect(page.get_by_text("It named")).to_be_visible()
    page.get_by_label("Try a photo").set_input_files(boxes / "0-0.png")
    expect(page.get_by_role("status", name="Answer")).to_have_text("sunburst")
