def inputs_from(row: list[object]) -> list[float]:
    # A row has a cell for each of COLUMNS, and each cell gives the network some inputs.
    if hasattr(row, "keys"):
        for name in COLUMNS:
            if name not in row:
                raise ValueError("The row lacks the column " + name + ".")
        row = [row[name] for name in COLUMNS]
    if len(row) != len(COLUMNS):
        raise ValueError("This model takes " + str(len(COLUMNS)) + " values a row.")
    inputs: list[float] = []
    for column in range(len(COLUMNS)):
        READERS[column](row[column], column, inputs)
    return inputs


def read_number(cell: object, column: int, inputs: list[float]) -> None:
    value = as_number(cell)
    if not (abs(value) < 1e30 or as_text(cell) == ""):
        raise ValueError(COLUMNS[column] + " takes a plain number.")
    # A column has the number that stands for an empty cell, and its count of inputs.
    figures = doubles_at(FIGURES[column], 0, 2)
    is_empty = not abs(value) < 1e30 or value == figures[0]
    at = 2
    for _ in range(round(figures[1])):
        # An input has a period, what it is for an empty cell, a base, and its count of lines.
        curve = doubles_at(FIGURES[column], at, 4)
        x = value - curve[0] * (value // curve[0]) if curve[0] != 0 and not is_empty else value
        total = curve[2]
        for i in range(round(curve[3])):
            # A line has two limits, a start and a slope.
            line = doubles_at(FIGURES[column], at + 4 * i + 4, 4)
            total += (min(max(x, line[0]), line[1]) - line[2]) * line[3]
        inputs.append(curve[1] if is_empty else total)
        at += 4 * round(curve[3]) + 4
