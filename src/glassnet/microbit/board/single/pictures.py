# Reads a picture that `glassnet microbit send` gives it over USB.
#
# "?" asks what kind of picture the board takes. Every other line is hexadecimal: a number that
# counts from 00, and up to 28 pixels. The board answers each line, so none is sent too soon.
import gc
from microbit import display, sleep

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from network import run

gc.collect()
from lines import next_line
from settings import BUFFERS, LAYERS, PICTURE, PIXELS

for _, activation in LAYERS:
    gc.collect()
    __import__(activation)
import shortcuts  # if shortcuts

gc.collect()
pixels = bytearray(PIXELS)  # These come early, as a V1 soon has no long gaps left.
buffers = tuple(map(bytearray, BUFFERS))


def store(line, filled):
    start, count = 28 * int(line[:2], 16), len(line) // 2 - 1
    if start not in (0, filled) or len(line) != 2 + 2 * min(28, PIXELS - start):
        raise ValueError("a part of the picture was lost")
    for i in range(count):
        pixels[start + i] = int(line[2 * i + 2 : 2 * i + 4], 16)
    return start + count


def answer():
    outputs = run(pixels, *buffers)
    with open("classes.txt") as file:
        for _ in range(outputs.index(max(outputs)) + 1):
            name = file.readline()[:-1].split(" ", 1)[1]
    print("answer %s %.4f" % (name, max(outputs) / sum(outputs)))
    if len(name) == 1:
        display.show(name)
    else:
        display.scroll(name, delay=80, wait=False, loop=True)


filled = 0
display.show("?")
print("picture", PICTURE)
while True:
    line = next_line(64)
    if line is None:
        sleep(1)
    elif line == b"?":
        print("picture", PICTURE)
    else:
        try:
            filled = store(line, filled)
        except ValueError as error:
            print("error", error)
            continue
        print("got", filled)
        if filled == PIXELS:
            filled = 0
            answer()
