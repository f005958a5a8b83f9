# An input board of a network that learns. During lessons, it takes its bit from the number that
# the output board calls. Afterwards, button A switches it between 0 and 1.
def run():
    import link, neuron, screen, watch
    from lessons import ATTEMPT, LEARNED
    from microbit import button_a
    from settings import HIDDEN, ME, TEACHER

    link.start()
    switch, other = 0, 1 - ME
    while True:
        neuron.tick()
        lesson, presses = link.tags[TEACHER], button_a.get_presses()
        is_learning = lesson != link.NOTHING and lesson % ATTEMPT != LEARNED
        if is_learning:
            switch, tag = 0, lesson
        else:
            switch = (switch + presses) % 2
            tag = switch << ME | max(link.tags[other], 0) & 1 << other
        bit = tag >> ME & 1
        link.say(tag, [bit] * HIDDEN)
        if is_learning and watch.missing() != link.NOBODY:
            watch.show(watch.missing())
        else:
            screen.wanted = str(bit)
