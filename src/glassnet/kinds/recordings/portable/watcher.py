# The latest readings of x, y and z in milli-g, and a running average of each.
kept: list[list[float]] = [[], [], []]
lately = [0, 0, 0]
# Readings since the last answer, since the last that moved, and since the movement began.
waited = 0
calm = CALM
age = 0
# The class last named in this movement, the latest answer, and how many times running it has come.
named = -1
rival = -1
streak = 0
# The class that it last lay still in: -1 for one that it never learned, and -2 at first.
pose = -2


def watch(x: float, y: float, z: float) -> object:
    # Call this 50 times a second, with an accelerometer's reading in g.
    # It gives a gesture's name, once for each movement. At other times it gives nothing.
    if not x * x + y * y + z * z < (30 if len(kept[0]) == 0 else 1000):
        raise ValueError("watch takes accelerations in g, where lying still is 1.")
    keep([round(1000 * x), round(1000 * y), round(1000 * z)])
    best = new_gesture()
    return None if best < 0 else CLASSES[best]


def keep(reading: list[float]) -> None:
    global waited, calm, age, named
    change = 0
    square = 0
    for i in range(3):
        value = clipped(reading[i])
        if len(kept[i]) == 0:
            lately[i] = value
        if len(kept[i]) == LENGTH:
            kept[i].pop(0)
        kept[i].append(value)
        change += abs(value - lately[i])
        square += value * value
        lately[i] += (value - lately[i]) / 8
    waited += 1
    calm += 1
    age += 1 if age > 0 else 0
    # Under half a g, it is falling.
    if change > MOVING or square < 250000:
        if calm > CALM:
            age = 1
            named = -1
        calm = 0


def new_gesture() -> int:
    # The place in CLASSES of a gesture that should be named now, or else -1.
    global waited, age, named, rival, streak, pose
    if waited < HOP or len(kept[0]) < LENGTH:
        return -1
    waited = 0
    # The best moment to ask is when the movement is in the middle of the readings.
    if (age + calm < LENGTH - HOP / 2) if age > 0 else (calm < LENGTH or not HAS_POSES):
        return -1
    inputs = features(kept)
    chances = shares(network(inputs))
    best = place_of_largest(chances)
    # A class has its least movement, and 2 if coming to rest can be it. Then comes its pose, which
    # a rest or a mere turn must end in: which way gravity points, and the least pull that way.
    rule = floats_at(RULES, 6 * best, 6)
    is_posed = (rule[2] * lately[0] + rule[3] * lately[1] + rule[4] * lately[2]) / 1000 >= rule[5]
    best = best if chances[best] >= SURE else -1
    if age == 0:
        last = pose
        pose = best if rule[1] > 0 and is_posed else -1
        return pose if last != -2 and last != pose and rule[1] == 2 else -1
    age = 0 if calm >= CALM else age
    streak = streak + 1 if best == rival else 1
    rival = best
    if best < 0 or best == named or sqrt(sum([together(a, a, 0) for a in kept])) < rule[0]:
        return -1
    # One movement turns into another only if that keeps up.
    if (not is_posed and is_turn()) or (named >= 0 and streak * HOP <= LENGTH):
        return -1
    # A window seldom sits on a movement as a recording does, so it may be a little further off.
    if not is_near(inputs, LEEWAY * REACH):
        return -1
    named = best
    return best


def is_turn() -> bool:
    # Whether it only went from one tilt to another: straight, or with an even pull.
    change = sum([abs(a[LENGTH - 1] - a[0]) for a in kept])
    span = sum([max(a) - min(a) for a in kept])
    pulls = strengths(kept)
    return change > min(0.85 * span, max(1000, 4 * (max(pulls) - min(pulls))))
