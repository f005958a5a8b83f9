# A ReLU with a rounded corner.
from math import exp


def activate(total):
    z = max(total, -9)  # Any lower, and exp overflows.
    return z / (1 + exp(-z * (1.5957691 + 0.0713548 * min(z, 9) ** 2)))
