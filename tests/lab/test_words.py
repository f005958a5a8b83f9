"""The Words page."""

import re
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect

import glassnet
from glassnet.kinds.text import recipes
from glassnet.kinds.text.looking import without_heads
from glassnet.lab.state.text import MAX_BYTES, TextWorkspace
from tests.lab.asking import BUSY
from tests.lab.browsing import assert_accessible, download

READY = "words/alice/ready"
BOOK = TextWorkspace(name=READY).text
STORY = "<b>" + BOOK[:2500].replace("\n", " ")
PETS = "\n".join(
    a + b for a in ("Ro", "Bi", "Ta", "Mö", "Lu") for b in ["ver", "lly", "ffy", "x", "na", "po"]
)


def trained(lab, workspace="words/own"):
    lab("words/train", workspace=workspace)
    while lab("training/status", workspace=workspace) in BUSY:
        lab.logic.work()
    return lab("words/state", workspace=workspace)


def plain_forward(network, text):
    """By the textbook pass over the whole text, which keeps nothing between letters."""
    tokens = glassnet.load("alice").encoder.tokens(text)
    x = np.resize(tokens, network.input_shape[1]).astype(np.float32)[None, None, :, None]
    return network.forward(x), len(tokens) - 1


def test_a_lessons_training_is_no_step_of_the_words_page(lab):
    lab("words/enter")
    lab("words/train", workspace="words/alice/lesson")
    assert not lab.reply["project"]["undo"]
    lab("words/train", workspace="words/alice")
    assert lab.reply["project"]["undo"] == {"words": "train the network"}


def test_the_chances_and_the_heads_arithmetic_are_the_networks_own(lab):
    model = glassnet.load("alice")
    for text in ["said the Hat", "said the Hatt", "said the Qu", "sa"]:  # typed, then edited
        look = lab("words/look", workspace=READY, text=text, head=[1, 2])
        steps, last = plain_forward(model.network, text)
        for letter, chance in look["network"]["likeliest"]:
            expected = steps[-1].a[0, 0, last, model.encoder.alphabet.index(letter)]
            assert chance == pytest.approx(expected, abs=1e-4)
        query, keys, scores = map(np.array, look["attention"]["working"].values())
        assert keys @ query / len(query) ** 0.5 == pytest.approx(scores, abs=0.02)
        shares = np.exp(scores) / np.exp(scores).sum()
        assert shares == pytest.approx(look["attention"]["shares"][1][2], abs=0.002)


def test_temperature_is_a_power_of_the_chances(lab):
    def chances(temperature):
        look = lab("words/look", workspace=READY, text="said the ", temperature=temperature)
        return np.array([[p for _, p in look[who]["likeliest"]] for who in ("network", "counting")])

    usual, cool = chances(1), chances(0.5)
    assert cool / cool[:, :1] == pytest.approx((usual / usual[:, :1]) ** 2, rel=1e-4)
    assert (chances(0)[:, 0] == 1).all()


