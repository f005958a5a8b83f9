"""Where the writing on a page is: its grid, phrases, rows and columns."""
