${space}.onGesture(${space}.Gesture.${first}, function () {
    basic.showString(${space}.lastGesture())
})

export enum Gesture {
${choices}
}

/**
 * Do something each time that the micro:bit makes this gesture.
 */
//% blockId=${space}_on_gesture block="on gesture $gesture" weight=100
export function onGesture(gesture: Gesture, body: () => void): void {
    control.onEvent(EVENT, gesture + 1, body)
    startWatching()
}

/**
 * The name of the latest gesture, or no text before the first.
 */
//% blockId=${space}_last_gesture block="last gesture" weight=90
export function lastGesture(): string {
    startWatching()
    return latest < 0 ? "" : "" + CLASSES[latest]
}

const EVENT = control.allocateEventSource()
// Readings that wait to be kept, as x, y, z, x, y, z, and when the next is due.
const queue: number[] = []
let due = -1
let latest = -1

// Long sums call this often, so that no reading is missed.
function listen(): void {
    if (due < 0 || control.millis() < due) return
    // If the program was busy for long, the lost readings stay lost.
    due = Math.max(due, control.millis() - 200) + 20
    queue.push(input.acceleration(Dimension.X))
    queue.push(input.acceleration(Dimension.Y))
    queue.push(input.acceleration(Dimension.Z))
}

function startWatching(): void {
    if (due >= 0) return
    due = control.millis()
    control.inBackground(() => {
        while (true) {
            listen()
            while (queue.length > 0) keep([queue.shift(), queue.shift(), queue.shift()])
            const found = newGesture()
            if (found >= 0) {
                latest = found
                control.raiseEvent(EVENT, found + 1)
            }
            basic.pause(1)
        }
    })
}
