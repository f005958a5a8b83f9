// Where each frequency of a frame lies among the bands. Band b peaks at b.
${places}

// Of angles that go once round in a frame.
${cosines}

// Adds the power in each band of a frame to `powers`. The frame is ${frame} values at the
// start of `work`, which has room for twice as many, and is overwritten.
static inline void ${name}_add_powers(float *work, float *powers) {
    const size_t n = ${frame};
    float *re = work, *im = work + n, total = 0.0f;
    for (size_t t = 0; t < n; t++) total += re[t];
    for (size_t t = 0; t < n; t++) {  // without its average, and in a Hann window
        float window = 0.5f - 0.5f * ${NAME}_FLOAT(${name}_cosines[t]);
        re[t] = (re[t] - total / (float)n) * window / (float)n;
        im[t] = 0.0f;
    }
    // The fast Fourier transform. Frequency k ends up at k with its bits reversed.
    for (size_t half = n / 2; half > 0; half /= 2) {
        for (size_t k = 0; k < half; k++) {
            size_t angle = k * (n / 2 / half);
            float c = ${NAME}_FLOAT(${name}_cosines[angle]);
            float s = ${NAME}_FLOAT(${name}_cosines[angle + n / 4]);  // minus its sine
            for (size_t i = k; i < n; i += 2 * half) {
                float a = re[i] - re[i + half], b = im[i] - im[i + half];
                re[i] += re[i + half];
                im[i] += im[i + half];
                re[i + half] = a * c - b * s;
                im[i + half] = a * s + b * c;
            }
        }
    }
    for (size_t k = 0; k <= n / 2; k++) {
        size_t i = 0;
        for (size_t bit = 1; bit < n; bit *= 2) i = 2 * i + ((k & bit) != 0);
        float power = re[i] * re[i] + im[i] * im[i], place = ${NAME}_FLOAT(${name}_places[k]);
        int below = (int)floorf(place);
        float part = place - (float)below;
        if (below >= 0 && below < ${bands}) powers[below] += power * (1.0f - part);
        if (below >= -1 && below + 1 < ${bands}) powers[below + 1] += power * part;
    }
}
