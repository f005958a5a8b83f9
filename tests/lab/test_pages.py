"""The Digits, Counter, Playground and My data pages, driven in Chromium."""

import base64
import io
import re

import onnxruntime
import pandas as pd
import pytest
from playwright.sync_api import expect

import glassnet
from tests.lab.browsing import assert_accessible, download, serving
from tests.lab.samples import BIKES, NEW_BIKES, ONE, RING, SEVEN, as_upload, photo_of, shapes_zip

TABLET = {"width": 1024, "height": 768}
PHONE = {"width": 390, "height": 800}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def answer(page):
    return page.get_by_role("status", name="Answer").locator("strong")


def drag(page, area, stroke):
    page.locator(area).scroll_into_view_if_needed()
    box = page.locator(area).bounding_box()
    for number, (x, y) in enumerate(stroke):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        if number == 0:
            page.mouse.down()
    page.mouse.up()


def touch(page, area, stroke):
    box, screen = page.locator(area).bounding_box(), page.context.new_cdp_session(page)
    for number, (x, y) in enumerate(stroke):
        finger = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        kind = "touchMove" if number else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drop(page, area, name, content):
    files = page.evaluate_handle(
        """([name, encoded]) => {
          const files = new DataTransfer();
          files.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt())], name));
          return files;
        }""",
        [name, base64.b64encode(content).decode()],
    )
    page.dispatch_event(area, "drop", {"dataTransfer": files})


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


def train(page):
    choose(page, "Full speed")
    press(page, "Train")
    see(page, "Finished at")


def save(page, kind):
    page.get_by_label("Download").click()
    return download(page, kind)


def accessible(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)  # what is stale is faded
    assert_accessible(page)


def test_draw_a_digit_and_look_inside(visit):
    page = visit("digits")
    expect(answer(page)).to_have_text("7")
    page.emulate_media(reduced_motion="no-preference")  # so that the glow and sparks run too
    drag(page, ".pad", RING)
    expect(answer(page)).to_have_text("0")
    expect(page.locator(".output.chosen b")).to_have_text("0")
    expect(page.get_by_role("img", name="pixels that argue for and against 0")).to_be_visible()
    page.emulate_media(reduced_motion="reduce")

    press(page, "Output “0”")
    see(page, "softmax(")
    press(page, "Switch off")
    see(page, re.compile(r"goes from 0 to \d\. The accuracy goes from 9\d\.\d\d% to 8\d\.\d\d%"))
    expect(answer(page)).not_to_have_text("0")
    accessible(page)
    press(page, "All on")
    expect(answer(page)).to_have_text("0")

    choose(page, "Eraser")
    drag(page, ".pad", RING)
    see(page, "The pad is blank")
    drop(page, ".pad", "seven.jpg", photo_of(SEVEN))
    expect(answer(page)).to_have_text("7")
    drop(page, ".pad", "notes.txt", b"no picture")
    see(page, "notes.txt is not a picture")

    choose(page, "Conv")
    press(page, "Layer 2, filter 3")
    expect(page.get_by_role("img", name="Feature map")).to_be_visible()
    see(page, re.compile(r"at row \d+, column \d+"))


def test_mistakes_and_a_step_of_backpropagation(visit):
    page = visit("digits")
    choose(page, "Mistakes")
    choose(page, "Conv")
    see(page, "16 filters")
    choose(page, "Dense")
    see(page, "13,002 parameters")
    press(page, "Switch between light and dark")  # which must leave this panel open
    page.get_by_role("button", name="of “4” answered as “9”").click()
    see(page, "“4” answered as “9”")
    accessible(page)
    page.locator(".gallery button").first.click()
    see(page, "The label is 4")
    expect(answer(page)).to_have_text("9")

    choose(page, "Backprop")
    see(page, "1. Forward")
    titles = ["The cost", "Back through the output", "Back through layer 2", "Back through layer 1"]
    for number, title in enumerate([*titles, "The weights change", "Forward again"], 2):
        press(page, "Next step")
        see(page, f"{number}. {title}")
    before, after = re.findall(r"\d+\.\d+", page.locator(".equation").inner_text())
    assert float(after) < float(before)

    page.set_viewport_size(TABLET)
    for part in (page.get_by_role("button", name="Next step"), page.locator(".network")):
        expect(part).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Right answer").select_option("3")
    press(page, "Example")
    expect(page.get_by_label("Right answer")).to_have_value("")


