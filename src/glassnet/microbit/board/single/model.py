# The model, for use in your own program:
#
#     from model import predict
#     print(predict(accelerometer.get_values()))
#
# predict takes the cells of one row in the order of columns.txt: one by one, or in a list.
# It takes a dict by column name too. None is an empty cell.
from settings import ANSWER, CENTRE, CLASSES, COLUMNS, LAYERS, SCALE

# A V1 nests imports only two deep, so what network.py needs comes first.
for _, activation in LAYERS:
    __import__(activation)
run = __import__("network").run


def encode(row):
    # Each line of columns.txt is a name, a kind, and then the figures or categories of that column.
    inputs = []
    with open("columns.txt") as file:
        for i in range(COLUMNS):
            fields = file.readline()[:-1].split("\t")
            cell = row[fields[0] if isinstance(row, dict) else i]
            if fields[1] == "number":
                if cell is None or cell == "" or cell != cell:
                    cell = fields[2]
                inputs.append((float(cell) - float(fields[3])) / float(fields[4]))
            else:
                cell = "" if cell is None else " ".join(str(cell).lower().split())
                for category in fields[2:]:
                    inputs.append(int(cell == category.lower()))
    return inputs


def predict(*row):
    if len(row) == 1 and isinstance(row[0], (list, tuple, dict)):
        row = row[0]
    if not isinstance(row, dict) and len(row) != COLUMNS:
        raise ValueError("a row has %d cells" % COLUMNS)
    outputs = run(encode(row))
    if ANSWER == "class":
        return CLASSES[outputs.index(max(outputs))]
    if ANSWER == "bits":
        return [int(output > 0.5) for output in outputs]
    return outputs[0] * SCALE + CENTRE
