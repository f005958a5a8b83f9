"""Sentences in the lab: on their own page, and in a table."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.kinds.test_sentences import reviews
from tests.lab.asking import thumbnails
from tests.lab.browsing import assert_accessible


def test_a_tables_text_is_shown_and_its_credit_is_shared_among_the_words(lab):
    frame = reviews()
    lab.bring("reviews.csv", frame.to_csv(index=False).encode())
    lab("data/read_again", options={"target": "feeling", "header": True})
    lab.trained()
    assert lab("looking/try_example", row=7)["values"] == [frame.review[7]]
    assert lab("looking/try_values", values=["Our  soup was burnt, qq"])["answer"] == "bad"
    lab.restart()
    found = lab("looking/evidence")
    [words] = found["words"]
    assert "".join(text for text, _ in words) == "Our  soup was burnt, qq"
    assert max(words, key=lambda word: word[1])[0] == "burnt"
    assert sum(credit for _, credit in words) == pytest.approx(found["fields"][0], rel=0.01)


def test_saved_sentences_come_back_whole_and_train_on_the_command_line(lab, cli, tmp_path):
    lab("classes/open_sample", classes="sentences")
    for text in ('Sí; "ja", 好', "@sam well done", "'Tis fine"):
        lab("sentences/add", classes="sentences", to=lab.ids("sentences")["kind"], text=text)
    before, saved = thumbnails(lab, "sentences"), lab("sentences/save", classes="sentences")
    lab("classes/clear", classes="sentences")
    assert "needs 10" in lab.refusal("classes/learn", classes="sentences")
    lab("classes/open_file", classes="sentences", file=("sentences.csv", saved))
    assert thumbnails(lab, "sentences") == before
    (tmp_path / "saved.csv").write_bytes(saved)
    cli("train", tmp_path / "saved.csv", "--target", "class", "-o", tmp_path / "m.safetensors")


def test_lines_go_to_the_class_that_they_are_dropped_on(lab):
    file = ("a.txt", "Well, well\r\n\r\n  très bien \r\n".encode("utf-16"))
    lab("classes/open_file", classes="sentences", file=file, to=lab.ids("sentences")["kind"])
    assert thumbnails(lab, "sentences") == {"kind": ["Well, well", "très bien"], "unkind": []}


@pytest.mark.both_hosts
def test_typed_examples_are_learned_and_the_words_argue(visit):
    page = visit("sentences")
    page.get_by_role("button", name="Try the sample").click()
    expect(page.locator(".example")).to_have_count(32)
    for text in ("<b>You smell</b>", "They all smell"):
        page.get_by_label("A new sentence").last.fill(text)
        page.keyboard.press("Enter")
    expect(page.locator(".example").nth(32)).to_have_text("<b>You smell</b>")
    page.get_by_role("button", name="Learn from these").click()
    expect(page.get_by_role("button", name="Train again")).to_be_visible()
    page.get_by_role("textbox", name="sentence", exact=True).fill("your feet smell")
    expect(page.locator(".verdict strong")).to_have_text("unkind")
    expect(page.locator(".argued .positive").last).to_have_text("smell")
    assert_accessible(page)


def test_a_saved_project_holds_no_sentence_that_was_removed(lab):
    def is_saved(text):
        with zipfile.ZipFile(io.BytesIO(lab("project/save_file"))) as saved:
            return any(text.encode() in saved.read(name) for name in saved.namelist())

    lab("classes/open_sample", classes="sentences")
    name, number = next(iter(lab.ids("sentences").items()))
    lab("sentences/add", classes="sentences", to=number, text="My secret")
    before = lab.ids("sentences")
    lab("classes/learn", classes="sentences")
    assert is_saved("My secret") and is_saved('"learned"')
    newest = [each for key, each in before.items() if key.startswith(f"{name} ")][-1]
    lab("classes/remove", classes="sentences", ids=[newest])
    assert not is_saved("My secret")
