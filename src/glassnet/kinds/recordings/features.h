$if has_gravity
static inline float ${name}_clipped(float g) {
    return g > ${range}f ? ${range}f : g < -${range}f ? -${range}f : g;
}

$end
// Channel i of reading t.
static inline float ${name}_value(const float *readings, size_t t, size_t i) {
$if is_slowed
    // The network sees 50 readings a second, so this one may lie between two that were given.
    uint32_t at = (uint32_t)t * ${hundredths};
    const float *before = readings + at / 100 * ${NAME}_CHANNELS;
    const float *after = at % 100 ? before + ${NAME}_CHANNELS : before;
    float reading[${NAME}_CHANNELS], part = (float)(at % 100) / 100.0f;
    for (size_t k = 0; k < ${NAME}_CHANNELS; k++) {
        reading[k] = before[k] + (after[k] - before[k]) * part;
    }
$end
$if not is_slowed
    const float *reading = readings + t * ${NAME}_CHANNELS;
$end
$if has_gravity
    if (i < 3) return ${name}_clipped(reading[i]);
    if (i < ${NAME}_CHANNELS) return reading[i] / ${NAME}_FLOAT(${name}_sizes[i]);
    float x = ${name}_clipped(reading[0]), y = ${name}_clipped(reading[1]);
    float z = ${name}_clipped(reading[2]);
    return sqrtf(x * x + y * y + z * z);  // the strength, which follows the channels
$end
$if not has_gravity
    return reading[i] / ${NAME}_FLOAT(${name}_sizes[i]);
$end
}

$if frame
${spectrum}

$end
// The average of channel i times channel j, `lag` readings later. The end joins the start.
static inline float ${name}_together(
    const float *readings, size_t count, const float *averages, size_t i, size_t j, size_t lag
) {
    float total = 0.0f;
    for (size_t t = 0, later = lag % count; t < count; t++) {
        float first = ${name}_value(readings, t, i) - averages[i];
        total += first * (${name}_value(readings, later, j) - averages[j]);
        if (++later == count) later = 0;
    }
    return total / (float)count;
}

// The ${NAME}_FEATURES numbers that sum up a recording of two readings or more.
static inline void ${name}_features(const float *readings, size_t count, float *f) {
    const size_t lags[2] = {${lags}};
    float averages[${series}], sizes[${series}];
    for (size_t i = 0; i < ${series}; i++) {
        float last = ${name}_value(readings, 0, i), highest = last, lowest = last;
        float total = 0.0f, steps = 0.0f;
        for (size_t t = 0; t < count; t++) {
            float value = ${name}_value(readings, t, i);
            if (value > highest) highest = value;
            if (value < lowest) lowest = value;
            total += value;
            steps += (value - last) * (value - last);
            last = value;
        }
        averages[i] = total / (float)count;
        float spread = sqrtf(${name}_together(readings, count, averages, i, i, 0));
        float jitter = sqrtf(steps / (float)(count - 1)), size = spread + ${spread_floor}f;
        sizes[i] = size;
        *f++ = averages[i];
        *f++ = highest;
        *f++ = lowest;
        *f++ = spread;
        *f++ = logf(size);
        *f++ = jitter;
        *f++ = logf(jitter + ${jitter_floor}f);
        *f++ = jitter / size;  // pace
        *f++ = (highest - lowest) / size / 4.0f;  // spikiness
        for (size_t k = 0; k < 2; k++) {  // smoothness and slowness
            *f++ = ${name}_together(readings, count, averages, i, i, lags[k]) / size / size;
        }
    }
    for (size_t i = 0; i != ${pairs}; i++) {
        size_t j = ${partner};
        float size = sizes[i] * sizes[j];
        *f++ = ${name}_together(readings, count, averages, i, j, 0) / size;
        for (size_t k = 0; k < 2; k++) {
            float before = ${name}_together(readings, count, averages, i, j, lags[k]);
            *f++ = (before - ${name}_together(readings, count, averages, j, i, lags[k])) / size;
        }
    }
$if has_gravity
    float movement = 0.0f, pull = 0.0f;
    for (size_t i = 0; i < 3; i++) {
        movement += (sizes[i] - ${spread_floor}f) * (sizes[i] - ${spread_floor}f);
        pull += averages[i] * averages[i];
    }
    *f++ = logf(sqrtf(movement) + ${spread_floor}f);
    *f++ = sqrtf(pull);
$end
$if frame
    for (size_t i = 0; i < ${NAME}_CHANNELS; i++, f += ${bands}) {
        float work[2 * ${frame}], frames = 0.0f;
        for (size_t b = 0; b < ${bands}; b++) f[b] = 0.0f;
        for (size_t start = 0; start + ${frame} <= count; start += ${frame} / 2, frames++) {
            for (size_t t = 0; t < ${frame}; t++) work[t] = ${name}_value(readings, start + t, i);
            ${name}_add_powers(work, f);
        }
        for (size_t b = 0; b < ${bands}; b++) f[b] = log10f(f[b] / fmaxf(frames, 1.0f) + ${floor}f);
    }
$end
}
