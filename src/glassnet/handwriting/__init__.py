"""Reading the numbers, sums and tables on a page.

Read in this order: reader, grid, phrases, views, spelling, characters, rows, entries, columns.
"""

from glassnet.handwriting.page import Cell, Digit, Page
from glassnet.handwriting.reader import read_page, read_pages

__all__ = ["Cell", "Digit", "Page", "read_page", "read_pages"]
