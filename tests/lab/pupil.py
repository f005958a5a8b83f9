"""A pupil who works through the lessons in a browser, and gets each step wrong first."""

import re

import numpy as np
from playwright.sync_api import expect

from tests.lab import pupil_of_words
from tests.lab.browsing import download
from tests.lab.filming import capture

RING = [(0.48 + 0.17 * np.cos(a), 0.32 + 0.17 * np.sin(a)) for a in np.linspace(0, -2 * np.pi, 13)]
NINE = [*RING, (0.62, 0.88)]
SMALL_NINE = [(0.56 + (x - 0.48) / 2, 0.2 + (y - 0.32) / 2) for x, y in RING] + [(0.62, 0.9)]
SEVEN = [(0.25, 0.2), (0.75, 0.2), (0.45, 0.85)]
THREE = [(0.3, 0.2), (0.55, 0.14), (0.68, 0.3), (0.45, 0.48), (0.7, 0.66), (0.55, 0.85), (0.3, 0.8)]
ONE = [(0.55, 0.15), (0.48, 0.85)]


class Pupil:
    def __init__(self, page):
        self.page, self.has_failed = page, False

    def press(self, name, times=1):
        for _ in range(times):
            self.page.get_by_role("button", name=name, exact=True).click()

    def check(self):
        """Whether it passes."""
        feedback = self.page.locator(".feedback")
        expect(self.page.locator(".asking .busy")).to_have_count(0)
        feedback.evaluate("element => element.replaceChildren()")
        self.press("Check")
        expect(feedback).not_to_be_empty()
        assert "{" not in feedback.inner_text()
        return "passed" in feedback.get_attribute("class")

    def fails(self, hint=""):
        assert not self.check()
        assert hint in self.page.locator(".feedback").inner_text()
        expect(self.page.locator(".asking a")).to_be_hidden()
        self.has_failed = True

    def passes(self, retry=None):
        """`retry` is for steps that rest on chance or on the boards' time."""
        assert self.has_failed
        for _ in range(100):
            if self.check():
                return self.go_on()
            assert retry, self.page.locator(".feedback").inner_text()
            retry()
        raise AssertionError(self.page.locator(".feedback").inner_text())

    def go_on(self):
        before = self.page.locator(".step").element_handle()
        self.page.keyboard.press("Enter")  # the focus has moved to the way on
        before.wait_for_element_state("hidden")
        expect(self.page.locator("main")).to_have_attribute("aria-busy", "false")
        self.has_failed = False

    def switch(self, *names):
        for name in names:
            self.page.get_by_role("switch", name=name, exact=True).click()

    def slide(self, *values):
        for slider, value in zip(self.page.get_by_role("slider").all(), values, strict=True):
            slider.fill(str(value))

    def choose(self, text):
        self.page.get_by_role("radio", name=text).check()

    def type(self, text):
        self.page.get_by_role("textbox").fill(text)

    def train(self):
        self.press("Train")
        expect(self.page.get_by_role("button", name="Train again")).to_be_visible()

    def draw(self, points, clear=True):
        if clear:
            self.press("Clear the pad")
        self.page.locator(".pad").scroll_into_view_if_needed()
        box, mouse = self.page.locator(".pad").bounding_box(), self.page.mouse
        for place, (x, y) in enumerate(points):
            mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
            if not place:
                mouse.down()
        mouse.up()

    def switch_board(self, number, shown):
        self.press(f"A on input-{number}")
        expect(self.page.get_by_label(f"input-{number} shows {shown}")).to_be_visible()


def one_neuron(pupil):
    pupil.switch("A")
    pupil.fails("The total is 2")
    pupil.switch("B")
    pupil.passes()
    pupil.fails("2 of the 4")
    pupil.slide(0, -1)
    pupil.fails("raising the weight of B")
    pupil.slide(2, 1)
    pupil.fails("lowering the weight of A")
    pupil.slide(2, -1)
    pupil.page.get_by_role("slider").first.focus()
    for key in [*["ArrowLeft"] * 4, "Tab", *["ArrowRight"] * 3]:
        pupil.page.keyboard.press(key)
    pupil.passes()
    for too_low, too_high, right in [
        ((1, 1, -2), (1, 1, -0.5), (1, 1, -1)),  # a total of 0 does not fire
        ((1, 1, -1), (1, 1, 0.5), (3, 0.5, 0)),
        ((-1, -1, 0), (-1, -1, 1.5), (-1, -1, 0.5)),
    ]:
        pupil.slide(*too_low)
        pupil.fails("raising the bias")
        pupil.slide(*too_high)
        pupil.fails("lowering the bias")
        pupil.slide(*right)
        pupil.passes()


