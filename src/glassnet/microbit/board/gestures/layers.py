# The network, in whole numbers for speed. It lets the sensor listen often, so nothing is missed.
#
# weights.bin starts with two floats for each feature: its centre and its scale. Then each neuron
# has its weights, as numbers of type "h", and two floats: the size of one step, and its bias.
# The first layer has no name, and is no part of the network. It has a neuron for each class, whose
# sum passes the square of the inputs if they are near that class.
import gc, struct, settings
from array import array
from dot import dot
from features import features

inputs = array("h", range(settings.WIDEST))
weights = array("h", inputs)


def run(sensor):
    gc.collect()  # now, rather than in the middle of some other slow step
    count, scale = 0, 64
    kept = []  # if shortcuts
    with open("weights.bin", "rb") as file:
        for value in features(sensor):
            a, b = struct.unpack("<ff", file.read(8))
            inputs[count] = max(-4095, min(round((value - a) * 64 / b), 4095))
            count += 1
            sensor.listen()
        for size, name in settings.LAYERS:
            values = []
            for i in range(size):
                file.readinto(weights, 2 * count)
                a, b = struct.unpack("<ff", file.read(8))
                value = dot(inputs, weights, count, 0) * a / scale + b
                if len(kept) in settings.SHORTCUTS:  # if shortcuts
                    value += kept[settings.SHORTCUTS[len(kept)]][i]  # if shortcuts
                values.append(value if name in "softmax" else __import__(name).activate(value))
                sensor.listen()
            kept.append(values if len(kept) in settings.SHORTCUTS.values() else 0)  # if shortcuts
            if not name:
                if max(values) < dot(inputs, inputs, count, 0):
                    sensor.size = -1  # An unfamiliar movement counts as none.
                continue
            count, scale = size, 4095 / max(max(values), -min(values), 1e-3)
            for i in range(size):
                inputs[i] = round(values[i] * scale)
                sensor.listen()
    return __import__(name).activate(values) if name == "softmax" else values
