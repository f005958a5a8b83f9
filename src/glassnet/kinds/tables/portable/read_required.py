def read_required(cell: object, column: int, inputs: list[float]) -> None:
    if not (as_number(cell) >= LOWEST and as_number(cell) <= HIGHEST):
        raise ValueError(COLUMNS[column] + " takes " + REQUIRED + ".")
    read_number(cell, column, inputs)
