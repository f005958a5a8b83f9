# Answers each row of cells, with commas between them, that arrives over USB.
# A model of the columns x, y and z also answers for the board's own accelerometer.
from model import predict
from lines import next_line
from microbit import accelerometer, display, running_time
from settings import USES_ACCELEROMETER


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
    line = next_line()
    if line is not None:
        try:
            show("answer", predict([cell.strip() for cell in line.split(",")]))
        except (ValueError, MemoryError) as error:
            print("error", error)
    if USES_ACCELEROMETER and running_time() >= due:
        x, y, z = accelerometer.get_values()
        answer = predict({"x": x, "y": y, "z": z})
        if answer != sensed:
            sensed = answer
            show("sensed", answer)
        due = running_time() + (2500 if isinstance(answer, float) else 200)
