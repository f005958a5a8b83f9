def predict(example: object) -> object:
    # An amount, or a list of them. AMOUNTS has a scale, a centre and two limits for each.
    amounts = network(inputs_from(example))
    for i in range(len(amounts)):
        figures = doubles_at(AMOUNTS, 4 * i, 4)
        amounts[i] = min(max(amounts[i] * figures[0] + figures[1], figures[2]), figures[3])
    return amounts[0] if len(amounts) == 1 else amounts
