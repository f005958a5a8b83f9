"""A seeded random walk over the lab's logic. LONG_WALK=1 makes it 10,000 actions."""

import random
from collections import Counter

import pytest

from tests.lab.asking import RefusedError
from tests.lab.samples import BIKES, ONE, RING, SEVEN, drawing_of
from tests.lab.walking import IS_LONG, SEED, STORED, new_project
from tests.recordings import createai_json, made_up

LEARNERS = ["gestures", "sentences"]
PLACES = ["data", *LEARNERS, "photo", "piet", "playground/own", "playground/xor", "counter/9"]
DRAWINGS = [drawing_of(stroke) for stroke in (ONE, RING, SEVEN, RING[::2], RING[3:])]
MOVES = made_up()
TABLE = b"".join(BIKES.read_bytes().splitlines(keepends=True)[:41])


class Walker:
    def __init__(self, lab, seed):
        self.lab, self.random = lab, random.Random(seed)
        self.places, self.replaced, self.name = new_project(), [], "piet"
        self.window, self.saved, self.done = 0, (STORED, {}), Counter()

    def ask(self, route, **message):
        """None if it is refused, which must be in the user's words."""
        try:
            return self.lab(route, window=self.window, **message)
        except RefusedError as error:
            assert "went wrong" not in str(error)
        finally:
            assert not self.lab.reply["project"]["problem"]

    def twice_at_times(self, route, **message):
        """As a double click does."""
        for _ in range(self.random.choice([1, 1, 2])):
            self.ask(route, **message)

    @property
    def page(self):
        return self.name.partition("/")[0]

    @property
    def place(self):
        return self.places[self.name]

    # What is on the screen

    def classes(self):
        found = self.ask("classes/report", classes=self.page)["classes"]
        return [(c["id"], c["name"], [e["id"] for e in c["examples"]]) for c in found]

    def network(self, state):
        return state and [state[k] for k in ("status", "diagram", "earlier", "run", "stale")]

    def look(self):
        match self.page:
            case "data":
                found = self.ask("data/summary")
                shown = [found[key] for key in ("name", "table", "earlier", "problem")]
                return [self.classes(), *shown, self.network(found["state"])]
            case "gestures" | "sentences":
                own = self.ask("classes/report", classes=self.page)["workspace"]
                return [
                    self.classes(),
                    self.network(own and self.ask("training/state", workspace=own)),
                ]
            case "photo":
                return [(self.ask("photo/current") or {}).get("rows")]
            case "piet":
                return [self.ask("piet/current")]
        state = self.ask("training/state", workspace=self.name)
        return [state["details"].get("points"), self.network(state)]

    def workspace(self):
        if self.page == "data":
            return (self.ask("data/summary")["state"] or {}).get("workspace")
        if self.page in LEARNERS:
            return self.ask("classes/report", classes=self.page)["workspace"]
        return self.name if "/" in self.name else None

    def check(self):
        content, place = self.look(), self.place
        assert content == (place.content or content)
        place.content, offered = content, self.lab.reply["project"]
        assert (self.page in offered["undo"]) == bool(place.undos)
        assert (self.page in offered["redo"]) == bool(place.redos)

    def changed(self, burst=""):
        """Training is over by the next action, or there would be no telling what to expect."""
        if workspace := self.workspace():
            self.ask("training/set_pace", workspace=workspace, pace="full")
            while self.ask("training/status", workspace=workspace) not in ("finished", "untrained"):
                self.lab.logic.work()
        self.place.change(self.look(), burst)

    # The actions

    def edit_classes(self):
        if self.page == "data" and self.place.content[1]:
            return self.use_my_data()
        before, page = self.classes(), {"classes": self.page}
        ever = [c for content, _ in self.place.undos[-3:] for c in content[0]] + before
        id, _, examples = self.random.choice(ever or [("none", "", [])])  # perhaps gone by now
        wanted, kind = None, self.random.choice("aaaaarrRnccx")
        if kind == "a":
            if self.page == "data":
                self.ask("drawings/add", to=id, drawing=self.random.choice(DRAWINGS), **page)
            elif self.page == "sentences":
                self.ask("sentences/add", to=id, text=f"a {self.random.randrange(9)}", **page)
            else:
                readings = self.random.choice(self.random.choice([*MOVES.values()])).tolist()
                self.ask("gestures/add", to=id, readings=readings, **page)
            new = {e for c in self.classes() for e in c[2]} - {e for c in before for e in c[2]}
            wanted = [(i, n, es + [*new] * (i == id)) for i, n, es in before]
            assert not new or id in [c[0] for c in before]
        elif kind in "rR":
            gone = self.random.choice(examples) if examples and kind == "r" else id
            self.twice_at_times("classes/remove", ids=[gone], **page)
            wanted = [(i, n, [e for e in es if e != gone]) for i, n, es in before if i != gone]
        elif kind == "n":
            self.ask("classes/rename", id=id, name=self.random.choice("abcABé "), **page)
        elif kind == "c":
            self.ask("classes/add_class", **page)
        elif self.page == "gestures":
            self.ask("classes/open_file", file=("a.json", createai_json(MOVES).encode()), **page)
        elif self.page == "sentences":
            self.ask("classes/open_sample", **page)
        assert wanted in (None, self.classes())
        self.changed()

    def use_my_data(self):
        earlier = [name for name, _ in self.place.content[3]] or ["data/none"]
        route, message = self.random.choice(
            [
                ("bring", {"file": ("bikes.csv", TABLE)}),
                ("bring", {"file": ("empty.csv", b"")}),
                ("read_again", {"options": {"target": self.random.choice(["kind", "advert_id"])}}),
                ("read_again", {"options": {"target": "kind", "ignore": ["gears"]}}),
                ("learn_drawings", {}),
                *[("show", {})] * 3,
                ("show", {"name": self.random.choice(earlier)}),
                ("remove", {"name": self.random.choice(earlier)}),
            ]
        )
        self.twice_at_times(f"data/{route}", **message)
        self.changed()

    def use_the_network(self):
        if self.page in LEARNERS and not self.workspace():
            self.ask("classes/learn", classes=self.page)
        elif workspace := self.workspace():
            settings = self.ask("training/state", workspace=workspace)["run"]["settings"]
            route = self.random.choice(["train", "train", "reset", "configure", "bring_back"])
            message = {}
            if route == "configure" or settings["epochs"] > 3:
                sizes = [self.random.choice([n for n in range(2, 6) if [n] != settings["sizes"]])]
                route, message = "configure", {"settings": settings | {"epochs": 2, "sizes": sizes}}
            state = self.ask(f"training/{route}", workspace=workspace, **message)
            assert not state or route == "bring_back" or not state["stale"]
        self.changed()

    def edit(self):
        burst = ""
        if self.page in ("data", *LEARNERS):
            return self.edit_classes()
        if self.page == "playground":
            added = [round(self.random.uniform(-2, 2), 2), 0.5, self.random.randrange(2), 0]
            points = [*self.place.content[0][:8], added]
            self.ask("playground/place", workspace=self.name, points=points)
        elif self.page == "piet":
            piet, replaces = self.place.content[0], self.random.random() < 0.4
            source = piet["source"][: 5 if replaces else None] + self.random.choice("+-.[]")
            message = {"source": source, "marked": piet["marked"], "replaces": replaces}
            self.ask("piet/compile_source", **message)
            burst = "" if replaces or piet["uploaded"] else "typing"
        elif self.page == "photo":
            row, column = self.random.randrange(2), self.random.randrange(2)
            self.ask("photo/correct", row=row, column=column, text=f"{self.random.random():.6f}")
            burst = f"{row} {column}"
        self.changed(burst)

    def undo(self, redo=False):
        is_offered = bool(self.place.redos if redo else self.place.undos)
        assert bool(self.ask("project/undo", page=self.page, redo=redo)) == is_offered
        if is_offered:
            self.place.go_back(redo)

    def redo(self):
        self.undo(redo=True)

    def go_elsewhere(self):
        self.name = self.random.choice(PLACES)
        self.enter()

    def enter(self):
        if "/" in self.name:
            self.ask("start/enter", name=self.name)
            points, network = self.place.content or (None, [None])
            if network[0] == "untrained":  # it takes the settings of the problem before
                self.place.content = [points, self.look()[1]]

    def reload(self):
        self.ask("project/flush")
        self.lab.reopen()

    def open_another_window(self):
        self.window += 1
        self.ask("start/arrive")
        with pytest.raises(RefusedError, match="another window"):
            self.lab("project/start_afresh", window=self.window - 1)

    def handle_the_project(self):
        kind, before = self.random.choice(["save", "open", "back", "afresh"]), self.places
        has_work = self.lab.reply["project"]["hasWork"]
        assert has_work or not any(each.undos for each in before.values())
        if kind == "save":
            saved = (self.ask("project/save_file"), new_project(before))
            self.saved = self.random.choice([saved, (STORED, {})])
            return
        if kind == "afresh":
            self.ask("project/start_afresh")
            self.places, self.replaced = new_project(), []
        elif kind == "open" or not self.replaced:
            self.ask("project/open_file", file=("a.glassnet", self.saved[0]))
            self.places = new_project(self.saved[1])
            self.replaced = [*self.replaced, *[before] * has_work][-5:]
        else:
            number = self.random.randrange(len(self.replaced))
            self.ask("project/bring_back", number=number)
            self.places = new_project(self.replaced.pop(number))
            self.replaced.append(before)
        self.enter()

    def walk(self, count):
        weights = {"edit": 40, "use_the_network": 8, "undo": 22, "redo": 9, "go_elsewhere": 10}
        weights |= {"use_my_data": 15, "reload": 3, "open_another_window": 2}
        weights |= {"handle_the_project": 1}
        while self.done.total() < count:
            [action] = self.random.choices([*weights], [*weights.values()])
            if action != "use_my_data" or self.page == "data":
                self.check()
                getattr(self, action)()
                self.done[action] += 1
        return self.done


def test_nothing_is_lost_and_nothing_lands_elsewhere(lab):
    assert len(Walker(lab, SEED).walk(10_000 if IS_LONG else 600)) == 9
