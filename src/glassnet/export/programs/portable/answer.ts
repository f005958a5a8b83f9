input.onButtonPressed(Button.A, function () {
    basic.showString(${space}.answer(${arguments}))
})

let latest = 0

/**
 * The name of the likeliest class.
 */
//% blockId=${space}_answer weight=100
//% block=${label}
export function answer(${parameters}): string {
    const row: any[] = ${row}
    const chances = probabilities(row)
    latest = chances[placeOfLargest(chances)]
    return "" + CLASSES[placeOfLargest(chances)]
}

/**
 * The probability of the latest answer, from 0 to 1.
 */
//% blockId=${space}_confidence block="confidence" weight=90
export function confidence(): number {
    return latest
}

function listen(): void {}