def xor(pupil):
    pupil.slide(3, -1, -0.5)
    pupil.fails("With A at 1 and B at 1, it should rest")
    pupil.slide(0.5, -1, -0.5)
    pupil.fails("With A at 1 and B at 0, it should fire")
    pupil.slide(1, -1, -0.5)
    pupil.passes()
    pupil.choose("No straight line")
    pupil.fails("can do better")
    pupil.slide(1, 1, -0.5)
    pupil.choose("far enough")
    pupil.fails("Doubling")
    pupil.choose("No straight line")
    pupil.passes()
    pupil.slide(1, 1, -0.5, 1, 1, -0.5)
    pupil.fails("For AND")
    pupil.slide(1, 1, -0.5, 1, 1, -1)
    pupil.passes()
    pupil.fails()
    pupil.slide(0.5, -3, 0)  # with a total of exactly 0, which the boards must get right too
    pupil.passes()

    expect(pupil.page.get_by_text("the network that you finished")).to_be_visible()
    expect(pupil.page.get_by_label("output-0 shows 0")).to_be_visible()
    pupil.fails("1 of the 4")
    for number, shown, output in [(0, 1, 1), (1, 1, 0), (0, 0, 1)]:
        pupil.switch_board(number, shown)
        expect(pupil.page.get_by_label(f"output-0 shows {output}")).to_be_visible()
    pupil.passes()
    pupil.choose("asks for")
    pupil.fails("Switch off")
    pupil.page.get_by_role("button", name=re.compile("Unplug hidden")).first.click()
    expect(pupil.page.locator(".board.waiting")).to_be_visible()
    pupil.passes()


def learning(pupil):
    pupil.slide(2.7)
    pupil.fails("1.29")
    pupil.slide(2.8)
    pupil.passes()
    pupil.press("Take a step", 6)
    pupil.fails()
    pupil.press("Take a step")
    pupil.passes()
    pupil.press("Take a step", 10)
    pupil.fails("Choose an answer")
    pupil.choose("very slowly")
    pupil.passes()
    pupil.press("Take a step", 4)
    pupil.choose("just faster")
    pupil.fails("The cost began")
    pupil.choose("jumps over")
    pupil.passes()
    pupil.choose("0.3")
    pupil.press("Take a step", 3)
    pupil.fails("smaller")
    pupil.choose("0.01")
    pupil.press("Take a step", 4)
    pupil.fails("larger")
    pupil.choose("0.1")
    pupil.fails("Take a step")
    pupil.press("Take a step", 4)  # more steps than it needs are no fault of the rate
    pupil.passes()
    pupil.fails("Press Train")
    pupil.train()
    pupil.passes()


def counting(pupil):
    pupil.switch("Box 1", "Box 3")
    pupil.fails("ticked 2")
    pupil.switch("Box 4")
    pupil.passes()
    pupil.train()
    pupil.switch("Box 1", "Box 3", "Box 4")
    pupil.fails("shows 3")
    pupil.switch("Box 5")
    pupil.passes()
    pupil.fails("Type a number")
    pupil.type("32")
    pupil.fails()
    pupil.type("0")
    pupil.passes()
    pupil.switch("Box 2")
    pupil.type("64")
    pupil.fails("six boxes")
    pupil.type("1,024")
    pupil.passes()


