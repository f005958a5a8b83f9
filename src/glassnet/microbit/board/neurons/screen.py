# The LEDs: the board's name at the start and on button B, and otherwise what is `wanted`.
# That is a text, or a brightness from 0 to 9.
from microbit import Image, button_b, display, running_time
from settings import NAME

wanted = shown = name_ends = None


def refresh():
    global shown, name_ends
    if name_ends is None or button_b.was_pressed():
        display.scroll(NAME, 80, wait=False)
        shown, name_ends = None, running_time() + 2400
    elif wanted not in (shown, None) and running_time() > name_ends:
        shown = wanted
        if isinstance(shown, int):
            display.show(Image(5, 5, bytearray([shown] * 25)))
        elif len(shown) == 1:
            display.show(shown)
        else:
            display.scroll(shown, 100, wait=False, loop=True)
