# Learns XOR, and then answers the buttons. Hold button A while the board starts to learn again.
import gc
from microbit import button_a

gc.collect()  # A V1 has room to compile the next file only if it tidies up first.
import learning

gc.collect()
import network

gc.collect()
import switches

if button_a.is_pressed() or not learning.is_saved():
    while not learning.attempt():
        print("starting again")
        learning.forget()
    learning.save()
    button_a.get_presses()
switches.play()
