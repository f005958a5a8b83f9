"""The component for classes and their examples, as the drawings use it."""

from functools import partial

import numpy as np
import pytest

from glassnet.lab.pages.drawings import Drawings
from tests.lab.asking import Asker, pixels, thumbnails
from tests.lab.samples import ONE, RING, drawing_of, photo_of
from tests.recordings import as_csv
from tests.sounds import WHISTLES, zipped


@pytest.fixture
def drawings(lab):
    return partial(lab, classes="data")


def test_classes_can_be_added_renamed_and_removed_and_all_is_undone(lab, drawings):
    assert "two classes" in lab.refusal("data/learn_drawings")
    for name, stroke in [("circle", RING), ("cross", ONE), ("circle", RING[::2])]:
        lab.draw(name, drawing_of(stroke))
    assert "too few" in lab.refusal("data/learn_drawings")
    drawn, ids = thumbnails(lab, "data"), lab.ids("data")
    refusal = partial(lab.refusal, "classes/rename", classes="data", id=ids["circle"])
    assert "already a class called 'cross'" in refusal(name="cross")
    assert refusal(name=" ").endswith("cannot be empty.")
    drawings("classes/remove", ids=[ids["circle 1"]])
    drawings("classes/rename", id=ids["circle"], name="ring")
    drawings("classes/remove", ids=[ids["cross"]])
    assert thumbnails(lab, "data") == {"ring": drawn["circle"][1:]}
    for _ in range(3):
        lab("project/undo", page="data")
    assert (thumbnails(lab, "data"), lab.ids("data")) == (drawn, ids)
    for _ in range(10):
        drawings("classes/add_class")
    assert "up to 12 classes" in lab.refusal("classes/add_class", classes="data")


def test_nothing_lands_on_the_class_that_took_anothers_place(lab, drawings):
    gone = lab.ids("data")["circle"]
    for _ in range(2):
        drawings("classes/remove", ids=[gone])
    refusal = lab.refusal("drawings/add", classes="data", to=gone, drawing=drawing_of(RING))
    assert refusal == "That class is no longer there."
    assert thumbnails(lab, "data") == {"cross": []}


def test_a_picture_goes_into_the_class_that_it_was_dropped_on(lab, drawings):
    file = ("stick.jpg", photo_of(ONE))
    assert "on the class" in lab.refusal("classes/open_file", classes="data", file=file)
    for count in ("1 new drawing", "0 new drawings"):
        report = drawings("classes/open_file", file=file, to=lab.ids("data")["cross"])
        assert report["notes"] == [f"Added {count} from stick.jpg."]
    [], [stick] = thumbnails(lab, "data").values()
    assert pixels(stick).any(axis=2).sum() > 3 * pixels(stick).any(axis=1).sum()


def test_the_examples_of_a_take_stay_together(lab, drawings):
    classes, to = Drawings.of(lab.logic.project), lab.ids("data")["cross"]
    for text, take in [("a", "burst"), ("b", ""), ("c", "burst"), ("d", "")]:
        classes.add(to, text, take)
    lab.restart()
    a, b, c, d = (each["take"] for each in drawings("classes/report")["classes"][1]["examples"])
    assert a == c
    assert len({a, b, d}) == 3


def test_a_saved_project_keeps_a_model_of_drawings_but_no_drawing_that_was_removed(lab, drawings):
    for step in (1, 2, 3, 4, 5):
        lab.draw("circle", drawing_of(RING[::step]))
        lab.draw("cross", drawing_of([ONE[0], (step / 10, 0.85)]))
    lab("data/learn_drawings")
    weights, other = lab.trained()["diagram"], Asker()
    everything = drawings("drawings/save_zip")
    for is_whole in (True, False):
        lab.restart()
        other("project/open_file", file=("a.glassnet", lab("project/save_file")))
        assert bool(lab.reply["result"]["notes"]) != is_whole
        state = other("data/summary")["state"]
        assert (state["diagram"], state["examples"] > 0) == (weights, is_whole)
        drawings("classes/remove", ids=[lab.ids("data")["circle 1"]])
    assert lab("data/summary")["state"]["examples"]

    other("classes/clear", classes="data")
    other("data/bring", file=("drawings.zip", everything))
    state = other("data/learn_drawings")["state"]
    assert (state["diagram"], state["examples"]) == (weights, 10)


def test_a_zip_with_no_pictures_is_not_taken_for_drawings(lab):
    assert "Sound page" in lab.refusal("data/bring", file=("tunes.zip", zipped(WHISTLES)))
    rng = np.random.default_rng(0)
    files = {
        f"{name}/{number}.csv": as_csv([rng.normal(size=(50, 3)) * size + [0, 0, 1]]).encode()
        for name, size in (("calm", 0.1), ("wild", 0.6))
        for number in range(6)
    }
    assert lab.bring("moves.zip", zipped(files))["state"]["noun"] == "recordings"