@pytest.mark.both_hosts
def test_the_keyboard_and_a_finger_are_enough(visit):
    page = visit("digits")
    page.get_by_role("application").focus()
    for key in ["ArrowUp"] * 6 + ["Shift+ArrowDown"] * 12:
        page.keyboard.press(key)
    expect(answer(page)).to_have_text("1")
    page.get_by_label("Download").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("heading", name="Layer 2, neuron")).to_be_visible()

    page.set_viewport_size(PHONE)
    press(page, "Clear the pad")
    touch(page, ".pad", SEVEN)
    expect(answer(page)).to_have_text("7")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(page, "Output “7”")
    expect(page.get_by_role("heading", name="Output “7”")).to_be_in_viewport()


def test_train_pause_reload_scrub_and_compare(visit, host):
    page = visit("digits")
    press(page, "Remove a layer")
    type_in(page, "Neurons in hidden layer 1", "300")
    see(page, "a layer has 1 to 256 neurons")
    type_in(page, "Neurons in hidden layer 1", "12")
    page.get_by_label("Activation").select_option("relu")
    type_in(page, "Epochs", "1")
    see(page, "12 relu")
    see(page, re.compile(r"Run before: 9\d\.\d\d% with 16-16 sigmoid"))
    choose(page, "Slow")
    press(page, "Train")
    see(page, "Training: epoch")
    if host == "installed":  # on the site, training ends with its tab
        page.reload()
    press(page, "Pause")
    see(page, "Paused at epoch 0.")

    other = visit("digits")
    see(other, "Paused at epoch 0.")
    other.close()
    page.get_by_role("link", name="Use it here").click()

    choose(page, "Full speed")
    press(page, "Resume")
    see(page, "Finished at epoch 1 of 1")
    expect(page.locator(".score")).to_have_text(re.compile(r"^9\d\."))
    page.get_by_role("slider").fill("0")
    see(page, "Looking back at epoch 0 of 1")
    expect(page.locator(".score")).to_have_text(re.compile(r"^1?\d\."))
    page.get_by_label("Download").click()
    see(page, "as training left them, not those you are looking back at")
    press(page, "Bring it back")
    see(page, "with 12 relu")


@pytest.mark.both_hosts
def test_the_counter_and_the_register(visit):
    page = visit("counter")

    def shows(digit):
        expect(page.get_by_role("img", name=f"The display shows {digit}")).to_be_visible()

    see(page, re.compile(r"\d+ of 512 patterns pass"))
    train(page)
    see(page, "All 512 patterns pass")
    for count, box in enumerate([2, 9, 5], 1):
        page.get_by_label(f"box {box}", exact=True).check()
        shows(count)
    glows = page.locator(".lamp").evaluate_all("(all) => all.map((l) => l.getAttribute('opacity'))")
    assert [round(float(glow)) for glow in glows] == [1, 1, 1, 1, 0, 0, 1]
    assert not {"0", "1"} >= set(glows)  # they are the raw outputs
    accessible(page)

    choose(page, "Hex")
    see(page, "of 32,768 patterns pass")
    expect(page.get_by_role("checkbox")).to_have_count(15)
    choose(page, "Register")
    see(page, "of 40 patterns pass")
    train(page)
    for button, digit in [("Down", 9), ("Up", 0), ("Up", 1)]:
        press(page, button)
        shows(digit)
    choose(page, "Nine")  # the site saves an action at once, but a tried input a moment later
    see(page, "All 512 patterns pass")
    page.reload()
    choose(page, "Register")
    shows(1)


