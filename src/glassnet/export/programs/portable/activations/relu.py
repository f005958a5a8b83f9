# Keeps what is positive.
def activate(total):
    return max(total, 0)