def test_a_head_that_is_off_passes_nothing_on(lab):
    network = without_heads(glassnet.load("alice").network, [(0, 1)])
    before, _ = plain_forward(network, "said the Hat")
    attention = next(i for i, layer in enumerate(network.layers) if layer.kind == "attention")
    heads, weights = network.layers[attention].heads, network.weights[attention - 1].copy()
    weights.reshape(-1, 3, heads, weights.shape[-1] // 3 // heads)[:, 2, 1] += 5  # its values
    network.weights[attention - 1] = weights
    assert np.allclose(plain_forward(network, "said the Hat")[0][-1].a, before[-1].a)
    assert lab("words/loss", workspace=READY, off=[[0, 1]]) > lab("words/loss", workspace=READY)
    assert "no such head" in lab.refusal("words/look", workspace=READY, text="a", off=[[0, 99]])


def test_what_is_copied_is_marked_and_nothing_else(lab):
    copied = BOOK[5000:5040].replace("\n", " ")
    parts = lab("words/look", workspace=READY, text=f"said the zebra#{copied}#Alice")["parts"]
    assert parts == [["said the zebra#", False], [copied, True], ["#Alice", False]]
    known = TextWorkspace(name="words/names").text.split()[0]
    parts = lab("words/look", workspace="words/names/ready", text=f"{known}\n{known}qz")["parts"]
    assert [is_copy for _, is_copy in parts] == [True, False]


def test_counting_by_hand_finds_what_a_search_does(lab):
    found = lab("words/followers", workspace=READY, text="Don'")
    assert dict(found["counts"]) == Counter(re.findall("don\u2019(.)", BOOK.lower()))
    assert lab("words/followers", workspace=READY, text="the (zebra.*")["strangers"] == ["zebra"]


def test_a_lesson_can_count_in_all_that_the_box_holds(lab):
    assert lab("words/followers", workspace="words/alice/ready", text="qq " * 600)["counts"] == []


def test_the_map_puts_vowels_together(lab):
    near = {each["letter"]: each["near"] for each in lab("words/letter_map", workspace=READY)}
    assert sum(other.lower() in "aeiouy" for vowel in "aeiou" for other in near[vowel]) >= 8


def test_a_list_is_learned_kept_and_downloaded(lab, tmp_path):
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        content = PETS.replace("\n", "\r\n").encode(encoding)
        assert lab("data/bring", file=("pets.txt", content)) == "words"
        assert "Möver" in lab("words/enter")["opening"]
    state = trained(lab)
    assert state["isList"] and state["status"] == "finished" and state["loss"] < state["guessing"]
    lab.restart()
    assert lab("words/enter") == state | {"hasOwn": True}
    path = tmp_path / "pets.safetensors"
    path.write_bytes(lab("training/download", workspace="words/own", format="safetensors"))
    assert "ö" in glassnet.load(path).encoder.alphabet


def test_a_run_that_was_cut_off_ends_as_it_would_have(lab, monkeypatch):
    quick = recipes._PRESETS["quick"]._replace(least=8_000, usual=8_000)
    monkeypatch.setitem(recipes._PRESETS, "quick", quick)
    lab("words/bring", file=("story.txt", STORY.encode()))
    whole = trained(lab)
    lab("words/bring", file=("story.txt", STORY.encode()))
    lab("words/train", workspace="words/own")
    while lab("words/state", workspace="words/own")["done"] < 0.3:
        lab.logic.work()
    lab("words/pause", workspace="words/own")
    lab.logic.work()
    lab.restart()
    assert lab("words/enter")["status"] == "paused"
    assert trained(lab)["network"] == whole["network"]


def test_a_saved_model_takes_the_texts_place_until_that_is_undone(lab):
    lab("words/bring", file=("story.txt", STORY.encode()))
    assert (
        lab("data/bring", file=("mine.safetensors", glassnet.load("names").to_bytes())) == "words"
    )
    assert lab("words/enter")["letters"] == 0
    look = lab("words/look", workspace="words/own", text="mar")
    assert look["counting"] is None and look["network"]["likeliest"]
    assert lab("words/letter_map", workspace="words/own")
    assert "holds no examples" in lab.refusal("words/train", workspace="words/own")
    lab("project/undo", page="words")
    assert lab("words/enter")["title"] == "story"


def test_what_cannot_be_learned_is_refused_and_the_work_stays(lab):
    lab("words/bring", file=("pets.txt", PETS.encode()))
    for name, content, message in [
        ("short.txt", b"Too short.", "Learning needs 200"),
        ("empty.txt", b"", "0 letters"),
        ("long.txt", b"a" * (MAX_BYTES + 1), "up to 5 MB"),
        ("digits.safetensors", glassnet.load("tiny").to_bytes(), "no model that writes"),
    ]:
        assert message in lab.refusal("words/bring", file=(name, content))
    assert lab("words/enter")["title"] == "pets"


def test_a_verse_that_looks_like_a_list_can_be_read_as_a_text(lab):
    assert lab("words/bring", file=("song.txt", f"{PETS}\n{PETS}".encode()))["isList"]
    assert not lab("words/read_again", workspace="words/own", read_as="text")["isList"]


@pytest.mark.both_hosts
def test_a_pasted_text_is_learned_and_then_written_a_letter_at_a_time(visit):
    page = visit("words")

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    press("Paste a text")
    page.get_by_label("The text to learn from").fill(STORY)
    press("Use this text")
    expect(page.locator(".opening")).to_contain_text("<b>CHAPTER")
    press("Train")
    expect(page.locator(".milestone").nth(1)).to_be_visible()
    press("Pause")
    expect(page.locator(".pace")).to_contain_text("Paused")
    expect(page.locator(".sample").last).to_have_text(re.compile(".{80}"))
    box = page.get_by_label("Your text")
    box.fill("down a very large rabbit-hole under th")
    expect(page.locator(".editor mark")).to_contain_text("rabbit-hole under")
    expect(page.locator(".by-counting .chance").first).to_have_accessible_name(re.compile("“e”"))
    press("One letter")
    expect(page.locator(".remarks")).to_contain_text("It picked")
    expect(box).to_have_value(re.compile(r"under th[\s\S]$"))
    box.fill("中")
    expect(page.locator(".remarks")).to_contain_text("never saw")
    page.get_by_role("switch", name="Head 1A on").uncheck()
    expect(page.locator(".attention")).to_contain_text("Without this head")
    assert_accessible(page)
    page.get_by_label("Download").click()
    expect(page.get_by_text("can repeat parts of the text")).to_be_visible()
    expect(page.get_by_text(re.compile(r"after \d+% of training. All its heads"))).to_be_visible()
    assert download(page, "Model file")[0] == "My text.safetensors"
    page.reload()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()


@pytest.mark.installed_only
def test_a_key_does_not_wait_for_the_guess_of_new_weights(visit):
    page, held = visit("words"), []
    page.locator(".sample").get_by_text(" ").wait_for()
    page.route("**/words/look", lambda route: held.append(route), times=1)
    with page.expect_request("**/words/look"):
        page.get_by_role("button", name="Use a ready-made one").click()
    page.get_by_label("Your text").fill("said the Mock Turtle, with a deep sigh")
    expect(page.locator(".editor mark")).to_be_visible()
    with page.expect_request("**/words/letter_map"):  # which follows the late answer
        held[0].continue_()
    expect(page.locator(".editor mark")).to_be_visible()
