"""A seeded random walk through the pages. LONG_WALK=1 makes it 500 actions."""

import random
import time

from playwright.sync_api import expect

from tests.lab.browsing import PATIENCE_MS, asking_from
from tests.lab.samples import as_upload
from tests.lab.test_pages import drag, press
from tests.lab.walking import IS_LONG, SEED, STORED, new_project
from tests.recordings import createai_json, made_up

# What each page shows of the work. An example is known by its picture.
CLASSES = """[...document.querySelectorAll(".class")].map((each) => [
  each.querySelector("input").value,
  [...each.querySelectorAll(".example > div")].map(
    (picture) => picture.querySelector("canvas")?.toDataURL() ?? picture.innerHTML),
])"""
LOOKS = {
    "data": CLASSES,
    "gestures": CLASSES,
    "sentences": CLASSES,
    "photo": "[...document.querySelectorAll('td input')].map((cell) => cell.value)",
    "piet": "[document.querySelector('textarea').value]",
    "playground/own": """import("./shell/main.js")
      .then(({ call }) => call("training/state", { workspace: "playground/own" }))
      .then(({ details }) => details.points)""",
}
IS_AT_REST = "!document.querySelector('.busy, main[aria-busy=true]')"


class Walker:
    def __init__(self, visit, seed):
        self.visit, self.random, self.places = visit, random.Random(seed), new_project()
        self.name, self.page = "data", visit("data")
        self.page.get_by_label("Open a project").set_input_files(as_upload("a.glassnet", STORED))
        expect(self.page.get_by_text("Opened a.glassnet.")).to_be_visible()
        asking_from(self.page)("data/show")
        self.page.evaluate("location.hash = 'data'")
        self.reload()

    @property
    def place(self):
        return self.places[self.name]

    def look(self, is_right):
        """What the page shows, once it is at rest and shows what it should."""
        end = time.monotonic() + PATIENCE_MS / 1000
        while True:
            asking_from(self.page)("project/flush")  # which waits for the messages before it
            if self.page.evaluate(IS_AT_REST) and is_right(
                seen := self.page.evaluate(LOOKS[self.name])
            ):
                return seen
            assert time.monotonic() < end, self.page.evaluate(LOOKS[self.name])

    def check(self):
        place = self.place
        place.content = self.look(lambda seen: place.content in (None, seen))
        for name, steps in [("Undo", place.undos), ("Redo", place.redos)]:
            button = self.page.get_by_role("button", name=name, exact=True)
            if steps or self.name != "data":  # which also has the step that closed its model
                expect(button).to_be_enabled(enabled=bool(steps))
        expect(self.page.locator(".error-banner, .project-problem")).to_have_text(["", ""])

    def becomes(self, wanted, burst=""):
        self.place.change(self.look(lambda seen: seen == wanted), burst)

    def click(self, button):
        (button.dblclick if self.random.random() < 0.6 else button.click)()
        self.page.mouse.move(0, 0)

    def edit_classes(self):
        before = self.place.content
        wanted = [[name, [*examples]] for name, examples in before]
        kind = self.random.choice("aaarrRn" if len(before) > 2 else "aarcc") if before else "c"
        at = self.random.randrange(len(before) or 1)
        row = self.page.locator(".class").nth(at)
        if kind == "c":
            self.page.get_by_role("button", name="Another ").click()
            seen = self.look(lambda seen: len(seen) > len(before))
            return self.becomes([*before, [seen[-1][0], []]])
        if kind == "a" or (kind == "r" and not before[at][1]):
            self.add_example(row, before[at][0])
            seen = self.look(lambda seen: seen != before)
            wanted[at][1].append(seen[at][1][-1])
        elif kind == "r":
            number = self.random.randrange(len(before[at][1]))
            self.click(row.locator(".example > button").nth(number))
            del wanted[at][1][number]
        elif kind == "R":
            self.click(row.locator(".toolbar > button"))
            del wanted[at]
        else:
            wanted[at][0] = f"name {self.random.getrandbits(30)}"
            row.get_by_label("Name of").fill(wanted[at][0])
            row.get_by_label("Name of").press("Enter")
        self.becomes(wanted)

    def add_example(self, row, name):
        if self.name == "data":
            stroke = [[self.random.uniform(0.1, 0.9) for _ in "xy"] for _ in range(3)]
            drag(self.page, ".pad", stroke)
            row.get_by_role("button", name="Add the drawing").click()
        elif self.name == "sentences":
            row.get_by_label("A new sentence").fill(f"number {self.random.getrandbits(30)}")
            self.click(row.get_by_role("button", name="Add", exact=True))
        else:
            readings = made_up(seed=self.random.getrandbits(30))["shake"][:1]
            file = as_upload("one.json", createai_json({name: readings}).encode())
            self.page.get_by_label("Open a file").set_input_files(file)

    def edit(self):
        before = self.place.content
        if self.name == "photo":
            at, text = self.random.randrange(len(before)), str(self.random.getrandbits(30))
            self.page.locator("td input").nth(at).fill(text)
            self.becomes([*before[:at], text, *before[at + 1 :]], burst=f"cell {at}")
        elif self.name == "piet":
            source = f"+. {self.random.getrandbits(30)}"
            self.page.get_by_label("BF program").fill(source)
            self.becomes([source])
        elif self.name == "playground/own":
            drag(self.page, ".plane", [[self.random.uniform(0.1, 0.9) for _ in "xy"]])
            self.becomes([*before, self.look(lambda seen: seen != before)[-1]])
        else:
            self.edit_classes()

    def undo(self, redo=False):
        if not (self.place.redos if redo else self.place.undos):
            return self.edit()
        said = self.page.locator(".undone")
        said.evaluate("(element) => element.replaceChildren()")
        if self.random.random() < 0.5:
            press(self.page, "Redo" if redo else "Undo")
        else:
            self.page.evaluate("document.activeElement.blur()")
            self.page.keyboard.press("Control+Shift+z" if redo else "Control+z")
        expect(said).to_contain_text("Redone: " if redo else "Undone: ")
        self.place.go_back(redo)

    def redo(self):
        self.undo(redo=True)

    def go_elsewhere(self):
        self.name = self.random.choice([name for name in LOOKS if name != self.name])
        self.page.evaluate("(name) => { location.hash = name; }", self.name)
        self.wait_for_the_page()

    def wait_for_the_page(self):
        expect(self.page.locator(f".{self.name.partition('/')[0]}-page")).not_to_be_empty()

    def reload(self):
        self.page.reload()
        self.wait_for_the_page()

    def open_a_second_tab(self):
        first, self.page = self.page, self.visit(self.name)
        expect(first.locator("body")).to_contain_text("open in another window")
        first.close()

    def walk(self, count):
        weights = {"edit": 45, "undo": 22, "redo": 10, "go_elsewhere": 15}
        weights |= {"reload": 4, "open_a_second_tab": 2}
        for action in [*weights, *self.random.choices([*weights], [*weights.values()], k=count)]:
            self.check()
            getattr(self, action)()
        self.check()


def test_nothing_is_lost_and_nothing_lands_elsewhere(visit):
    Walker(visit, SEED).walk(500 if IS_LONG else 25)
