"""The figures of `glassnet inspect`, as Matplotlib figures. They need no pyplot."""

import base64
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.explain.findings import examine
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.training.evaluation import scored_examples
from glassnet.wording import listed, quoted

if TYPE_CHECKING:
    from glassnet.explain.figures.style import Figure, Page


class Figures(dict[str, "Figure"]):
    """Figures by name. A notebook shows them all."""

    def __missing__(self, name: str) -> "Figure":
        raise _no_such_figure(name, [*self])

    def __repr__(self) -> str:
        return f"<Figures: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        images = {name: base64.b64encode(f._repr_png_()).decode() for name, f in self.items()}
        return "".join(
            f'<p><img src="data:image/png;base64,{image}" alt="{escape(name)}"></p>'
            for name, image in images.items()
        )


def inspect(model: Model, data: Dataset | Examples | None = None) -> Figures:
    """Every figure that suits the model. With `data`, also those of its answers."""
    from glassnet.explain.figures.style import drawing

    with drawing():
        return Figures((page.name, page.figure) for page in _pages(model, data))


def figure(model: Model, name: str, data: Dataset | Examples | None = None) -> "Figure":
    """One of the figures of `inspect`, such as "weights" or "confusion-matrix"."""
    from glassnet.explain.figures.style import drawing

    names = []
    with drawing():
        for page in _pages(model, data):
            if page.name == name:
                return page.figure
            names.append(page.name)
    raise _no_such_figure(name, names)


def _pages(model: Model, data: Dataset | Examples | None) -> Iterator["Page"]:
    from glassnet.explain.report import pages  # Matplotlib is slow to import

    if not isinstance(model, Model):
        raise GlassnetError(f"Figures are of a model, not of {model!r:.40}.")
    return pages(examine(model, None if data is None else scored_examples(model, data)))


def _no_such_figure(name: object, names: list[str]) -> GlassnetError:
    return GlassnetError(
        f"There is no figure {quoted(name)} here, but there are: {listed(names, 30)}. Figures of"
        " a model's answers need data."
    )
