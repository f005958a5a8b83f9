# As convolution.py, for a network that has shortcuts, or pools anything but its largest sums.
# Each sum is activated, added to any shortcut, activated again, and only then pooled.
import gc
import struct

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from window import largest_sum

gc.collect()
from settings import BUFFERS, LAYERS


def run(values, *buffers):
    buffers = [values] + list(buffers or map(bytearray, BUFFERS))
    weights = buffers[-1]
    with open("weights.bin", "rb") as file:
        for filters, activation in LAYERS:
            activate = float if activation == "softmax" else __import__(activation).activate
            if not filters:  # the activation that comes before the next layer's shortcut
                before = activate
                continue
            places, count, bits, zero, per_unit = struct.unpack("<4hf", file.read(12))
            window = struct.unpack("<15h", file.read(30))
            out, down, across, averages, kept, level, unit = struct.unpack("<6hf", file.read(16))
            out, width = buffers[out] if out else [0] * filters, window[4]
            for k in range(filters):
                byte = 0
                for i in range(count):
                    byte = byte >> 4 if i * bits % 8 else file.read(1)[0]
                    weights[i] = byte if bits == 8 else (byte & 15) + 120
                step, bias = struct.unpack("<ff", file.read(8))
                for place in range(places):
                    row, column = divmod(place, width // across)
                    pooled = 0 if averages else -1e30
                    for i in range(down * across):
                        at = (row * down + i // across) * width + column * across + i % across
                        z = largest_sum(values, weights, at, window) * step + bias
                        if unit:
                            z = before(z) + (buffers[kept][at * filters + k] - level) * unit
                        pooled = pooled + activate(z) if averages else max(pooled, activate(z))
                    if per_unit:
                        pooled = int(min(max(pooled * per_unit + zero, 0), 255) + 0.5)
                    out[place * filters + k] = pooled
            values = out
    return __import__(activation).activate(values) if activation == "softmax" else values
