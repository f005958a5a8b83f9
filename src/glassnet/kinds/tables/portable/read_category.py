def read_category(cell: object, column: int, inputs: list[float]) -> None:
    # 1 for the cell's own category. Each has its spellings, between tabs.
    text = as_text(cell)
    if text[len(text) - 1 : len(text)] == ".":
        text = text[0 : len(text) - 1]
    if abs(as_number(text)) < 1e6 and as_number(text) % 1 == 0:
        text = str(round(as_number(text)))
    text = "\t" + (text if CASE_COUNTS[column] else text.lower()) + "\t"
    for spellings in SPELLINGS[column]:
        inputs.append(1 if spellings.find(text) >= 0 else 0)
