"""Acting as a page does, without a browser or a host."""

import base64
import json

import numpy as np
import pytest

from glassnet.lab.logic import Lab

BUSY = ("starting", "running", "pausing", "testing")


class RefusedError(Exception):
    pass


class Asker:
    """lab("piet/run", given="x") sends a message. A file is given as (name, content)."""

    def __init__(self, **options):
        self.logic, self._options = Lab(**options), options
        self.workspace = None  # the one last entered, which later messages are about

    def __call__(self, route, file=None, **message):
        """The result, or the content of a download."""
        if self.workspace and route.startswith(("training/", "looking/")):
            message.setdefault("workspace", self.workspace)
        name, content = file or (None, b"")
        text = json.dumps(message | {"file": name} if file else message)
        reply, saved = self.logic.handle(route, text, content)
        self.reply = json.loads(reply)
        while "ticket" in self.reply:
            reply, saved = self.logic.handle(route, json.dumps(message | self.reply))
            self.reply = json.loads(reply)
        if "error" in self.reply:
            raise RefusedError(self.reply["error"])
        result = self.reply["result"]
        if route.startswith("data/") and isinstance(result, dict) and result.get("state"):
            self.workspace = result["state"]["workspace"]
        return saved or result

    def refusal(self, route, **message):
        with pytest.raises(RefusedError) as refused:
            self(route, **message)
        return str(refused.value)

    def restart(self):
        """As when a tab is hidden and then closed: the lab is never told to close."""
        self("project/flush")
        self.reopen()

    def reopen(self):
        self.logic = Lab(**self._options)

    def enter(self, name):
        self.workspace = name
        return self("start/enter", name=name)

    def bring(self, name, content):
        self("data/bring", file=(name, content))
        return self("data/summary")

    def ids(self, page):
        """Each class's id by its name, and its examples' ids by "NAME 1", "NAME 2" and so on."""
        found = {}
        for each in self("classes/report", classes=page)["classes"]:
            found[each["name"]] = each["id"]
            found |= {f"{each['name']} {n}": e["id"] for n, e in enumerate(each["examples"], 1)}
        return found

    def draw(self, name, drawing):
        """Add a drawing to the class of that name, which is made if it is not there."""
        if name not in self.ids("data"):
            new = self("classes/add_class", classes="data")["classes"][-1]
            self("classes/rename", classes="data", id=new["id"], name=name)
        self("drawings/add", classes="data", to=self.ids("data")[name], drawing=drawing)

    def configure(self, **changes):
        settings = self("training/state")["run"]["settings"]
        return self("training/configure", settings=settings | changes)

    def work(self, slices=None):
        """Give it that many turns, or all that its training needs."""
        while slices != 0 and self("training/status") in BUSY:
            slices = slices - 1 if self.logic.work() == 0 and slices else slices
        return self("training/state")

    def trained(self):
        self("training/set_pace", pace="full")
        self("training/train")
        return self.work()


def thumbnails(lab, page):
    """A page's examples, by the names of their classes."""
    classes = lab("classes/report", classes=page)["classes"]
    ids = [example["id"] for each in classes for example in each["examples"]]
    found = lab("classes/thumbnails", classes=page, ids=ids)
    return {each["name"]: [found[e["id"]] for e in each["examples"]] for each in classes}


def pixels(pictures):
    shape = [pictures[axis] for axis in ("count", "height", "width", "channels")]
    return np.frombuffer(base64.b64decode(pictures["data"]), np.uint8).reshape(shape)
