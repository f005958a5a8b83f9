# The output board of a network that learns. It alone knows the right answers, so it calls the
# lessons, and afterwards it answers the input boards.
# Hold button A while it starts, and all the boards learn again from nothing.
import settings

XOR = (0, 1, 1, 0)


def output_for(tags):
    # The output, if the hidden neurons agree on one of these tags. Otherwise None.
    missing = watch.missing()
    if missing != link.NOBODY:
        watch.show(missing)
    elif neuron.agreed(settings.SOURCES) in tags:
        value = activate(neuron.weighted_sum())
        screen.wanted = str(int(value > 0.5))
        return value


def teach(lesson):
    # Carry on from this lesson. Say whether XOR was learned before the attempt ran out.
    errors, right = [0] * settings.HIDDEN, 0
    while lesson % lessons.ATTEMPT < settings.MOST_STEPS:
        if lesson % lessons.SAVE_EVERY == 0:
            memory.save(lesson)
            print("try %d, step %d" % divmod(lesson, lessons.ATTEMPT))
        link.say(lesson, errors)
        value = None
        while value is None:
            neuron.tick()
            value = output_for((lesson,))
        error = value - XOR[lesson % 4]
        right = right + 1 if abs(error) < settings.CLOSE_ENOUGH else 0
        if right == 4:
            print("learned in", lesson % lessons.ATTEMPT + 1, "steps")
            return True
        for i in range(settings.HIDDEN):
            errors[i] = error * settings.WEIGHTS[i]
        lessons.learn(error, link.values[2:-1])  # the hidden neurons' values
        lesson += 1


def serve(call, is_saved):
    # Answer until an answer is wrong, as it is when a board has been given a fresh file.
    link.say(call, [0] * settings.HIDDEN)
    answered = None
    while True:
        neuron.tick()
        value = output_for(range(4))
        row = None if value is None else link.tags[2]
        if row not in (None, answered):
            if abs(value - XOR[row]) > 0.5:
                return
            if not is_saved:  # The hidden neurons answer only once they have saved theirs.
                memory.save(call)
                is_saved = True
            print("output %.4f" % value)
        answered = row


def run():
    global activate, lessons, link, memory, neuron, screen, watch
    import lessons, link, memory, neuron, screen, watch
    from activation import activate
    from microbit import button_a

    link.start()
    lesson, start_again = memory.load(lessons.ATTEMPT), button_a.is_pressed()
    while True:
        first = lesson - lesson % lessons.ATTEMPT
        last = first + lessons.LEARNED
        if not start_again and (lesson == last or teach(lesson)):
            serve(last, lesson == last)
        lessons.forget()
        lesson, start_again = first + lessons.ATTEMPT, False
