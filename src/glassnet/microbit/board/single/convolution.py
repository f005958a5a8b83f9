# A network with convolutions, in whole numbers. Only one filter's weights are in memory at a time.
#
# For each layer, weights.bin holds its sizes and then its filters. A filter is its weights, the
# size of one step of its sum, and its bias. A dense layer's filters are as large as its input.
import gc
import struct

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from window import largest_sum

gc.collect()
from settings import BUFFERS, LAYERS


def run(values, *buffers):
    first, second, weights = buffers or map(bytearray, BUFFERS)
    with open("weights.bin", "rb") as file:
        for filters, activation in LAYERS:
            activate = __import__(activation).activate
            places, count, bits, zero, per_unit = struct.unpack("<4hf", file.read(12))
            window = struct.unpack("<15h", file.read(30))
            out = second if values is first else first
            out = out if per_unit else [0] * filters  # The last layer stays in floats.
            for k in range(filters):
                byte = 0
                for i in range(count):  # Weights have 128 added, or if two share a byte, 8.
                    byte = byte >> 4 if i * bits % 8 else file.read(1)[0]
                    weights[i] = byte if bits == 8 else (byte & 15) + 120
                step, bias = struct.unpack("<ff", file.read(8))
                for place in range(places):
                    z = largest_sum(values, weights, place, window) * step + bias
                    if activation != "softmax":
                        z = activate(z)
                    if per_unit:  # the nearest of 256 levels
                        z = int(min(max(z * per_unit + zero, 0), 255) + 0.5)
                    out[place * filters + k] = z
            values = out
    return activate(values) if activation == "softmax" else values
