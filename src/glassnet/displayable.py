"""The base of results that Jupyter shows as more than a line of text."""

from importlib import import_module


class Displayable:
    def _repr_html_(self) -> str:
        html: str = import_module("glassnet.notebook.html").html_of(self)  # it knows every result
        return html
