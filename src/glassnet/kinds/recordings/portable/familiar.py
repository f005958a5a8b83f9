def is_far(inputs: list[float]) -> bool:
    # Whether these features are out of reach of every class's centre.
    for i in range(CENTRE_COUNT):
        centre = floats_at(CENTRES, i * len(inputs), len(inputs))
        total = 0
        for j in range(len(inputs)):
            total += (inputs[j] - centre[j]) * (inputs[j] - centre[j])
        if total <= REACH * REACH:
            return False
    return CENTRE_COUNT > 0
