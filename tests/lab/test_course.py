"""Lessons as files, and the numbers that their models give."""

import itertools
import json
import re

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.lab.lessons import experiments, facts
from glassnet.lab.lessons.course import ORIGINALS, course_json
from glassnet.lab.lessons.lesson import FACTS

OWN_LESSON = """
title = "<i>Mine</i>"
summary = "Short."

[[step]]
title = "Two"
text = "Some text."
task = "Make the total 2."
activity = { kind = "wire", start = [[2, 1, 0]] }
goal."total = 2" = "It is {total}."
done = "<script>{total}</script>"
solution = "A on."
"""


def write(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding)


def test_copies_can_be_translated_and_added_to_and_are_never_replaced(cli, tmp_path):
    cli("lessons", tmp_path, "--language", "pt-BR")
    first = tmp_path / "pt-BR" / "1-neuron.toml"
    first.write_text(first.read_text("utf-8").replace("One neuron", "Um neurônio"), "utf-8-sig")
    (tmp_path / "pt-BR" / "2-xor.toml").unlink()
    write(tmp_path, "en/10-mine.TOML", OWN_LESSON.replace("\n", "\r\n"))
    english, portuguese = json.loads(course_json(tmp_path)).values()
    assert [lesson["title"] for lesson in portuguese["lessons"][:2]] == [
        "Um neurônio",
        english["lessons"][1]["title"],
    ]
    assert english["lessons"][-1]["name"] == portuguese["lessons"][-1]["name"] == "10-mine"
    assert portuguese["language"] == "pt-BR"
    cli("lessons", tmp_path, "--language", "pt-BR")
    assert "neurônio" in first.read_text("utf-8")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"Short."', '"Short.', r"cannot be read as TOML.*line 3"),
        ('task = "Make', 'tusk = "Make', "step 1 task: Field required"),
        ('"wire"', '"wires"', "step 1 activity.*'wire', 'boards'"),
        ("[2, 1, 0]", "[7, 1, 0]", "step 1 activity wire start.*3"),
        ("total = 2", "totl = 2", "no reading called totl. There are: a, b, total"),
        ("total = 2", "total is 2", 'not like "right = 4"'),
        ("total = 2", "total > twoo", "twoo is neither a number nor a reading"),
        ("total = 2", "choice = 2", "no reading called choice"),
        ("A on.", "{cost_9}", "no fact called cost_9"),
        ("Some text.", "{total}", "only in a hint"),
    ],
)
def test_a_mistake_in_a_lesson_is_named_with_its_place(tmp_path, right, wrong, message):
    write(tmp_path, "en/8-mine.toml", OWN_LESSON.replace(right, wrong))
    with pytest.raises(GlassnetError, match=f"8-mine.toml.*{message}"):
        course_json(tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "encoding", "message"),
    [
        ("8-mine.toml", OWN_LESSON, "utf-8", "a folder for their language"),
        ("French/8-mine.toml", OWN_LESSON, "utf-8", "by its code"),
        ("fr/8-mine.toml", "title = 'é'", "cp1252", "not in UTF-8"),
        ("fr/course.toml", "language = 'x'\nwords.chek = 'y'", "utf-8", "no word called chek"),
    ],
)
def test_a_mistake_in_a_folder_is_named(tmp_path, name, text, encoding, message):
    write(tmp_path, name, text, encoding)
    with pytest.raises(GlassnetError, match=message):
        course_json(tmp_path)


def test_the_page_has_every_word_that_it_uses():
    scripts = (ORIGINALS.parents[1] / "static" / "pages" / "learn").rglob("*.js")
    used = {name for js in scripts for name in re.findall(r'word\("(\w+)"', js.read_text("utf-8"))}
    assert used and used <= json.loads(course_json())["en"]["words"].keys()


def test_the_facts_bear_out_what_the_lessons_say(lab):
    names = [name for group in FACTS.values() for name in group]
    printed = lab("learn/printed", facts=names, figures=["nine", "ordinary", "few", "gestures"])
    assert sorted(printed["facts"]) == sorted(names)
    assert len(printed["figures"]["nine"]["framed"]) == 3
    fact = {
        name: float(re.match(r"-?[\d.]+", text.replace("\N{MINUS SIGN}", "-").replace(",", ""))[0])
        for name, text in printed["facts"].items()
    }
    assert fact["best_weight"] == pytest.approx(43 / 14, abs=0.005)  # by least squares
    assert fact["learned_20"] == 100 and fact["tested_20"] < 60
    assert fact["tested_200"] < 85 <= fact["tested_2000"]
    assert fact["biased_left"] < 50 and min(fact["mixed_left"], fact["mixed_right"]) > 80
    assert fact["marked_fooled"] > 60 and fact["gesture_score"] >= 75
    assert [name for name in "abcdefg" if fact[f"three_{name}"] < 0.5] == ["e", "f"]
    for part, digits in {"upper": (8, 9), "lower": (6, 8)}.items():
        assert tuple(d for d in (1, 6, 8, 9) if fact[f"{part}_{d}"] > 0.5) == digits
    assert facts.measure(["cost_3"]) == {"cost_3": "0.7"}


def test_a_network_set_by_hand_becomes_a_model_with_the_same_answers():
    cases = np.array([*itertools.product((0, 1), repeat=2)])
    for wiring in np.random.default_rng(0).integers(-6, 7, (300, 3, 3)) / 2:
        hidden = cases @ wiring[:2, :2].T + wiring[:2, 2] > 0
        expected = hidden @ wiring[2, :2] + wiring[2, 2] > 0
        assert (experiments.wired_model(wiring).predict(cases).ravel() == expected).all()


def test_a_lessons_training_is_kept_and_touches_no_other_page(lab):
    lab.enter("learn/digits_20")
    scores = lab.trained()["details"]["scores"]
    lab.restart()
    assert lab.enter("learn/digits_20")["details"]["scores"] == scores
    assert lab.enter("digits/textbook")["score"] > 0.95
    assert "no test set" in lab.refusal("learn/test_digit", workspace="learn/xor")


def test_the_digits_page_explains_a_nine_by_its_parts(lab):
    state = lab.enter("digits/parts")
    assert state["diagram"]["columns"][2]["names"][0] == "upper loop"
    row = 7  # MNIST's first test 9
    assert "an upper loop" in lab("looking/try_example", row=row)["parts"]["sentence"]
    layer = state["diagram"]["columns"][2]["layer"]
    without = lab("looking/switch_off", neurons=[[layer, 0]])
    assert "upper loop" not in without["look"]["parts"]["sentence"]
    smaller = lab.configure(sizes=[16, 4])["diagram"]["columns"]
    assert len(smaller[2]["names"]) == 4 and len(smaller[1]["ranges"]) == 16
