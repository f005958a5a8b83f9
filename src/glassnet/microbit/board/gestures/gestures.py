# Gestures, for use in your own program:
#
#     from gestures import new_gesture
#     while True:
#         if new_gesture() == "shake":
#             ...
#
# Each call watches for a fifth of a second. After a pause it first watches for a whole recording.
import gc

# A V1 nests imports only two deep, and has room to compile a file only if it tidies up first.
for name in ("settings", "judge", "dot", "features", "layers"):  # if shortcuts
    gc.collect()  # if shortcuts
    __import__(name)  # if shortcuts
for name in ("settings", "judge", "sensor", "dot", "features", "layers"):
    gc.collect()
    __import__(name)
import judge, layers, sensor

for value, name in judge.settings.LAYERS[1:]:
    gc.collect()
    __import__(name)


def new_gesture():
    # A gesture's name, once for each movement. At other times it is None.
    if sensor.watch():
        judge.name = None
    return judge.decide(layers.run(sensor), sensor)


def current_gesture():
    # The name of what the board is doing, for as long as that lasts. If unsure, it is None.
    new_gesture()
    return judge.name


def icon():
    # The picture for the latest new gesture.
    return sensor.microbit.Image(judge.icon)
