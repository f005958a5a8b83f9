"""Classes and their examples, which are the same on every page. static/views/classes.js calls."""

import itertools
from dataclasses import replace
from typing import Annotated

from pydantic import StringConstraints

from glassnet.data.tables.cells.spelling import tidy
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json
from glassnet.lab.pages import workspace_named
from glassnet.lab.state.classes import Class, Classes
from glassnet.wording import counted, listed, quoted

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


def report(classes: Classes) -> Json:
    return classes.report()


def thumbnails(classes: Classes, ids: set[str]) -> Json:
    return {each.id: classes.thumbnail(each.value) for each in classes.examples if each.id in ids}


def add_class(classes: Classes) -> Json:
    noun = classes.nouns[1]
    names = (f"{noun} {number}" for number in itertools.count(len(classes.classes) + 1))
    added = Class(next(name for name in names if not classes.named(name)))
    return classes.change(f"add a {noun}", [*classes.classes, added])


def rename(classes: Classes, id: str, name: Name) -> Json:
    old, name = classes.get(id), tidy(name)
    if classes.named(name) not in (None, old):
        raise GlassnetError(f"There is already a {classes.nouns[1]} called {quoted(name)}.")
    return classes.update(f"rename {quoted(old.name)}", id, name=name)


def remove(classes: Classes, ids: set[str]) -> Json:
    """Examples, or a class."""
    names = [quoted(each.name) for each in classes.classes if each.id in ids]
    left = [each for each in classes.classes if each.id not in ids]
    left = [replace(c, examples=[e for e in c.examples if e.id not in ids]) for c in left]
    return classes.change(f"remove {listed(names) or counted(len(ids), classes.nouns[0])}", left)


def open_file(classes: Classes, file: InMemoryFile, to: str = "") -> Json:
    return classes.add_file(file, to)


def open_sample(classes: Classes, file: InMemoryFile) -> Json:
    report, classes.has_sample = classes.add_file(classes.sample or file), True
    return report | {"hasSample": True}


def clear(classes: Classes) -> Json:
    project, names = classes.project, (classes.name, f"{classes.page}/own")
    project.undoable(f"remove all the {classes.nouns[0]}s", *names)
    for name in names:
        project.remove(name)
    return classes.of(project).report()


def learn(classes: Classes) -> Json:
    """Start to train a network on the examples as they are now."""
    project, name = classes.project, f"{classes.page}/own"
    project.undoable(f"learn the {classes.nouns[0]}s", name)
    workspace = workspace_named(project, name, learned=classes.classes).up_to_date()
    workspace.train()
    return classes.report(*workspace.known_dataset.notes)
