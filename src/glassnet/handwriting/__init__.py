"""Finding and reading every digit on a page."""

from glassnet.handwriting.reader import Digit, Page, read_page

__all__ = ["Digit", "Page", "read_page"]
