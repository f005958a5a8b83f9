"""Users' tables: from a file or a frame, through cells and columns, to a dataset."""
