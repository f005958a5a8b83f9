def probabilities(example: object) -> list[float]:
    # How likely each bit is to be 1.
    return network(inputs_from(example))


def predict(example: object) -> list[float]:
    # A 0 or a 1 for each bit.
    return [1 if output > 0.5 else 0 for output in probabilities(example)]
