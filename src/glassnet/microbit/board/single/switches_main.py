# Answers the buttons.
import network
import switches

switches.play()
