$if rounds_values
// Between layers, each value is kept as the nearest of 256 levels.
static inline uint8_t ${name}_level(float x) {
    return x >= 255.0f ? 255 : x > 0.0f ? (uint8_t)(x + 0.5f) : 0;
}

$end
$if is_narrow
// Weights run from -7 to 7. Each is stored with 8 added, two in a byte.
static inline int ${name}_half(const uint8_t *row, size_t i) {
    uint8_t byte = (uint8_t)${NAME}_INT8(row[i / 2]);
    return (i % 2 ? byte >> 4 : byte & 15) - 8;
}
$end
