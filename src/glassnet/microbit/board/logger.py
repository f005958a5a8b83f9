# Prints the accelerometer's readings for `glassnet microbit log`, in thousandths of g.
from microbit import accelerometer, display, sleep

display.show("L")
while True:
    print("reading %d %d %d" % accelerometer.get_values())
    sleep(50)
