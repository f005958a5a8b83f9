# Python has these as sum, max and min.
def sum(values: list[float]) -> float:
    total = 0
    for value in values:
        total += value
    return total


def largest(values: list[float]) -> float:
    best = values[0]
    for value in values:
        best = value if value > best else best
    return best


def smallest(values: list[float]) -> float:
    best = values[0]
    for value in values:
        best = value if value < best else best
    return best
