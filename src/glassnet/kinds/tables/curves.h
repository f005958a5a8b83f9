// The next input of a number column. Its period, its input for an empty cell, its base and its
// count of lines are at `*at`, and then each line's low, high, start and slope.
static inline float ${name}_next_input(${T} value, int is_empty, const ${T} **at) {
    ${T} period = ${NAME}_FLOAT((*at)[0]), input = ${NAME}_FLOAT((*at)[is_empty ? 1 : 2]);
    size_t lines = (size_t)${NAME}_FLOAT((*at)[3]);
    if (period > 0) value -= period * ${floor}(value / period);
    for (*at += 4; lines > 0; lines--, *at += 4) {
        ${T} low = ${NAME}_FLOAT((*at)[0]), high = ${NAME}_FLOAT((*at)[1]);
        ${T} within = value < low ? low : value > high ? high : value;
        if (!is_empty) input += (within - ${NAME}_FLOAT((*at)[2])) * ${NAME}_FLOAT((*at)[3]);
    }
    return (float)input;
}
