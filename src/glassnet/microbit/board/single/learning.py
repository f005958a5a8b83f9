# Learns XOR, and saves it as weights.bin.
import gc
import random
import struct
from microbit import display

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from settings import CLOSE_ENOUGH, HIDDEN, MOST_STEPS, OUTPUT, SPREAD

gc.collect()
from backprop import step


def attempt():
    # Four LEDs glow as each row comes right. Say whether they all did.
    right = 0
    for count in range(MOST_STEPS):
        a, b = count & 1, count >> 1 & 1
        error = abs(step(a, b))
        display.set_pixel(1 + 2 * a, 1 + 2 * b, int(9.5 - 9 * error))
        right = right + 1 if error < CLOSE_ENOUGH else 0
        if right == 4:
            print("learned in", count + 1, "steps")
            return True
    return False


def save():
    with open("weights.bin", "wb") as file:
        for layer in (HIDDEN, [OUTPUT]):
            for i in range(len(layer[0]) - 1):
                for weights in layer:
                    file.write(struct.pack("<f", weights[i]))
            for weights in layer:
                file.write(struct.pack("<ff", 1, weights[-1]))


def is_saved():
    try:
        with open("weights.bin", "rb") as file:
            return len(file.read(256)) == 20 * len(HIDDEN) + 8  # A power cut may have cut it short.
    except OSError:
        return False


def forget():
    for weights in [OUTPUT] + HIDDEN:
        for i in range(len(weights)):
            weights[i] = random.uniform(-SPREAD, SPREAD)
