# Notices a board that has gone missing, and says which.
from microbit import running_time
import link
import screen
import settings


def missing():
    # A board that has gone quiet, or else the one that a source is waiting for.
    long_ago = running_time() - 16 * settings.HEARTBEAT
    for board in settings.HEARS:
        if link.heard[board] < long_ago:
            return board
    for board in settings.SOURCES:
        if link.blames[board] != link.NOBODY:
            return link.blames[board]
    return link.NOBODY


def show(board):
    text = "?" + settings.NAMES[6 * board : 6 * board + 6].strip()
    if screen.wanted != text:
        screen.wanted = text
        print("waiting for", text[1:])
