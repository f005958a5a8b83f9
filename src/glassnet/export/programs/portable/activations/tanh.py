# Squashes any number into -1..1.
from math import exp


def activate(total):
    return 2 / (1 + exp(-2 * max(total, -40))) - 1  # Any lower, and exp overflows.
