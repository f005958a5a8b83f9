# An input board. Button A switches it between 0 and 1.
#
# Its tag is the whole pattern of inputs as it knows it, one bit for each input board.
# The next layer waits until all the input boards tell the same story.
def run():
    import link, neuron, screen
    from microbit import button_a
    from settings import HEARS, LEVELS, ME

    link.start()
    bit = 0
    while True:
        neuron.tick()
        if button_a.get_presses() % 2:
            bit = 1 - bit
            screen.name_ends = 0
        pattern = bit << ME
        for board in HEARS:
            if board != ME and link.tags[board] != link.NOTHING:
                pattern |= link.tags[board] & 1 << board
        if pattern != link.tags[ME]:
            link.say(pattern, [LEVELS[bit]])
            screen.wanted = str(bit)
