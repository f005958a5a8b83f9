# Leaves the sum as it is.
def activate(total):
    return total
