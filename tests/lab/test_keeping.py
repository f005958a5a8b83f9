"""Nobody loses work: autosave, undo, the project's file, and starting afresh."""

import io
import json
import time
import zipfile

import pytest

from glassnet.files import InMemoryFile
from glassnet.lab.hosts.server import Labs
from glassnet.model import SHIPPED_MODELS
from tests.lab.asking import Asker, thumbnails
from tests.lab.samples import BIKES, ONE, RING, drawing_of, zip_of
from tests.lab.test_runs import assert_trained_as_the_library_does

POINTS = [[-1, 0, 0], [1, 0, 1]]


def make_things(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(epochs=3)
    lab.trained()
    lab.draw("circle", drawing_of(RING))
    lab("piet/compile_source", source="+++.")
    lab("project/remember", key="tool", value='"pen"')
    lab.enter("playground/own")
    lab("playground/place", workspace="playground/own", points=POINTS)
    lab.configure(epochs=5)
    lab.trained()
    lab.configure(sizes=[3])
    lab("looking/try_values", values=[0.5, 1])
    return everything(lab)


def everything(lab):
    data = lab("data/summary")
    if data["state"]:
        del data["state"]["details"]  # it names a file on this computer
    playground = lab("start/enter", name="playground/xor", resume=True)
    return data, thumbnails(lab, "data"), playground, lab("piet/current"), lab("start/arrive")


def test_everything_survives_a_restart_and_travels_in_one_file(lab, tmp_path):
    made = make_things(lab)
    lab.restart()
    assert everything(lab) == made

    other = Asker(store=tmp_path / "another device")
    other("piet/compile_source", source=",.")
    own = everything(other)
    other("project/open_file", file=("lesson.glassnet", lab("project/save_file")))
    assert everything(other) == made
    other.restart()
    other("project/bring_back", number=0)
    assert everything(other) == own
    other("project/bring_back", number=0)
    other.restart()
    assert everything(other) == made


def test_it_saves_by_itself_and_only_what_has_changed(lab, tmp_path):
    lab("piet/compile_source", source="+.")
    for saves in (1, 1):
        while (wait := lab.logic.work()) is not None:
            time.sleep(wait)
        assert lab.logic.project.saves == saves
        assert Asker(store=tmp_path / "store")("piet/exact") == lab("piet/exact")


@pytest.mark.parametrize("slices", [1, 12])
def test_a_run_that_was_cut_off_goes_on_to_the_same_end(slices, lab):
    lab.enter("playground/xor")
    lab("training/set_pace", pace="full")
    lab("training/train")
    while not lab("training/state")["run"]["points"][1:]:  # scoring the start takes slices too
        lab.work(1)
    lab.work(slices - 1)
    before = lab("training/state")
    lab.restart()
    paused = lab("training/state")
    assert (paused["status"], paused["run"]) == ("paused", before["run"])
    points = lab.trained()["run"]["points"]
    assert_trained_as_the_library_does(lab)
    whole = Asker()
    whole.enter("playground/xor")
    wanted = whole.trained()["run"]["points"]
    assert [point[0] for point in points] == [point[0] for point in wanted]
    assert [point[1] for point in points[1:]] == pytest.approx([p[1] for p in wanted[1:]], rel=1e-3)


def test_earlier_runs_stay_and_another_problem_keeps_the_layers(lab):
    lab.enter("playground/xor")
    diagrams = []
    for size in (2, 3, 5, 6):
        lab.configure(sizes=[size], epochs=3)
        diagrams.append(lab.trained()["diagram"])
    assert lab.enter("playground/moons")["run"]["settings"]["sizes"] == [6]
    lab.restart()
    assert len(lab.enter("playground/xor")["earlier"]) == 3
    assert lab("training/bring_back", number=2)["diagram"] == diagrams[0]


def test_a_drag_of_points_is_undone_whole_with_the_run_that_it_replaced(lab):
    lab.enter("playground/xor")
    lab.configure(epochs=3)
    trained = lab.trained()
    lab("playground/place", workspace=lab.workspace, points=POINTS)
    lab("playground/place", workspace=lab.workspace, points=[], goes_on=True)
    assert lab.reply["project"]["undo"] == {"playground": "change the points"}
    lab("project/flush")
    assert lab("project/undo", page="playground")["action"] == "change the points"
    assert lab("training/state") | {"look": None} == trained | {"look": None}
    assert lab.reply["project"]["undo"] == {"playground": "train the network"}


def test_starting_afresh_leaves_nothing(lab, tmp_path):
    make_things(lab)
    lab("project/flush")
    lab("project/start_afresh")
    assert not list((tmp_path / "store").iterdir())
    assert not lab.reply["project"]["undo"]
    assert everything(lab) == everything(Asker())


def test_a_bad_project_file_changes_nothing(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    before, good = everything(lab), lab("project/save_file")
    archive = zipfile.ZipFile(io.BytesIO(good))
    members = {name: archive.read(name) for name in archive.namelist()}
    blob = next(name for name in members if name.endswith(".bin"))
    for content in (b"", good[:-99], zip_of({"a.png": b""}), zip_of(members | {blob: b"other"})):
        assert "is not a project" in lab.refusal("project/open_file", file=("a.glassnet", content))
    newer = zip_of(members | {"format": b"glassnet project 99"})
    assert "newer glassnet" in lab.refusal("project/open_file", file=("a.glassnet", newer))
    assert everything(lab) == before


def test_a_damaged_part_costs_only_itself(lab, tmp_path):
    lab.draw("circle", drawing_of(ONE))
    lab("piet/compile_source", source="+.")
    lab("project/flush")
    (tmp_path / "store" / "piet.json").write_text('{"picture": ', encoding="utf-8")
    lab.restart()
    assert lab("piet/current")["picture"] is None
    assert "damaged" in lab.reply["project"]["problem"]
    assert len(thumbnails(lab, "data")["circle"]) == 1


def test_a_store_that_cannot_be_written_says_so_and_the_file_still_works(lab, tmp_path):
    (tmp_path / "store").write_bytes(b"")
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab("project/flush")
    assert "cannot be kept" in lab.reply["project"]["problem"]
    other = Asker()
    other("project/open_file", file=("a.glassnet", lab("project/save_file")))
    assert other("data/summary")["name"] == "bikes.csv"


def test_the_labs_own_model_opens_once_and_another_opens_too(tmp_path):
    def started_with(name):
        content = (SHIPPED_MODELS / f"{name}.safetensors").read_bytes()
        lab = Asker(model=InMemoryFile("mine.safetensors", content), store=tmp_path)
        assert lab("start/arrive")["page"] == "digits"
        state = lab("start/enter", name="digits/textbook", resume=True)
        lab.logic.close()
        return state["workspace"], len(state["earlier"])

    assert started_with("cnn") == started_with("cnn") == ("digits/cnn", 1)
    assert started_with("textbook") == ("digits/textbook", 1)


def test_two_labs_at_once_never_share_a_project(tmp_path):
    first, second = Labs(tmp_path, tmp_path, None), Labs(tmp_path, tmp_path, None)
    assert first.own_key != second.own_key
    assert b"Another lab" in second.handle(first.own_key, "piet/exact", b"{}")
    first.handle(first.own_key, "piet/compile_source", b'{"source": "+."}')
    first.close()
    second.close()
    later = Labs(tmp_path, tmp_path, None)
    assert json.loads(later.handle(later.own_key, "piet/exact", b"{}"))["result"]["start"] == "+."
    later.close()
