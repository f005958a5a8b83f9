# The whole network. The weights stay in a file, and only one input's are in memory at a time.
#
# For each layer, weights.bin holds a row of weights for each input, as bytes ("b") or floats
# ("f"). Then come two floats for each neuron: the size of one step of its weights, and its bias.
import gc
import struct
from array import array


def run(values):
    from settings import LAYERS, WEIGHT_TYPE  # Not at the top: a V1 nests imports only two deep.

    kept = []  # if shortcuts
    with open("weights.bin", "rb") as file:
        for size, activation in LAYERS:
            gc.collect()  # Among litter, a long list would land in the middle of a V1's last gap.
            sums = [0] * size
            weights = array(WEIGHT_TYPE, sums)
            values = __import__("shortcuts").add(values, sums, kept)  # if shortcuts
            for value in values:
                file.readinto(weights)
                if value:
                    for i in range(size):
                        sums[i] += value * weights[i]
            for i in range(size):
                step, bias = struct.unpack("<ff", file.read(8))
                sums[i] = sums[i] * step + bias
            values = weights = None  # A V1 needs the room.
            activate = __import__(activation).activate
            if activation == "softmax":
                return activate(sums)
            for i in range(size):
                sums[i] = activate(sums[i])
            values = sums
    return values


def winner(outputs):
    # classes.txt has a line for each output: the type of its class, and then the class.
    with open("classes.txt") as file:
        for _ in range(outputs.index(max(outputs)) + 1):
            kind, name = file.readline()[:-1].split(" ", 1)
    if kind == "bool":
        return name == "True"
    return name if kind == "str" else int(name) if kind == "int" else float(name)
