# Turns the sums of a whole layer into probabilities. A V1 has no room for a second list.
from math import exp


def activate(totals):
    top = max(totals)
    for i in range(len(totals)):
        totals[i] = exp(max(totals[i] - top, -80))
    whole = sum(totals)
    for i in range(len(totals)):
        totals[i] /= whole
    return totals
