# What all the boards do. SOURCES are the boards whose values this one adds up.
from microbit import sleep
import link
import screen
import settings


def tick():
    link.speak()
    screen.refresh()
    sleep(min(settings.GAP // 4, 10))  # Any longer, and the radio's queue overflows.
    link.listen()


def agreed(boards):
    # The tag that all these boards have. Values with different tags are never added up.
    tag = link.tags[boards[0]]
    for board in boards:
        if link.tags[board] != tag:
            return link.NOTHING
    return tag


def weighted_sum():
    total = settings.WEIGHTS[-1]  # the bias
    for i, board in enumerate(settings.SOURCES):
        total += settings.WEIGHTS[i] * link.values[board]
    return total
