# Lines of text from the computer. The board keeps only 64 bytes, so ask often.
from microbit import uart

uart.init(115200)  # From now on, `read` carries on for as long as bytes keep coming.
unread = b""


def next_line(longest):
    # The next whole line, as bytes, or None. One that is too long comes back empty.
    global unread
    if uart.any():
        unread = (unread + uart.read(longest).replace(b"\r", b"\n")).lstrip(b"\n")
    end = unread.find(b"\n")
    if end < 0:
        unread = unread[:longest]
        return None
    line, unread = unread[:end], unread[end:].lstrip(b"\n")
    return line if end < longest else b""
