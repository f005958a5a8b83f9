function floatsAt(packed: Buffer, start: number, count: number): number[] {
    listen()
    return unpacked(packed, NumberFormat.Float32LE, 4, start, count)
}

function doublesAt(packed: Buffer, start: number, count: number): number[] {
    return unpacked(packed, NumberFormat.Float64LE, 8, start, count)
}

function unpacked(packed: Buffer, format: NumberFormat, size: number, start: number, count: number) {
    const values: number[] = []
    for (let i = start; i < start + count; i++) values.push(packed.getNumber(format, size * i))
    return values
}

// With single spaces. An empty cell is null, NaN or "".
function asText(cell: any): string {
    if (cell === null || cell === undefined || (typeof cell == "number" && isNaN(cell))) return ""
    let text = ""
    for (const letter of "" + cell) {
        if (" \t\n\r".indexOf(letter) < 0) text += letter
        else if (text != "" && text[text.length - 1] != " ") text += " "
    }
    return text.trim()
}

// parseFloat would take "1,5" for 1.
function asNumber(cell: any): number {
    if (typeof cell == "number") return cell
    if (typeof cell == "boolean") return cell ? 1 : 0
    const text = asText(cell)
    for (let i = 0; i < text.length; i++) {
        const allowed = i == 0 ? "0123456789.+-" : text.indexOf(".") == i ? "." : "0123456789"
        if (allowed.indexOf(text[i]) < 0) return NaN
    }
    return parseFloat(text)
}

function sorted(values: number[]): number[] {
    return values.slice().sort((a, b) => a - b)
}
