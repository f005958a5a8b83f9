# Answers each row of cells, with commas or tabs between them, that arrives over USB.
# A model of the columns x, y and z also answers for the board's own accelerometer.
import gc

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from model import answer_for, encode

gc.collect()
from lines import next_line
from microbit import accelerometer, display, running_time
from settings import COLUMNS, USES_ACCELEROMETER


def cells(line):
    if not line:
        raise ValueError("the row is too long")
    line = str(line, "utf-8")
    return line.split("\t" if "\t" in line or COLUMNS == 1 else ",")


def show(word, answer):
    print(word, answer)
    text = "%.4g" % answer if isinstance(answer, float) else str(answer)
    if len(text) == 1:
        display.show(text)
    else:
        display.scroll(text, delay=80, wait=False, loop=True)


sensed, due = None, 0
display.show("?")
print("ready")
while True:
    line = next_line(400)
    if line is not None:
        try:
            line = encode(cells(line))
            show("answer", answer_for(line))
        except (ValueError, MemoryError) as error:
            print("error", error)
        gc.collect()  # now, rather than while the next row is arriving
    if USES_ACCELEROMETER and running_time() >= due:
        x, y, z = accelerometer.get_values()
        answer = answer_for(encode({"x": x, "y": y, "z": z}))
        if answer != sensed:
            sensed = answer
            show("sensed", answer)
        due = running_time() + (2500 if isinstance(answer, float) else 200)
