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
        self.logic = Lab(**self._options)

    def enter(self, name):
        self.workspace = name
        return self("start/enter", name=name)

    def bring(self, name, content):
        self("data/bring", file=(name, content))
        return self("data/summary")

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


def pixels(pictures):
    shape = [pictures[axis] for axis in ("count", "height", "width", "channels")]
    return np.frombuffer(base64.b64decode(pictures["data"]), np.uint8).reshape(shape)
