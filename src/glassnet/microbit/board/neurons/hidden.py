# A hidden neuron. It glows with its activation, and sends that on.
def run():
    import link, neuron, screen, watch
    from activation import activate
    from settings import BRIGHTEST, DIMMEST, ME, SOURCES

    link.start()
    while True:
        neuron.tick()
        missing, tag = watch.missing(), neuron.agreed(SOURCES)
        if missing != link.NOBODY:
            link.say(link.NOTHING, [0], missing)
            watch.show(missing)
        elif tag not in (link.NOTHING, link.tags[ME]):
            value = activate(neuron.weighted_sum())
            link.say(tag, [value])
            screen.wanted = max(1, min(9, int(1.5 + 8 * (value - DIMMEST) / (BRIGHTEST - DIMMEST))))
