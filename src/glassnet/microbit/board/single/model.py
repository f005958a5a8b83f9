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
from settings import ANSWER, CENTRE, COLUMNS, INPUTS, LAYERS, LIMITS, SCALE

for _, activation in LAYERS:
    gc.collect()
    __import__(activation)
import shortcuts  # if shortcuts


def figure(cell, code, line):
    # A line has the figure for an empty cell, a base, a period, two limits, a start and a slope.
    if cell in ("", "na", "nan") or float(cell) == float(code):
        return line[0]
    cell = float(cell) % line[2] if line[2] else float(cell)
    return line[1] + (min(max(cell, line[3]), line[4]) - line[5]) * line[6]


def encode(row):
    # A column has its name, its count of lines, and A or a for categories whose case does or does
    # not count, h for hashed ones, or the number that stands for none.
    # A line that starts with + adds on.
    if not isinstance(row, dict) and len(row) != COLUMNS:
        raise ValueError("a row has %d cells" % COLUMNS)
    inputs, at = [0] * INPUTS, -1  # A list that grew would leave a V1's heap in pieces.
    with open("columns.txt") as file:
        for i in range(COLUMNS):
            name, count, code = file.readline()[:-1].split("\t")
            cell = row[name if isinstance(row, dict) else i]
            cell = "" if cell is None else " ".join(str(cell).split())
            cell = cell if "A" in code else cell.lower()
            cell = hashing.hashed(cell, code) if code[0] == "h" else cell  # if hashing
            for _ in range(int(count)):
                name = file.readline()
                at += name[0] != "+"
                if code < "A":
                    inputs[at] += figure(cell, code, list(map(float, name.split())))
                else:
                    inputs[at] = int("\t%s\t" % cell in name)
    return inputs


def answer_for(inputs):
    outputs = run(inputs)
    if ANSWER == "numbers":  # if amounts
        for i, (low, high) in enumerate(LIMITS):  # if amounts
            outputs[i] = min(max(outputs[i] * SCALE[i] + CENTRE[i], low), high)  # if amounts
        return outputs  # if amounts
    if ANSWER == "class":
        return winner(outputs)
    if ANSWER == "bits":
        return [int(output > 0.5) for output in outputs]
    return min(max(outputs[0] * SCALE + CENTRE, LIMITS[0]), LIMITS[1])


def predict(*row):
    if len(row) == 1 and isinstance(row[0], (list, tuple, dict)):
        row = row[0]
    return answer_for(encode(row))


gc.collect()  # if hashing
import hashing  # if hashing
