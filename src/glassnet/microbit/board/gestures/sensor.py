# Takes 50 readings a second, and keeps the latest LENGTH of them.
import microbit, settings
from array import array

# x, y, z and strength, in thousandths of g. Each is a ring, whose oldest reading is at `start`.
rings = []
start = 0
lately = [0, 0, 0]  # a running average of each axis
calm = 0  # readings since the last one that moved
age = 0  # readings since the movement began, or 0 if there is none
queue = []
time = -1000  # when the next reading is due


def listen():
    # Long sums call this every few milliseconds. A reading waits, since they are using the rings.
    global time
    if microbit.running_time() >= time:
        time += 20
        queue.append(microbit.accelerometer.get_values())


def watch():
    # Takes the readings for the next answer, and says whether a movement began among them.
    global time, start, age, calm
    count, began = settings.HOP, False
    if microbit.running_time() - time > 200:  # The program was busy, so the rings are stale.
        count, time, age, calm = settings.LENGTH, microbit.running_time(), 0, settings.CALM
        while len(rings) < 4:  # A V1 has no room for them until everything is compiled.
            rings.append(array("h", range(count)))
        queue.clear()
        lately[:] = list(microbit.accelerometer.get_values())
    while count > 0 or queue:
        listen()
        if not queue:
            microbit.sleep(1)
            continue
        values, step, total = queue.pop(0), 0, 0
        for i in range(3):
            value = rings[i][start] = max(-2048, min(values[i], 2048))
            total += value * value
            value -= lately[i]
            lately[i] += value >> 3
            step += abs(value)
        rings[3][start] = round(total**0.5)
        start, count = (start + 1) % settings.LENGTH, count - 1
        age, calm = age and age + 1, calm + 1
        if step > settings.MOVING or total < 250000:  # Under half a g, it is falling.
            if calm > settings.CALM:
                age, began = 1, True
            calm = 0
    return began
