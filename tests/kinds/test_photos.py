"""Photos on the pretrained base: from a folder to a model, its file and its exports."""

import json
import subprocess
import zipfile

import numpy as np
import onnxruntime
import pytest
from PIL import Image, ImageDraw

import glassnet
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.photos import evidence, mobilenet
from glassnet.kinds.photos.learning import photos_dataset
from glassnet.kinds.photos.reader import is_photo
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.pictures.gathering import Pictures
from glassnet.lab.site import building
from tests.photos import base, jpeg, photo, shortened, write_photos  # noqa: F401

pytestmark = pytest.mark.usefixtures("base")

# What timm gives for the test card, added up in eight parts, from benchmarks/photo_base.py.
FROM_TIMM = [33.9411, 38.2865, 39.612, 36.0842, 32.2875, 24.5465, 39.4636, 42.8376]
NEW = [photo(thing, seed) for seed in range(100, 106) for thing in ("ball", "box")]
NOISE = np.random.default_rng(0).integers(0, 256, (224, 224, 3), np.uint8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_photos(tmp_path_factory.mktemp("photos") / "things", range(8))


@pytest.fixture(scope="module")
def model(folder):
    return glassnet.train(glassnet.read_data(folder))


def test_the_base_gives_what_timm_gives():
    unrounded = mobilenet.with_values(mobilenet.folded(mobilenet.weights_file()))
    down, across, colour = np.indices((224, 224, 3))
    card = (down * (colour + 1) + across**2 // 50) % 256
    found = unrounded.maps(card[None].astype(np.uint8))[-1].ravel()
    assert found.reshape(8, -1).sum(axis=1) == pytest.approx(FROM_TIMM, abs=1e-3)


def test_a_few_photos_are_enough_and_the_file_is_whole(model, cli, tmp_path):
    assert model.predict(NEW).tolist() == ["ball", "box"] * 6
    model.save(tmp_path / "m.safetensors")
    assert (tmp_path / "m.safetensors").stat().st_size < 5_200_000
    NEW[1].resize((900, 500)).save(tmp_path / "box.jpg")
    Image.fromarray(NOISE).save(tmp_path / "noise.png")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    arguments = ("predict", "m.safetensors", "box.jpg", "noise.png")
    box, noise = json.loads(cli(*arguments, "--json", env=offline).stdout)
    assert (box["prediction"], box["unfamiliar"], noise["unfamiliar"]) == ("box", False, True)
    assert "noise.png: unfamiliar" in cli(*arguments, env=offline).stdout


def test_python_takes_a_photo_in_any_form(model, tmp_path):
    NEW[0].save(path := tmp_path / "ball.png")
    x, wanted = np.asarray(NEW[0]), model.predict_proba(NEW[0])
    for form in (path, str(path), [path], x, x[None], x / 255, x.tolist(), NEW[0].convert("RGBA")):
        assert model.predict_proba(form) == pytest.approx(wanted, abs=1e-5)
    assert model.predict_proba([x[..., 0], NEW[1]]).shape == (2, 2)
    rows = np.zeros((10, 32 * 32 * 3))
    for wrong in (np.zeros(5), rows, x.transpose(2, 0, 1)[None], x * 9.0, "missing.png", None):
        with pytest.raises(GlassnetError):
            model.predict(wrong)


def test_a_shape_with_two_readings_is_refused(model):
    for shape, readings in (
        ((3, 120, 160), "channels first, or 3 grey"),
        ((308, 3072), "one grey photo, or flattened pictures of 32 by 32"),
        ((308, 1024), "one grey photo, or flattened pictures of 32 by 32"),
    ):
        with pytest.raises(GlassnetError, match=readings):
            model.predict(np.zeros(shape))
    greys = np.zeros((3, 120, 160))
    assert [len(model.predict(x)) for x in (list(greys), greys[0], [np.eye(64)])] == [3, 1, 1]
    assert len(model.encoder.from_array(greys)) == 3


def test_which_pictures_are_photos(shared):
    for path in (shared / "photos").glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            some = [Image.open(archive.open(name)) for name in archive.namelist()[1::25]]
            assert np.mean([is_photo(np.asarray(each)) for each in some]) > 0.8, path.name
    sketch = Image.new("RGB", (300, 300), "white")
    ImageDraw.Draw(sketch).ellipse([40, 40, 250, 260], outline="blue", width=12)
    scan = np.asarray(sketch) * np.random.default_rng(0).uniform(0.93, 1, (300, 300, 1))
    for other in (sketch, scan.astype(np.uint8), photo("ball", 0, (32, 32))):
        assert not is_photo(np.asarray(other))


def test_options_that_learn_from_nothing(folder, cli, tmp_path):
    for options in ({"size": 16}, {"base": "none"}, {"colour": False}):
        assert isinstance(glassnet.read_data(folder, **options).encoder, PixelsEncoder)
    own = glassnet.train(glassnet.read_data(folder), layers="conv4,pool,8", epochs=1)
    assert own.encoder.shape == (32, 32, 3)
    with pytest.raises(GlassnetError, match="size"):
        glassnet.read_data(folder, size=16, base="mobilenet")

    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert "base" not in cli("train", folder, "--layers", 8, "--epochs", 1, env=offline).stderr
    said = cli("train", folder, "--epochs", 1, env=offline).stderr
    assert "could not be fetched" in said and "at 32 by 32" in said


def test_a_base_asked_for_by_name_is_never_done_without(folder, cli, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    said = cli("train", folder, "--base", "mobilenet", env=offline, status=2).stderr
    assert "could not be fetched" in said and "from nothing" not in said


def test_a_site_goes_without_the_base_only_by_default(monkeypatch):
    def offline():
        raise mobilenet.NoBaseError("No base.")

    monkeypatch.setattr(mobilenet, "pretrained", offline)
    monkeypatch.setattr(building, "warn", lambda notes: None)
    assert building._base(None) == {}
    with pytest.raises(GlassnetError, match="No base"):
        building._base("mobilenet")


def test_a_copy_of_the_base_is_checked(folder, base, tmp_path):  # noqa: F811
    content = mobilenet.weights_file()
    for name, ending in (("good", b""), ("bad", b" ")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.safetensors").write_bytes(content + ending)
    assert glassnet.read_data(folder, base=tmp_path / "good").encoder.base == base
    for name, problem in (("bad", "hash is wrong"), ("missing", "does not exist")):
        with pytest.raises(GlassnetError, match=problem):
            glassnet.read_data(folder, base=tmp_path / name)


def test_a_burst_stays_together_and_one_alone_gets_no_score(cli, tmp_path):
    write_photos(tmp_path / "things", [0], frames=5)
    result = json.loads(cli("train", "things", "--json").stdout)
    assert result["test_accuracy"] is None and "new angle" in result["split_reason"]

    data = glassnet.read_data(write_photos(tmp_path / "things", [1, 2], frames=5))
    for fold in data.folds:
        assert not {*(fold.train.rows // 5)} & {*(fold.test.rows // 5)}
    assert len(data.folds) == 5


def test_going_on_to_other_classes(model, folder, tmp_path):
    (write_photos(tmp_path, range(20, 25)) / "ball").rename(tmp_path / "sphere")
    later = glassnet.train(glassnet.read_data(tmp_path, base="none"), start=model)
    assert later.predict(NEW[:2]).tolist() == ["sphere", "box"]
    assert later.unfamiliar([NOISE])[0]


def test_going_on_from_a_model_that_sees_otherwise(folder, base, monkeypatch):  # noqa: F811
    starts = [glassnet.train(glassnet.read_data(folder, size=8), epochs=1)]
    with monkeypatch.context() as patch:
        patch.setattr(mobilenet, "pretrained", lambda: shortened(base))
        starts.append(glassnet.train(glassnet.read_data(folder), epochs=1))
    photos = glassnet.read_data(folder)
    for start in starts:
        assert glassnet.train(photos, start=start, epochs=1).encoder == start.encoder


def test_the_evidence_lies_on_the_thing(model, base):  # noqa: F811
    hits = 0
    for ball in NEW[::2]:
        pixels = base.pixels(ball)
        heat = evidence.reasons(model, pixels).heat
        is_red = (pixels == [255, 0, 0]).all(axis=2).reshape(7, 32, 7, 32).any(axis=(1, 3))
        hits += is_red.flat[heat.argmax()]
    assert hits >= 5


def test_exports_hold_the_base(model, program, tmp_path):
    pixels = np.stack([*map(model.encoder.base.pixels, NEW[:2]), NOISE])
    model.export(tmp_path / "m.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    shares, strange = session.run(["probabilities", "unfamiliar"], {"pixels": np.float32(pixels)})
    assert shares == pytest.approx(model.predict_proba(pixels), abs=1e-4)
    assert strange.tolist() == [False, False, True]

    model.export(tmp_path / "m.mjs")
    (tmp_path / "ball").write_bytes(NEW[0].convert("RGBA").tobytes())
    (tmp_path / "noise").write_bytes(NOISE.tobytes())
    script = """import("./m.mjs").then((m) => {
      const [ball, noise] = [{ data: fs.readFileSync("ball"), width: 160, height: 120 }, fs.readFileSync("noise")];
      console.log(JSON.stringify([ball, noise].map((x) => [m.probabilities(x), m.unfamiliar(x)])));
    })"""  # noqa: E501
    found = json.loads(subprocess.check_output([program("node"), "-e", script], cwd=tmp_path))
    assert np.array([each[0] for each in found]) == pytest.approx(shares[::2], abs=1e-4)
    assert [each[1] for each in found] == [False, True]


def test_what_cannot_hold_the_base_says_what_to_do(model, cli, tmp_path):
    model.save(tmp_path / "m.safetensors")
    for command in (("export", "--to", "c"), ("export", "--to", "onnx", "--int8")):
        assert "--base none" in cli(command[0], "m.safetensors", *command[1:], status=2).stderr
    arguments = ("microbit", "build", "m.safetensors", "--mode", "single", "-o", "board")
    assert "--base none" in cli(*arguments, status=2).stderr


def bursts_of(base, places, labels, takes):  # noqa: F811
    """Photos whose features lie at these places along a line."""
    looks = np.zeros((len(places), 1, base.size), np.float32)
    looks[:, 0, 0] = places
    answers = Targets(np.array(labels), tuple("abc"[: max(labels) + 1]), "class")
    bursts = [*map(str, takes)]
    return photos_dataset(base, Pictures(looks, answers, np.zeros(len(places), bool), bursts))


def test_a_burst_that_goes_on_where_another_ended_is_the_same_burst(base):  # noqa: F811
    places = [0, 3, 6, 6.1, 9, 12, 50, 51, 52, 70, 71, 72]
    data = bursts_of(base, places, [0] * 6 + [1] * 6, np.arange(12) // 3)
    assert not data.folds and "photos of a are one burst" in data.split.reason.replace('"', "")


def test_a_class_of_one_photo_leaves_the_score(base):  # noqa: F811
    data = bursts_of(base, 10 * np.arange(11), [0] * 5 + [1] * 5 + [2], np.arange(11))
    assert len(data.folds) == 5 and data.notes
    glassnet.train(data, epochs=1)
    assert not bursts_of(base, [0, 10], [0, 1], np.arange(2)).folds


def test_a_class_of_short_bursts_is_never_all_in_one_test(base):  # noqa: F811
    takes = np.arange(6).repeat([9, 9, 9, 9, 3, 3])
    data = bursts_of(base, 10 * takes, takes // 2, takes)
    assert [len(np.unique(fold.train.targets)) for fold in data.folds] == [3] * 5


def test_closer_looks_do_not_make_it_sure_of_everything(model, folder):
    assert 0.85 < model.predict_proba([*folder.glob("ball/*")])[:, 0].max() < 0.96
