# An output neuron for one class of several. The RIVALS tell each other their sums, and the one
# with the largest shows 1.
def run():
    import link, neuron, screen, watch
    from activation import activate
    from settings import ACTIVATION, ME, RIVALS, SOURCES

    link.start()
    place, answered = ME - RIVALS[0], link.NOTHING
    while True:
        neuron.tick()
        missing, tag = watch.missing(), neuron.agreed(SOURCES)
        if missing != link.NOBODY:
            answered = link.NOTHING
            link.say(link.NOTHING, [0])
            watch.show(missing)
        elif tag not in (link.NOTHING, link.tags[ME]):
            link.say(tag, [neuron.weighted_sum()])
        elif neuron.agreed(RIVALS) not in (link.NOTHING, answered):
            answered, totals = link.tags[ME], link.values[RIVALS[0] :]
            screen.wanted = str(int(totals.index(max(totals)) == place))
            value = activate(totals)[place] if ACTIVATION == "softmax" else activate(totals[place])
            print("output %.4f" % value)