@pytest.mark.both_hosts
def test_the_playground(visit):
    page = visit("playground")
    train(page)
    drag(page, ".plane", [(0.25, 0.25)])
    see(page, re.compile(r"^(9\d|100)% blue"))
    drag(page, ".plane", [(0.75, 0.25)])
    see(page, re.compile(r"^\d% blue"))
    accessible(page)

    choose(page, "Your own")
    see(page, "Untrained")
    drag(page, ".plane", [(0.7, 0.2), (0.7, 0.5), (0.7, 0.8)])
    choose(page, "Red")
    touch(page, ".plane", [(0.3, 0.2), (0.3, 0.8)])
    expect(page.locator(".gallery button")).to_have_count(5)
    train(page)
    red, _, blue, _ = page.locator(".plane canvas").evaluate(
        "(c) => [...c.getContext('2d').getImageData(0.9 * c.width, c.height / 2, 1, 1).data]"
    )
    assert blue > red


def test_a_link_restores_the_playground_for_another_pupil(visit, browser):
    page = visit("playground")
    choose(page, "Three")
    link = page.get_by_role("textbox", name="Link", include_hidden=True)
    expect(link).to_have_value(re.compile("/three"))  # its own controls have arrived
    page.get_by_label("Noise").select_option("30%")
    press(page, "xy")
    type_in(page, "Epochs", "77")
    press(page, "Copy a link to all this")
    expect(link).to_be_visible()
    expect(link).to_have_value(re.compile("noise=0.3.*xy.*epochs=77"))
    with browser.new_context() as context:
        other = context.new_page()
        other.goto(link.input_value())
        expect(other.get_by_role("radio", name="Three")).to_be_checked()
        expect(other.get_by_label("Epochs")).to_have_value("77")
        expect(other.get_by_role("textbox", name="Link", include_hidden=True)).to_have_value(
            link.input_value()
        )
        other.goto(link.input_value().replace("noise=0.3", "noise=30"))
        expect(other.get_by_role("alert")).to_contain_text("That link is damaged")


@pytest.mark.installed_only
def test_a_teacher_chooses_the_pages(visit, tmp_path, cli):
    with serving(tmp_path, pages="Counter, My data") as address:
        page = visit("piet", at=address)
        expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(
            ["Counter", "My data"]
        )
        expect(page).to_have_title(re.compile("Counter"))
        assert page.url.endswith("#counter")  # or Undo would act on Piet
        page.close()
    assert "digits" in cli("lab", "--pages", "digit", status=2).stderr


@pytest.mark.both_hosts
def test_a_workbook_is_read(visit):
    file = io.BytesIO()
    pd.read_csv(BIKES).to_excel(file, index=False)
    page = visit("data")
    drop(page, ".drop-zone", "bikes.xlsx", file.getvalue())
    expect(page.get_by_role("listitem").filter(has_text="weight_kg")).to_contain_text("6.5 to 18.7")


@pytest.mark.both_hosts
def test_a_table_from_upload_to_download(visit, host, tmp_path):
    page = visit("data")
    markup = "<img src=x onerror=alert(1)>"
    table = BIKES.read_text(encoding="utf-8").replace("road", markup).replace("gears", "<b>g</b>")
    drop(page, ".drop-zone", "bikes.csv", table.encode())
    expect(page.get_by_role("listitem").filter(has_text="advert_id")).to_contain_text("identifier")
    page.get_by_role("checkbox", name="<b>g</b>").uncheck()
    see(page, "as you asked")
    type_in(page, "Epochs", "20")
    choose(page, "Full speed")
    press(page, "Start training")
    see(page, re.compile(r"Test accuracy 9\d.+cross-validated"))
    if host == "installed":  # the site has no folder to save in
        see(page, "The model is saved as")
    expect(answer(page)).to_have_text(markup)
    expect(page.locator("main img")).to_have_count(0)
    type_in(page, "tyre_mm", "58")
    type_in(page, "weight_kg", "14")
    expect(answer(page)).to_have_text("mountain")
    accessible(page)

    with page.expect_download() as started:
        drop(page, "label:has-text('Answer a table')", "new.csv", NEW_BIKES.read_bytes())
    assert "mountain" in started.value.path().read_text(encoding="utf-8").splitlines()[3]
    see(page, "titanium")
    inputs = onnxruntime.InferenceSession(save(page, "ONNX")[1]).get_inputs()
    assert inputs[0].name == "frame"
    assert b"bikes_predict" in save(page, "C header")[1]
    assert b"def predict(" in save(page, "Python")[1]
    name, content = save(page, "Scratch")
    assert (name, content[:2]) == ("bikes.sb3", b"PK")
    see(page, "The green flag starts an example")
    name, content = save(page, "Model file")
    (tmp_path / name).write_bytes(content)
    assert markup in glassnet.load(tmp_path / name).decoder.names

    press(page, "Close")
    page.get_by_label("Choose a file").set_input_files(tmp_path / name)
    page.get_by_role("textbox", name="frame").fill("carbon")  # the file has only its hash
    type_in(page, "tyre_mm", "24")
    type_in(page, "weight_kg", "7.5")
    expect(answer(page)).to_have_text(markup)


