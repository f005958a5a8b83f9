"""The Camera page. Its camera here is a file that Chromium plays."""

import gc
import io
import weakref
from collections import Counter

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

import glassnet
from glassnet.data.dataset import Dataset
from glassnet.data.folders import list_files
from glassnet.data.pictures.files import open_picture
from glassnet.files import InMemoryFile, zipped
from glassnet.kernels.runtime.driver import Driver
from glassnet.kinds.photos import mobilenet
from glassnet.kinds.photos.learning import photos_dataset
from glassnet.lab.pages import camera
from glassnet.nn import Network
from tests.lab.browsing import PATIENCE_MS, assert_accessible, download
from tests.lab.filming import capture, write_film
from tests.photos import base, jpeg, photo, shortened, write_photos  # noqa: F401

pytestmark = pytest.mark.usefixtures("base")

WATCH_STREAMS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.tracks = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await open(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};"""
# Chromium's fake cameras face no way, so this gives each its facing.
TWO_FACINGS = """
const watched = navigator.mediaDevices.getUserMedia;
navigator.mediaDevices.getUserMedia = async ({ video: { facingMode } }) => {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const { deviceId } = devices.filter((d) => d.kind === "videoinput")[+(facingMode !== "user")];
  const stream = await watched({ video: { deviceId: { exact: deviceId } } });
  stream.getTracks()[0].getSettings = () => ({ facingMode });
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


@pytest.fixture
def phone(browser, program):
    flags = ["--disable-gpu", "--use-fake-device-for-media-stream=device-count=2"]
    with browser.browser_type.launch(executable_path=program("chromium"), args=flags) as own:
        size = {"width": 390, "height": 844}
        context = own.new_context(viewport=size, has_touch=True, is_mobile=True)
        context.grant_permissions(["camera"])
        context.set_default_timeout(PATIENCE_MS)
        yield context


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


def test_refusals(lab):
    to = lab.ids("camera")["class 1"]
    assert "two classes" in lab.refusal("classes/learn", classes="camera")
    assert "whole frame" in lab.refusal("camera/add", file=("f", b"1"), classes="camera", to=to)
    file = "a.zip", zipped({"a.jpg": b"1"})
    assert lab("camera/open_zip", file, classes="camera", batch="b") == ["a.jpg"]
    lab("project/start_afresh")
    assert "left out" in lab.refusal("camera/unzip", classes="camera", batch="b", path="a.jpg")


def test_a_rehearsal_leaves_nothing_behind(lab):
    before = lab("classes/report", classes="camera"), lab.reply["project"]
    lab("camera/warm_up")
    assert (lab("classes/report", classes="camera"), lab.reply["project"]) == before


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


def test_photos_kept_by_another_base_are_looked_at_again(lab, base, monkeypatch, request):  # noqa: F811
    request.addfinalizer(camera._base.cache_clear)
    with monkeypatch.context() as patch:
        patch.setattr(mobilenet, "pretrained", lambda: shortened(base))
        lab("camera/prepare")
        learn(lab, [0, 1])
        before = look(lab, "box", 1)
    lab.restart()
    lab("camera/prepare")
    assert lab("training/state")["status"] == "finished"
    assert look(lab, "box", 1) == before | {"nearest": []}
    assert learn(lab, [])["parameters"] == 2 * (base.size + 1)
    assert look(lab, "box", 1)["nearest"][0][0] == "class 2"


def test_learning_again_keeps_nothing_of_the_time_before(lab, monkeypatch):
    def alive():
        kinds = camera.CameraWorkspace, Dataset, Network, Driver
        return Counter(type(each) for each in gc.get_objects() if type(each) in kinds)

    def read(*arguments):
        assert all(features() is None for features in earlier)
        dataset = photos_dataset(*arguments)
        earlier.append(weakref.ref(dataset.train.inputs))
        return dataset

    counts, earlier = [], []
    monkeypatch.setattr(camera, "photos_dataset", read)
    gc.collect()
    gc.disable()  # A browser seldom collects, so nothing large may wait for that.
    try:
        for seed in range(3):
            learn(lab, [seed])
            look(lab, "box", 0)
            counts.append(alive())
    finally:
        gc.enable()
    assert counts[2] == counts[1] and len(earlier) == 3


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


def test_a_zip_as_phones_fill_it_comes_back_from_its_small_copies(visit, tmp_path):
    upright, exif = photo("ball", 0, (640, 480)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright.transpose(Image.ROTATE_90).save(turned := io.BytesIO(), "jpeg", exif=exif)
    pillow_heif.from_pillow(upright).save(heic := io.BytesIO())
    upright.convert("CMYK").save(cmyk := io.BytesIO(), "jpeg")
    files = {"1.JPG": turned.getvalue(), "2.HEIC": heic.getvalue(), "3 #%é.jpg": cmyk.getvalue()}
    files = {f"all/ball/{name}": content for name, content in files.items()}
    files |= {f"all/box/burst 1/{n}.jpg": jpeg(photo("box", 0, shift=n)) for n in (1, 9)}
    files |= {"all/box/cut.jpg": b"cut short", "__MACOSX/all/box/._1.jpg": b"litter"}
    broken = files["all/box/broken.jpg"] = jpeg(photo("box", 1))
    whole = zipped(files, level=0).replace(broken, bytes(len(broken)))
    page = visit("camera")

    def give(name, content):
        file = {"name": name, "mimeType": "application/zip", "buffer": content}
        page.get_by_label("Files").first.set_input_files(file)

    give("all.zip", whole)
    said = "Left out 2 files. all/box/broken.jpg is damaged or has a password. cut.jpg is not a"
    expect(page.get_by_text(said)).to_be_visible()
    expect(page.get_by_text("Keep your own files too")).to_be_visible()
    name, content = download(page, "Save small copies")
    copies = list_files(InMemoryFile(name, content))
    balls = [open_picture(give()) for path, give in copies.items() if path[0] == "ball"]
    assert len(balls) == 3
    assert abs(np.int16(balls) - upright.resize((224, 224))).mean(axis=(1, 2, 3)).max() < 6

    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".example")).to_have_count(0)
    give(name, content)
    expect(page.locator(".example")).to_have_count(5)
    assert [each.locator(".take").count() for each in page.locator(".class").all()] == [3, 1]
    give("one class.zip", zipped({"0.jpg": jpeg(photo("ball", 1))}))
    expect(page.locator(".class").first.locator(".example")).to_have_count(4)


