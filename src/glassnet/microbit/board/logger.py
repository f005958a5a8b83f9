# Prints 50 readings a second, for `glassnet microbit log` and `record`, and for the lab.
# Each is x, y and z in thousandths of g, and then its own number, which shows any that are lost.
from microbit import accelerometer, display, running_time, sleep

display.show("L")
number = running_time() // 20
while True:
    number += 1
    while running_time() < 20 * number:
        sleep(1)
    print("reading %d %d %d" % accelerometer.get_values(), number)
