# The features of the latest readings, in the order that the model has them.
from dot import dot
from math import log
from settings import LAGS, LENGTH


def together(a, b, step):
    # The average of a times b, some readings later, about their averages. It is in g squared.
    # The large part is taken away in whole numbers, since a float has only six digits.
    total = dot(a[0], b[0], LENGTH, step) - a[1] // LENGTH * b[1]
    return (total - a[1] % LENGTH * b[1] / LENGTH) / (LENGTH * 1e6)


def features(sensor):
    values = []  # for each ring: the ring, its sum, and its spread with a little added
    change = span = 0
    for data in sensor.rings:
        a = [data, sum(data), 0]
        size = a[2] = max(together(a, a, 0), 0) ** 0.5 + 0.05
        values.append(a)
        yield a[1] / (LENGTH * 1000)  # average
        top, low = max(data) / 1000, min(data) / 1000
        yield top
        yield low
        yield size - 0.05  # spread
        yield log(size)
        step = data[sensor.start] - data[sensor.start - 1]  # no step, but the ring's two ends
        if len(values) < 4:
            change, span = change + abs(step) / 1000, span + top - low
        total = dot(data, data, LENGTH, 0) - dot(data, data, LENGTH, 1) - step * step // 2
        value = (total / (LENGTH - 1) * 2e-6) ** 0.5
        yield value  # jitter
        yield log(value + 0.02)
        yield value / size  # pace
        yield (top - low) / size / 4  # spikiness
        for step in LAGS:
            yield together(a, a, step) / size / size  # smoothness and slowness
    # Did the board only go from one tilt to another: straight, or with an even pull?
    sensor.turned = change > min(0.85 * span, max(1, 4 * (top - low)))
    total = value = 0
    for i in range(3):
        a, b = values[i], values[(i + 1) % 3]
        size = a[2] * b[2]
        yield together(a, b, 0) / size
        for step in LAGS:
            yield (together(a, b, step) - together(b, a, step)) / size
        total += (a[2] - 0.05) ** 2
        value += (a[1] / (LENGTH * 1000)) ** 2
    sensor.size = total**0.5
    yield log(sensor.size + 0.05)  # movement
    yield value**0.5  # steady pull
