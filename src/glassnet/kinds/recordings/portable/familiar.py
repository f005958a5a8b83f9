def is_far(inputs: list[float]) -> bool:
    return not is_near(inputs, REACH)


def is_near(inputs: list[float], reach: float) -> bool:
    # Whether these features are within reach of some class's centre.
    for i in range(CENTRE_COUNT):
        centre = floats_at(CENTRES, i * len(inputs), len(inputs))
        total = 0
        for j in range(len(inputs)):
            total += (inputs[j] - centre[j]) * (inputs[j] - centre[j])
        if total <= reach * reach:
            return True
    return CENTRE_COUNT == 0
