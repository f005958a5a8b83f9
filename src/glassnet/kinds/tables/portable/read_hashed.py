def read_hashed(cell: object, column: int, inputs: list[float]) -> None:
    # A category that could be a person is known only by a hash. The column has a salt, its count
    # of categories and their hashes. Its spellings are the forms of each letter.
    figures = doubles_at(FIGURES[column], 0, 2)
    code = figures[0]
    for letter in as_text(cell):
        for i in range(len(SPELLINGS[column])):
            if SPELLINGS[column][i].find(letter) >= 0:
                code = (code * BASE + i + 1) % PRIME
                break
    for known in doubles_at(FIGURES[column], 2, round(figures[1])):
        inputs.append(1 if code == known and as_text(cell) != "" else 0)
