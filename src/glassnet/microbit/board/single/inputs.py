# From a cell to one of the network's inputs, by the next lines of columns.txt.


def plain(cell, kind):
    # Stray spaces do not count, 3.0 is 3, and letter case counts only in the kind "Aa".
    text = "" if cell is None else " ".join(str(cell).split())
    text = text if kind == "Aa" else text.lower()
    return text[:-2] if text[-2:] == ".0" else text


def next_input(file, cell, kind):
    line = file.readline()[:-1].split("\t")
    if kind[-1] == "a":  # The line has a category's spellings.
        return int(cell != "" and cell in [plain(text, kind) for text in line])
    period, empty, total, count = map(float, line)
    x = float(kind if cell in ("", "na", "nan") else cell)
    value = x % period if period else x
    for _ in range(int(count)):
        low, high, start, slope = map(float, file.readline().split())
        total += (min(max(value, low), high) - start) * slope
    return empty if x == float(kind) else total