def test_drawn_classes_and_a_zip_of_pictures(visit):
    page = visit("data")
    page.set_viewport_size(PHONE)
    type_in(page, "Name of class 2", "stick")
    for number, stroke in [(1, RING[::2]), (2, ONE)] * 2:
        drag(page, ".pad", stroke)
        page.get_by_role("group", name=f"Class {number}").get_by_text("Add the drawing").click()
        expect(page.get_by_text("Draw here")).to_be_visible()
    accessible(page)
    press(page, "Learn from these")
    type_in(page, "Epochs", "30")
    train(page)
    drag(page, ".pad", ONE)
    expect(answer(page)).to_have_text("stick")

    page.get_by_label("Open another").set_input_files(as_upload("shapes.zip", shapes_zip()))
    see(page, "12 pictures, at 16 by 16")
    train(page)
    page.get_by_label("Photo").set_input_files(as_upload("stick.jpg", photo_of(ONE, side=16)))
    expect(answer(page)).to_have_text("sticks")


@pytest.mark.both_hosts
def test_work_is_undone_kept_carried_and_cleared(visit):
    page = visit("data")
    drawings = page.locator(".example button")
    for count, stroke in enumerate([ONE, SEVEN, RING[::2]], 1):
        touch(page, ".pad", stroke)
        page.get_by_text("Add the drawing").first.click()
        expect(drawings).to_have_count(count)
    drawings.first.dblclick()
    expect(drawings).to_have_count(2)
    press(page, "Undo")
    expect(drawings).to_have_count(3)
    page.get_by_label("Project", exact=True).click()
    name, content = download(page, "Save the project")
    page.close()

    page = visit("")
    drawings = page.locator(".example button")
    expect(drawings).to_have_count(3)
    for reply, count in [("Cancel", 3), ("Remove everything", 0)]:
        page.get_by_label("Project", exact=True).click()
        press(page, "Start afresh")
        press(page, reply)
        expect(drawings).to_have_count(count)
    page.get_by_label("Open a project").set_input_files(as_upload(name, content))
    expect(drawings).to_have_count(3)


def test_long_names_stay_apart(visit):
    page = visit("data")
    page.set_viewport_size(TABLET)
    header = [f"how much the pupil liked the lesson on {day} morning" for day in ("Mon", "Tue")]
    classes = [f"a very long name for the class of {kind}" for kind in ("cats", "dogs")]
    rows = [f"{n % 7},{n % 5},{classes[n % 2]}" for n in range(35)]
    drop(page, ".drop-zone", "long.csv", "\n".join([",".join([*header, "y"]), *rows]).encode())
    expect(page.locator(".labels .input")).to_contain_text(["Mon", "Tue"])
    expect(page.locator(".labels .output b")).to_contain_text(["cat", "dog"])
    expect(page.locator(".credits [title]").filter(has_text="Tue")).to_be_visible()
    is_whole = "(all) => all.every((label) => label.scrollWidth <= label.clientWidth)"
    assert page.locator(".labels :is(.input, .output b)").evaluate_all(is_whole)


@pytest.mark.installed_only
def test_a_stroke_overtakes_a_closer_look_that_is_slow(visit):
    page, held = visit("digits"), []
    page.route("**/looking/mistakes", lambda route: held.append(route))
    with page.expect_request("**/looking/mistakes"):
        choose(page, "Mistakes")
    drag(page, ".pad", RING)
    expect(answer(page)).to_have_text("0")
    held[0].continue_()
