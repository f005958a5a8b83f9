"""The base of results that Jupyter shows as more than a line of text."""


class Displayable:
    def _repr_html_(self) -> str:
        from glassnet.notebook.html import html_of  # upward: see pyproject.toml

        return html_of(self)
