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
from settings import ANSWER, CENTRE, COLUMNS, LAYERS, SCALE

for _, activation in LAYERS:
    gc.collect()
    __import__(activation)


def plain(cell):
    # Letter case and stray spaces do not count, and 3.0 is 3.
    text = "" if cell is None else " ".join(str(cell).lower().split())
    return text[:-2] if text[-2:] == ".0" else text


def encode(row):
    # A column's line has its name and three figures, or its name and how many categories follow.
    if not isinstance(row, dict) and len(row) != COLUMNS:
        raise ValueError("a row has %d cells" % COLUMNS)
    inputs = []
    with open("columns.txt") as file:
        for i in range(COLUMNS):
            fields = file.readline()[:-1].split("\t")
            cell = plain(row[fields[0] if isinstance(row, dict) else i])
            if len(fields) == 2:
                for _ in range(int(fields[1])):
                    inputs.append(int(cell == plain(file.readline())))
            else:
                cell = float(fields[1] if cell in ("", "na", "nan") else cell)
                inputs.append((cell - float(fields[2])) / float(fields[3]))
    return inputs


def answer_for(inputs):
    outputs = run(inputs)
    if ANSWER == "class":
        return winner(outputs)
    if ANSWER == "bits":
        return [int(output > 0.5) for output in outputs]
    return outputs[0] * SCALE + CENTRE


def predict(*row):
    if len(row) == 1 and isinstance(row[0], (list, tuple, dict)):
        row = row[0]
    return answer_for(encode(row))
