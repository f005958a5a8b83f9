# Decides when to name a gesture: once for each movement, and only if the network is sure.
import settings

name = None  # of what the board is doing
icon = ""  # the LEDs of the latest gesture that was named, for Image
rival, streak = -1, 0  # the latest answer, and how many times running it has come
pose = None  # the class that the board last lay still in, or -1 for one that it never learned


def decide(values, sensor):
    global name, icon, rival, streak, pose
    best = values.index(max(values))
    # classes.txt has a line for each class: its name, its icon, its least movement, and
    # whether a rest can be it (1 if asked, and 2 on arriving too). Then comes its pose, which
    # a rest or a mere turn must end in: which way gravity points, and the least pull that way.
    with open("classes.txt") as file:
        for i in range(best + 1):
            line = file.readline()
            sensor.listen()
    line = line[:-1].split("\t")
    total = -float(line[7])
    for i in range(3):
        total += float(line[i + 4]) * sensor.lately[i] / 1000
    sensor.listen()
    if values[best] < settings.SURE * sum(values):
        best = -1
    if sensor.age:
        # The best moment to ask is when the movement is in the middle of the readings.
        if sensor.age + sensor.calm < settings.LENGTH - settings.HOP // 2:
            return None
        if sensor.calm >= settings.CALM:
            sensor.age = 0
        streak, rival = streak + 1 if best == rival else 1, best
        if (
            best < 0
            or sensor.size < float(line[2])
            or (sensor.turned and total < 0)
            or name == line[0]
        ):
            return None
        if name is not None and streak * settings.HOP <= settings.LENGTH:
            return None  # One movement turns into another only if that keeps up.
        name, icon = line[:2]
        return name
    name = None
    if sensor.calm < settings.LENGTH:
        return None
    if best < 0 or line[3] == "0" or total < 0:
        pose = -1
        return None
    name, last, pose = line[0], pose, best
    if last in (None, best) or line[3] == "1":
        return None
    icon = line[1]
    return name