def test_a_finger_captures_while_it_is_held_and_the_cameras_take_turns(phone, address):
    page = phone.new_page()
    page.goto(f"{address}#camera")
    page.evaluate(f"() => {{ {WATCH_STREAMS} {TWO_FACINGS} }}")
    page.get_by_role("button", name="Start the camera").tap()
    video, other = page.locator("video"), page.get_by_role("button", name="Other camera")

    def turn():
        page.wait_for_timeout(600)  # or the lab would ignore it, as the rest of a double tap
        other.tap()

    expect(video).to_have_class("mirrored")
    turn()
    page.wait_for_function("() => tracks[1] && !document.querySelector('video.mirrored')")
    expect(other).to_be_visible()
    front, back = page.evaluate("tracks.map((track) => [track.label, track.readyState])")
    assert front[0] != back[0] and (front[1], back[1]) == ("ended", "live")

    shutter = page.get_by_role("button", name="Hold to capture").first
    shutter.scroll_into_view_if_needed()
    box, finger = shutter.bounding_box(), phone.new_cdp_session(page)

    def touch(kind, *drifts):
        points = [{"x": box["x"] + 20, "y": box["y"] + 20 + drift} for drift in drifts]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    expect(page.locator(".example").nth(2)).to_be_attached()
    touch("touchMove", 40)  # which must neither scroll the page nor end the burst
    expect(page.locator(".example").nth(8)).to_be_attached()
    touch("touchEnd")
    expect(page.locator(".capturing")).to_have_count(0)
    assert page.locator(".take").count() == 1 and page.locator(".example").count() < 100
    turn()
    expect(video).to_have_class("mirrored")

    page.reload()  # Now they face no way, as a computer's do.
    page.evaluate(f"() => {{ {WATCH_STREAMS} }}")
    page.get_by_role("button", name="Start the camera").tap()
    turn()
    page.wait_for_function("() => tracks[1] && tracks[1].label !== tracks[0].label")
