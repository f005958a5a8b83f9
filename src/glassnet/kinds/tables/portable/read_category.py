def read_category(cell: object, column: int, inputs: list[float]) -> None:
    # 1 for the cell's own category. Each has its spellings, between tabs.
    text = as_text(cell)
    if text[len(text) - 1 : len(text)] == ".":
        text = text[0 : len(text) - 1]
    text = text if CASE_COUNTS[column] else text.lower()
    is_known = False
    for spellings in SPELLINGS[column]:
        is_known = is_known or spellings.find("\t" + text + "\t") >= 0
    # 07 and 7.0 are 7, but +44 can be a category as it stands.
    if not is_known and abs(as_number(text)) < 1e6 and as_number(text) % 1 == 0:
        text = str(round(as_number(text)))
    for spellings in SPELLINGS[column]:
        inputs.append(1 if spellings.find("\t" + text + "\t") >= 0 else 0)
