# Lines of text from the computer. The board keeps only 64 bytes, so ask often.
from microbit import uart

LONGEST = 400

unread = b""


def next_line():
    # The next whole line, or None.
    global unread
    if uart.any():
        unread = (unread + uart.read(64).replace(b"\r", b"\n")).lstrip(b"\n")
    end = unread.find(b"\n")
    if end < 0:
        unread = unread[:LONGEST]
        return None
    line, unread = unread[:end], unread[end:].lstrip(b"\n")
    return str(line, "utf-8") if end < LONGEST else ""
