# A shortcut is a layer with no rows of weights. It adds an earlier layer's output to its input.
from settings import SHORTCUTS


def add(values, sums, kept):
    # Called at the start of every layer. It gives the values that have rows of weights.
    values = values if kept else [value / 255 for value in values]  # if a shortcut from the pixels
    kept.append(values if len(kept) in SHORTCUTS.values() else None)
    if len(kept) not in SHORTCUTS:
        return values
    for i, earlier in enumerate(kept[SHORTCUTS[len(kept)]]):
        sums[i] = values[i] + earlier
    return ()
