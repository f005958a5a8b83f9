// As `dense`, with whole numbers for weights. `figures` has each neuron's step, and then its bias.
function roundedDense(inputs: number[], weights: Buffer, figures: Buffer, neurons: number) {
    const size = weights.length / inputs.length / neurons
    const format = size == 1 ? NumberFormat.Int8LE : NumberFormat.Int16LE
    const sums: number[] = []
    for (let j = 0; j < neurons; j++) {
        let total = 0
        for (let i = 0; i < inputs.length; i++) {
            if (inputs[i]) total += inputs[i] * weights.getNumber(format, size * (i * neurons + j))
        }
        sums.push(total * floatsAt(figures, j, 1)[0] + floatsAt(figures, neurons + j, 1)[0])
    }
    return sums
}