def digits(pupil):
    pupil.fails("Draw on the black square")
    pupil.draw(THREE)
    pupil.passes()
    pupil.fails("reads that as 3")
    pupil.draw(SEVEN)
    pupil.passes()
    pupil.draw(ONE)
    pupil.fails("closed ring")
    pupil.draw([(x, 1 - y) for x, y in NINE])
    pupil.fails("bottom half")
    pupil.draw(SMALL_NINE)
    pupil.fails("ring is small")
    pupil.press("Use someone else\N{RIGHT SINGLE QUOTATION MARK}s 9")
    assert pupil.check()
    pupil.draw(NINE)
    sentence = pupil.page.locator(".sentence")
    expect(sentence).to_contain_text(re.compile("an upper loop.* a long line.* point to 9"))
    pupil.passes()
    pupil.fails("rub some of it out")
    pupil.draw(SEVEN)
    pupil.choose("Eraser")
    pupil.draw(SEVEN[:2], clear=False)
    pupil.fails("reads as 7")
    pupil.draw(NINE)  # clearing the pad gives the pen back
    pupil.choose("Eraser")
    pupil.draw(RING[2:11], clear=False)
    expect(sentence).not_to_contain_text("upper loop")
    pupil.passes()
    pupil.press("Use someone else\N{RIGHT SINGLE QUOTATION MARK}s 2")
    pupil.choose("neat strokes")
    pupil.fails("Look again")
    pupil.choose("Scattered")
    pupil.passes()


def being_fooled(pupil):
    def another():
        pupil.press("Another digit")

    pupil.fails()
    pupil.train()
    pupil.passes()
    pupil.choose("more rounds")
    pupil.fails()
    pupil.choose("by heart")
    pupil.passes(another)
    pupil.choose("200 digits")
    pupil.train()
    pupil.fails("more examples")
    pupil.choose("2,000 digits")
    pupil.train()
    pupil.passes()
    pupil.train()
    pupil.choose("leans right")
    pupil.fails("Which is which")
    pupil.choose("leans left")
    pupil.passes()
    pupil.fails("will not help")
    pupil.choose("All kinds")
    pupil.train()
    pupil.passes()
    pupil.train()
    pupil.fails()
    pupil.switch("Add the mark")
    pupil.passes(another)


def gestures(pupil):
    pupil.choose("Three lists")
    pupil.fails("no recording yet")
    pupil.press("Try the sample")
    expect(pupil.page.locator(".example").first).to_be_visible()
    pupil.passes()
    pupil.choose("One person")
    pupil.fails("leaned right")
    pupil.choose("Several people")
    pupil.passes()
    pupil.fails("Learn from these")
    pupil.press("Learn from these")
    expect(pupil.page.locator(".activity .stat strong")).to_contain_text("%")
    pupil.passes()
    pupil.choose("far from those")
    pupil.fails("0 so far")
    pupil.passes(lambda: pupil.press("Example", 3))
    pupil.choose("weights and biases")
    pupil.fails("Get the .hex")
    assert download(pupil.page, "Get the .hex")[0] == "gestures.hex"
    pupil.passes()


def camera(pupil):
    def show(thing, place):
        pupil.choose(thing)
        pupil.choose(place)

    def teach(*bursts):
        for row, thing, place in bursts:
            show(thing, place)
            capture(pupil.page, row, 6)
        pupil.press("Learn from these")
        expect(pupil.page.get_by_text("The photos have changed")).to_be_hidden()
        expect(pupil.page.get_by_text(re.compile("It named|no honest score"))).to_be_visible()

    def watch(*scenes):
        for thing, place, name in scenes:
            show(thing, place)
            expect(pupil.page.get_by_role("status", name="Answer")).to_contain_text(name)
            pupil.page.wait_for_timeout(300)

    pupil.choose("near copies")
    pupil.fails("five photos")
    teach((0, "apple", "grass"), (1, "banana", "tablecloth"))
    pupil.passes()
    pupil.choose("The background")
    pupil.fails("change only the place")
    pupil.passes(lambda: watch(("apple", "grass", "class 1"), ("apple", "tablecloth", "class 2")))
    pupil.fails("another burst")
    teach((0, "apple", "tablecloth"), (1, "banana", "grass"))
    pupil.fails("all four")
    names = {"apple": "class 1", "banana": "class 2"}
    pupil.passes(lambda: watch(*((t, p, names[t]) for p in ("grass", "tablecloth") for t in names)))
    pupil.choose("A friend")
    pupil.fails("only 2")
    teach((0, "apple", "grass"), (1, "banana", "grass"))
    pupil.passes()


LESSONS = {
    "1-neuron": one_neuron,
    "2-xor": xor,
    "3-learning": learning,
    "4-counting": counting,
    "5-digits": digits,
    "6-fooled": being_fooled,
    "7-gestures": gestures,
    "8-letters": pupil_of_words.letters,
    "9-attention": pupil_of_words.attention,
    "10-camera": camera,
}
