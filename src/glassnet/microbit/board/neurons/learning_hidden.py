# A hidden neuron that learns. With each new lesson, the output board sends back this neuron's
# share of the error in the last one.
def run():
    import lessons, link, memory, neuron, screen, watch
    from activation import activate
    from microbit import running_time
    from settings import DIMMEST, HIDDEN, ME, SOURCES, TEACHER

    link.start()
    lesson = memory.load(lessons.ATTEMPT)
    worked = link.NOTHING  # the tag that `inputs` and `value` belong to
    inputs = value = confirmed = 0
    while True:
        neuron.tick()
        called = link.tags[TEACHER]
        # An earlier lesson is a stray packet, unless it lasts: then the output board has restarted.
        if called > lesson or (0 < called < lesson and running_time() > confirmed + 1000):
            if called // lessons.ATTEMPT != lesson // lessons.ATTEMPT:
                lessons.forget()
            elif called == worked + 1:
                slope = (value - DIMMEST) * (1 - value)  # DIMMEST is 0 for sigmoid and -1 for tanh.
                lessons.learn(link.values[TEACHER] * slope, inputs)
            if called % lessons.SAVE_EVERY == 0:
                memory.save(called)
            lesson = called
        if called == lesson:
            confirmed = running_time()

        missing, tag = watch.missing(), neuron.agreed(SOURCES)
        is_due = 0 <= tag < 4 if lesson % lessons.ATTEMPT == lessons.LEARNED else tag == lesson
        if missing != link.NOBODY:
            link.say(link.NOTHING, [0] * HIDDEN, missing)
            watch.show(missing)
        elif is_due and tag != link.tags[ME]:
            worked, inputs, value = tag, link.values[:2], activate(neuron.weighted_sum())
            link.say(tag, [value] * HIDDEN)
            screen.wanted = int(1.5 + 8 * (value - DIMMEST) / (1 - DIMMEST))
