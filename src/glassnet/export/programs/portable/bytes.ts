// As `dense`, with a byte for each weight. `figures` has each neuron's step, and then its bias.
function denseOfBytes(inputs: number[], weights: Buffer, figures: Buffer, neurons: number) {
    const sums: number[] = []
    for (let j = 0; j < neurons; j++) {
        let total = 0
        for (let i = 0; i < inputs.length; i++) {
            if (inputs[i]) total += inputs[i] * weights.getNumber(NumberFormat.Int8LE, i * neurons + j)
        }
        sums.push(total * floatsAt(figures, j, 1)[0] + floatsAt(figures, neurons + j, 1)[0])
    }
    return sums
}
