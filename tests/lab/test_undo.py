"""One rule for Undo, nothing stale, and one window at a time."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from glassnet import Dense, Recipe
from glassnet.lab.state import history
from glassnet.lab.views.diagram import source_name
from glassnet.model import shipped
from tests.lab.asking import Asker, thumbnails
from tests.lab.samples import BIKES, ONE, RING, as_upload, drawing_of, shapes_zip
from tests.lab.test_gestures import MOVES
from tests.lab.test_pages import answer, choose, drag, press, see, type_in

POINTS = [[-1, 0, 0], [1, 0, 1]]


def offered(lab, way="undo"):
    lab("project/flush")
    return lab.reply["project"][way]


def test_each_page_and_problem_has_its_own_steps_which_outlast_a_restart(lab):
    lab("piet/compile_source", source="+.", replaces=True)
    lab.draw("circle", drawing_of(RING))
    lab.enter("playground/own")
    lab("playground/place", workspace="playground/own", points=POINTS)
    lab.enter("playground/xor")
    lab.restart()
    assert offered(lab) == {"piet": "replace the program", "data": "add a drawing"}
    assert "nothing to undo" in lab.refusal("project/undo", page="playground")
    lab("project/undo", page="piet")
    lab.enter("playground/own")
    lab.restart()
    assert offered(lab) == {"playground": "change the points", "data": "add a drawing"}
    lab.draw("circle", drawing_of(ONE))
    lab("project/undo", page="piet", redo=True)
    assert (lab("piet/current")["source"], len(thumbnails(lab, "data")["circle"])) == ("+.", 2)


def test_what_changes_nothing_is_no_step_and_typing_is_one(lab):
    for source in ("+", "++", "++."):
        lab("piet/compile_source", source=source)
    lab("project/undo", page="piet")
    lab.refusal("classes/learn", classes="gestures")
    lab("classes/remove", classes="data", ids=["gone"])
    assert (offered(lab), offered(lab, "redo")) == ({}, {"piet": "type in the program"})


def test_my_data_goes_back_through_all_that_it_showed(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab("data/read_again", options={"target": "kind", "ignore": ["gears"]})
    lab.configure(epochs=2)
    lab.trained()
    lab.bring("shapes.zip", shapes_zip())
    lab("data/show")
    seen = []
    while "data" in offered(lab):
        action, summary = lab("project/undo", page="data")["action"], lab("data/summary")
        seen.append((action, summary["name"], [about[:9] for _, about in summary["earlier"]]))
    assert seen == [
        ("close the model", "shapes.zip", ["bikes.csv"]),
        ("open shapes.zip", "bikes.csv", []),
        ("train the network", "bikes.csv", []),
        ("change the settings", "bikes.csv", []),
        ("read the file another way", "bikes.csv", []),
        ("open bikes.csv", "", []),
    ]


def test_the_oldest_steps_go_first_and_take_their_files_with_them(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 20_000)
    lab.draw("circle", drawing_of(RING))
    for number in range(40):
        lab("piet/compile_source", source=f"{number:2000}", replaces=True)
    lab.restart()
    assert sum(file.stat().st_size for file in (tmp_path / "store").iterdir()) < 30_000
    assert "data" in offered(lab)
    for number in range(38, 33, -1):
        lab("project/undo", page="piet")
        assert lab("piet/current")["source"].strip() == str(number)


def test_every_project_that_was_replaced_can_be_brought_back_with_the_work_since(lab):
    empty = Asker()("project/save_file")
    lab("project/open_file", file=("first.glassnet", empty))
    assert not offered(lab, "replaced")  # there was nothing to lose
    for source, name in [("+.", "a"), ("++.", "b")]:
        lab("piet/compile_source", source=source)
        lab("project/open_file", file=(f"{name}.glassnet", empty))
    lab("piet/compile_source", source="+++.")
    lab.restart()
    assert offered(lab, "replaced") == ["opening a.glassnet", "opening b.glassnet"]
    for source in ("+.", "++.", "+++."):
        lab("project/bring_back", number=0)
        assert lab("piet/current")["source"] == source


def test_a_board_gets_only_a_finished_network_of_the_present_recordings(lab):
    lab("classes/open_file", classes="gestures", file=MOVES)
    lab.workspace = lab("classes/learn", classes="gestures")["workspace"]
    lab("training/set_pace", pace="full")
    lab.work(3)
    lab("training/pause")
    lab.work()
    assert "partly trained" in lab.refusal("gestures/board", workspace=lab.workspace)
    assert lab.trained()["examples"] == 12
    lab("classes/remove", classes="gestures", ids=[lab.ids("gestures")["still"]])
    assert "have changed" in lab.refusal("gestures/board", workspace=lab.workspace)
    state = lab.trained()
    assert (state["examples"], state["stale"]) == (8, False)


def test_the_input_stays_through_a_restart_an_undo_and_a_change_of_network(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(epochs=2)
    values = lab("training/state")["look"]["values"]
    typed = lab("looking/try_values", values=[values[0], "80", *values[2:]])
    lab("project/undo", page="data")
    lab.restart()
    look = lab("training/state")["look"]
    assert (look["values"][1], look["notes"]) == ("80", typed["notes"])

    lab.enter("digits/textbook")
    drawn = lab("looking/try_drawing", drawing=drawing_of(RING))["activity"]["picture"]
    assert lab.enter("digits/parts")["look"]["activity"]["picture"] == drawn


def test_a_colour_pixel_is_named_with_its_colour():
    network = Recipe(layers=[Dense(4)]).untrained((2, 2, 3), shipped("textbook").decoder, 0)
    coloured = SimpleNamespace(network=network)
    names = [source_name(coloured, network.weighted[0], index) for index in (0, 5)]
    assert names == ["red pixel (1, 1)", "blue pixel (1, 2)"]


def test_only_the_newest_window_is_answered(lab):
    lab("piet/compile_source", source="+.", window="old")
    lab("start/arrive", window="new")
    for route in ("piet/current", "project/start_afresh"):
        reply = json.loads(lab.logic.handle(route, '{"window": "old"}')[0])
        assert reply.keys() == {"error", "isElsewhere"}
    assert lab("piet/current", window="new")["source"] == "+."


def test_undo_keeps_the_tool_and_the_drawing_and_leaves_text_fields_alone(visit):
    page = visit("digits")
    type_in(page, "Epochs", "7")
    see(page, "Untrained")
    page.keyboard.press("Control+z")  # in the field
    page.get_by_label("Epochs").fill("7")
    drag(page, ".pad", RING)
    choose(page, "Eraser")
    page.keyboard.press("Control+z")
    see(page, "Undone: change the settings.")
    expect(answer(page)).to_have_text("0")
    expect(page.get_by_role("radio", name="Eraser")).to_be_checked()
    page.evaluate("location.hash = 'counter'")
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()


def test_undo_stays_in_a_lesson_and_a_stale_network_says_so(visit):
    page = visit("learn/7-gestures/3")
    page.get_by_label("Open a file").set_input_files(as_upload(*MOVES))
    press(page, "Learn from these")
    board, notice = page.get_by_role("button", name="Get the .hex"), page.locator(".stale")
    expect(board).to_be_enabled()
    press(page, "Remove recording 1 of shake")
    expect(notice).to_be_visible()
    expect(board).to_be_disabled()
    press(page, "Undo")
    expect(notice).to_be_hidden()
    expect(board).to_be_enabled()
    assert page.url.endswith("#learn/7-gestures/3")


def test_opening_a_project_asks_first_and_the_menu_brings_the_old_one_back(visit):
    page, file = visit("piet"), as_upload("empty.glassnet", Asker()("project/save_file"))
    page.get_by_label("BF program").fill(",.")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    for reply in ("Cancel", "Open it"):
        expect(page.get_by_label("BF program")).to_have_value(",.")
        page.get_by_label("Open a project").set_input_files(file)
        press(page, reply)
    expect(page.get_by_label("BF program")).not_to_have_value(",.")
    page.reload()
    page.get_by_label("Project", exact=True).click()
    press(page, "Bring back the project from before opening empty.glassnet")
    expect(page.get_by_label("BF program")).to_have_value(",.")


@pytest.mark.installed_only  # the site's own test is with its other downloads
def test_a_window_of_another_browser_takes_the_project_too(visit, browser, address):
    page = visit("piet", at=f"{address}?project=shared")
    page.get_by_label("BF program").fill("Kira's marks")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    page.evaluate("() => { document.hasFocus = () => false; }")
    with browser.new_context() as other:
        (second := other.new_page()).goto(f"{address}?project=shared#piet")
        expect(second.get_by_label("BF program")).to_have_value("Kira's marks")
        expect(page.locator("body")).to_contain_text("open in another window")
        assert "Kira" not in page.content()
