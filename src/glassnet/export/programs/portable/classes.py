def probabilities(example: object) -> list[float]:
    # How likely each of CLASSES is.
    return shares(network(inputs_from(example)))


def predict(example: object) -> object:
    # The likeliest class.
    return CLASSES[place_of_largest(probabilities(example))]


def shares(outputs: list[float]) -> list[float]:
    whole = sum(outputs)
    return [output / whole for output in outputs]


def place_of_largest(values: list[float]) -> int:
    return values.index(max(values))
