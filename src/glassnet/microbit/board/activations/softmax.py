# Turns the sums of a whole layer into probabilities.
from math import exp


def activate(totals):
    top = max(totals)
    shares = [exp(max(total - top, -80)) for total in totals]
    whole = sum(shares)
    return [share / whole for share in shares]
