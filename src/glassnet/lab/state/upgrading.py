"""From a project of format 1, where drawings and gestures each had a form of their own."""

import json
from typing import Any

import numpy as np

from glassnet.lab.messages import Json


def is_old(name: str, text: str) -> bool:
    return name in ("drawings", "recordings") or (name == "gestures/own" and '"learned": {' in text)


def upgraded(name: str, part: Json) -> Json:
    """The part that takes the place of that one."""
    if name == "drawings":
        pixels, labels = part["pixels"], np.array(part["labels"], object)
        classes = [_class(each, "", pixels[labels == each]) for each in part["classes"]]
        return {"name": "data.classes", "classes": classes}
    if name == "recordings":
        classes = [_class(g["name"], g["icon"], g["recordings"]) for g in part["gestures"]]
        return {"name": "gestures.classes", "classes": classes, "has_sample": part["is_sample"]}
    classes = []
    for each in json.loads(part["learned"]):  # in CreateAI's form
        recordings = [np.transpose([*entry["data"].values()]) for entry in each["recordings"]]
        classes.append(_class(each["name"], each["icon"], recordings))
    return part | {"learned": classes}


def _class(name: str, icon: str, values: Any) -> Json:
    return {"name": name, "icon": icon, "examples": [{"value": value} for value in values]}


def agrees(old: Any, new: Any) -> bool:
    """Whether two descriptions differ only in what the old one left unsaid."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(agrees(value, new.get(key)) for key, value in old.items())
    if isinstance(old, tuple) and isinstance(new, tuple):
        return len(old) == len(new) and all(map(agrees, old, new))
    return old is None or bool(old == new)
