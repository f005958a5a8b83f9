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
    const size_t lags[2] = {${short_lag}, ${long_lag}};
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
${totals}}
