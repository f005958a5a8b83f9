# Shows a gesture's icon, once for each movement. A dot means that the board is watching.
import gestures
from microbit import Image, display

dot = Image("::003::")
display.show(dot)
print("ready")
while True:
    name = gestures.new_gesture()
    if name is not None:
        print("gesture", name)
        display.show([gestures.icon(), dot], delay=1200, wait=False)
