def dense(inputs: list[float], weights: bytes, neurons: int) -> list[float]:
    # Each neuron's sum. `weights` has their biases, and then a row for each input.
    sums = floats_at(weights, 0, neurons)
    for i in range(len(inputs)):
        if inputs[i] != 0:
            row = floats_at(weights, (i + 1) * neurons, neurons)
            for j in range(neurons):
                sums[j] += inputs[i] * row[j]
    return sums


def add(values: list[float], shortcut: list[float]) -> list[float]:
    sums: list[float] = []
    for i in range(len(values)):
        sums.append(values[i] + shortcut[i])
    return sums
