# Squashes any number into 0..1.
from math import exp


def activate(total):
    return 1 / (1 + exp(-max(total, -80)))  # Any lower, and exp overflows.
