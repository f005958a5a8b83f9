# The two columns on the left are the inputs, and the three on the right draw the outputs.
# With two inputs, A switches one and B the other.
# With more, B moves the blinking cursor and A switches the input under it.
from microbit import button_a, button_b, display, running_time, sleep
from network import run
from settings import INPUTS, LEVELS, STROKES


def draw_outputs(bits):
    outputs = run([LEVELS[bit] for bit in bits])
    print("inputs", *bits)
    print("output", *["%.4f" % output for output in outputs])
    # STROKES has the dots that each output lights when it is off, and when it is on.
    lit = 0
    for i, output in enumerate(outputs):
        lit |= STROKES[2 * i + (output > 0.5)]
    for dot in range(15):
        display.set_pixel(2 + dot % 3, dot // 3, 9 * (lit >> dot & 1))


def draw_inputs(bits, cursor):
    for dot in range(10):  # the ten that have the cursor among them
        i = cursor - cursor % 10 + dot
        light = 1 + 5 * bits[i] if i < INPUTS else 0
        if i == cursor and INPUTS > 2 and running_time() % 600 < 200:
            light = 9 if bits[i] else 0
        display.set_pixel(dot // 5, dot % 5, light)


def play():
    bits, cursor, drawn = [0] * INPUTS, 0, None
    while True:
        bits[cursor] ^= button_a.get_presses() % 2
        if INPUTS == 2:
            bits[1] ^= button_b.get_presses() % 2
        else:
            cursor = (cursor + button_b.get_presses()) % INPUTS
        if bits != drawn:
            drawn = bits[:]
            draw_outputs(bits)
        draw_inputs(bits, cursor)
        sleep(20)
