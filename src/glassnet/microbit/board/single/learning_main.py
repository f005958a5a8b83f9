# Learns XOR, and then answers the buttons. Hold button A while the board starts to learn again.
import network
import switches
import backprop
import learning
from microbit import button_a

if button_a.is_pressed() or not learning.is_saved():
    while not learning.attempt():
        print("starting again")
        learning.forget()
    learning.save()
    button_a.get_presses()
switches.play()
