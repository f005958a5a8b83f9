input.onButtonPressed(Button.A, function () {
    basic.showString(JSON.stringify(${space}.answer(${arguments})))
})

/**
 * The amount that the network predicts. Several amounts, or bits, come as a list.
 */
//% blockId=${space}_answer
//% block=${label}
export function answer(${parameters}): ${result} {
    const row: any[] = ${row}
    return predict(row)
}

function listen(): void {}
