# An output neuron. It shows its answer, and prints its value.
def run():
    import link, neuron, screen, watch
    from activation import activate
    from settings import ANSWER, CENTRE, LIMITS, SCALE, SOURCES

    link.start()
    answered = link.NOTHING
    while True:
        neuron.tick()
        missing, tag = watch.missing(), neuron.agreed(SOURCES)
        if missing != link.NOBODY:
            answered = link.NOTHING
            watch.show(missing)
        elif tag not in (link.NOTHING, answered):
            if answered != link.NOTHING:
                screen.name_ends = 0  # Somebody is pressing buttons, and wants to see the answer.
            answered = tag
            value = activate(neuron.weighted_sum()) * SCALE + CENTRE
            value = min(max(value, LIMITS[0]), LIMITS[1])
            print("output %.4f" % value)
            screen.wanted = "%.4g" % value if ANSWER == "number" else str(int(value > 0.5))
