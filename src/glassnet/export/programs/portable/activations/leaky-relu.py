# Keeps what is positive, and a hundredth of what is not.
def activate(total):
    return max(total, 0.01 * total)
