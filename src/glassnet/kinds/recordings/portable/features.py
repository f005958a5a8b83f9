def inputs_from(recording: list[list[float]]) -> list[float]:
    # A recording is a list of readings, each with a number for each channel.
    if len(recording) < SHORTEST:
        raise ValueError("This model takes " + str(SHORTEST) + " readings or more.")
    if IS_WINDOWED and len(recording) >= 1.5 * USUAL:
        raise ValueError("This model takes one window of " + str(USUAL) + " readings at a time.")
    square = 0
    for reading in recording:
        if len(reading) != len(SIZES) or not abs(sum(reading)) < 1e30:
            raise ValueError("Each reading is a list of " + str(len(SIZES)) + " numbers.")
        square += sum([value * value for value in reading[0:3]]) / len(recording)
    # Gravity shows whether accelerations are in milli-g, in metres a second squared, or in g.
    unit = 1000 if square > 9807 else 9.80665 if square > 9.807 else 1
    series: list[list[float]] = []
    for i in range(len(SIZES)):
        is_pull = HAS_GRAVITY and i < 3
        size = SIZES[i] * (unit if is_pull else 1)
        values = slowed([float(reading[i]) * 1000 / size for reading in recording])
        series.append([clipped(value) for value in values] if is_pull else values)
    return features(series)


def slowed(values: list[float]) -> list[float]:
    # The network sees one reading in each STEP, which may lie between two that were given.
    seen: list[float] = []
    for t in range(round(((len(values) - 1) / STEP + 1e-9) // 1) + 1):
        before = round(t * STEP // 1)
        after = min(before + 1, len(values) - 1)
        seen.append(values[before] + (values[after] - values[before]) * (t * STEP - before))
    return seen


def clipped(value: float) -> float:
    return max(-RANGE, min(value, RANGE))


def together(a: list[float], b: list[float], lag: int) -> float:
    # The average of a times b, some readings later, about their averages. The end joins the start.
    listen()
    count = len(a)
    mean_a = sum(a) / count
    mean_b = sum(b) / count
    # Whole numbers are far quicker on a micro:bit, so the fractions are taken away at the end.
    whole_a = round(mean_a)
    whole_b = round(mean_b)
    total = 0
    for t in range(count):
        total += (a[t] - whole_a) * (b[(t + lag) % count] - whole_b)
    return (total / count - (mean_a - whole_a) * (mean_b - whole_b)) / 1e6


def strengths(series: list[list[float]]) -> list[float]:
    values: list[float] = []
    for t in range(len(series[0])):
        listen()
        x = series[0][t]
        y = series[1][t]
        z = series[2][t]
        values.append(sqrt(x * x + y * y + z * z))
    return values


def features(series: list[list[float]]) -> list[float]:
    # The numbers that sum up a recording, from each channel's readings in thousandths.
    found: list[float] = []
    sizes: list[float] = []
    movement = 0
    pull = 0
    for i in range(len(series) + (1 if HAS_GRAVITY else 0)):
        a = series[i] if i < len(series) else strengths(series)
        average = sum(a) / len(a) / 1000
        top = max(a) / 1000
        low = min(a) / 1000
        spread = sqrt(max(together(a, a, 0), 0))
        steps = 0
        for t in range(1, len(a)):
            steps += (a[t] - a[t - 1]) * (a[t] - a[t - 1])
        jitter = sqrt(steps / (len(a) - 1)) / 1000
        size = spread + SPREAD_FLOOR
        sizes.append(size)
        for value in [average, top, low, spread, log(size), jitter, log(jitter + JITTER_FLOOR)]:
            found.append(value)
        # Pace and spikiness, and then smoothness and slowness.
        found.append(jitter / size)
        found.append((top - low) / size / 4)
        for lag in LAGS:
            found.append(together(a, a, lag) / size / size)
        if i < 3:
            movement += spread * spread
            pull += average * average
    for i in range(len(PARTNERS)):
        j = PARTNERS[i]
        both = sizes[i] * sizes[j]
        found.append(together(series[i], series[j], 0) / both)
        for lag in LAGS:
            before = together(series[i], series[j], lag)
            found.append((before - together(series[j], series[i], lag)) / both)
    if HAS_GRAVITY:
        found.append(log(sqrt(movement) + SPREAD_FLOOR))
        found.append(sqrt(pull))
    for i in range(len(found)):
        # Each feature has a centre and a scale.
        scaling = floats_at(SCALING, 2 * i, 2)
        found[i] = (found[i] - scaling[0]) / scaling[1]
    return found
