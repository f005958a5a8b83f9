# The model, for use in your own program:
#
#     from model import predict
#     print(predict(accelerometer.get_values()))
#
# predict takes the cells of one row in the order of columns.txt: one by one, or in a list.
# It takes a dict by column name too. None is an empty cell.
import gc

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
from network import run, winner

gc.collect()
from inputs import next_input, plain

gc.collect()
from settings import ANSWER, CENTRE, COLUMNS, LAYERS, LIMITS, SCALE

for _, activation in LAYERS:
    gc.collect()
    __import__(activation)


def encode(row):
    # A column's line has its name, its count of inputs, and its kind or its code for no value.
    if not isinstance(row, dict) and len(row) != COLUMNS:
        raise ValueError("a row has %d cells" % COLUMNS)
    inputs = []
    with open("columns.txt") as file:
        for i in range(COLUMNS):
            name, count, kind = file.readline()[:-1].split("\t")
            cell = plain(row[name if isinstance(row, dict) else i], kind)
            for _ in range(int(count)):
                inputs.append(next_input(file, cell, kind))
    return inputs


def answer_for(inputs):
    outputs = run(inputs)
    if ANSWER == "class":
        return winner(outputs)
    if ANSWER == "bits":
        return [int(output > 0.5) for output in outputs]
    return min(max(outputs[0] * SCALE + CENTRE, LIMITS[0]), LIMITS[1])


def predict(*row):
    if len(row) == 1 and isinstance(row[0], (list, tuple, dict)):
        row = row[0]
    return answer_for(encode(row))
