// A sound's spectrogram. Each power is kept as its logarithm, which halves the memory.
typedef struct {
    uint16_t cells[${most}][${bands}];
    size_t frames;
} ${name}_sound;

// Fills a row of cells from the frame in `work`, and gives its loudness.
static inline float ${name}_hear_frame(float *work, uint16_t *row) {
    float powers[${bands}] = {0.0f}, loudness = 0.0f;
    ${name}_add_powers(work, powers);
    for (size_t b = 0; b < ${bands}; b++) {
        row[b] = (uint16_t)(3600.0f * log10f(fmaxf(powers[b] * 1e8f, 1.0f)) + 0.5f);
        loudness += powers[b];
    }
    return loudness;
}

static inline float ${name}_power(uint16_t cell) {
    return cell ? powf(10.0f, (float)cell / 3600.0f - 8.0f) : 0.0f;
}

// The same for the frame of a clip that is centred on sample t.
static inline float ${name}_hear_at(const int16_t *samples, size_t count, size_t t, uint16_t *row) {
    float work[2 * ${frame}];
    for (size_t i = 0; i < ${frame}; i++) {
        size_t at = t + i < ${frame} / 2 ? 0 : t + i - ${frame} / 2;
        work[i] = count ? (float)samples[at < count ? at : count - 1] : 0.0f;
    }
    return ${name}_hear_frame(work, row);
}

// Of a clip that is too long to keep, the silence goes, and then what is far from its loudest.
static inline void ${name}_hear(${name}_sound *sound, const int16_t *samples, size_t count) {
    size_t frames = count ? (count - 1) / ${hop} + 1 : 1, first = 0;
    if (frames > ${most}) {
        uint16_t *row = sound->cells[0];
        size_t peak = 0, last = frames - 1;
        float loudest = 0.0f;
        for (size_t t = 0; t < frames; t++) {
            float loudness = ${name}_hear_at(samples, count, t * ${hop}, row);
            if (loudness > loudest) loudest = loudness, peak = t;
        }
        float least = loudest * ${quiet}f * ${quiet}f;
        while (${name}_hear_at(samples, count, first * ${hop}, row) < least) first++;
        while (${name}_hear_at(samples, count, last * ${hop}, row) < least) last--;
        first = first < ${reach} ? 0 : first - ${reach};
        if (last + ${reach} >= first + ${most} && peak > first + ${most} / 2) first = peak - ${most} / 2;
        if (first > frames - ${most}) first = frames - ${most};
    }
    sound->frames = frames < ${most} ? frames : ${most};
    for (size_t t = 0; t < sound->frames; t++) {
        ${name}_hear_at(samples, count, (first + t) * ${hop}, sound->cells[t]);
    }
}

// Once the cells are levels: that of band b, `by` frames after frame t. Past the ends it is 0.
static inline float ${name}_bels(const ${name}_sound *sound, size_t t, int by, size_t b) {
    size_t at = t + (size_t)by;  // Before the start, this wraps round.
    return at < sound->frames ? (float)sound->cells[at][b] / 10000.0f : 0.0f;
}

// Adds `gain` times the first few shapes of a spectrum to f. This is the cosine transform.
static inline void ${name}_add_shapes(float *f, const float *spectrum, float gain) {
    for (size_t n = 0; n < ${shapes}; n++) {
        for (size_t b = 0; b < ${bands}; b++) {
            float angle = 3.14159265f * ((float)b + 0.5f) * (float)n / ${bands};
            f[n] += gain * spectrum[b] * cosf(angle) / 5.0f;
        }
    }
}

// The same, for the average spectrum `by` frames after the frames that these shares pick out.
static inline void ${name}_add_part(
    float *f, const ${name}_sound *sound, const float *shares, int by, float gain
) {
    float spectrum[${bands}] = {0.0f}, total = 0.0f;
    for (size_t t = 0; t < sound->frames; t++) {
        for (size_t b = 0; b < ${bands}; b++) spectrum[b] += shares[t] * ${name}_bels(sound, t, by, b);
        total += shares[t];
    }
    ${name}_add_shapes(f, spectrum, gain / total);
}

// The ${NAME}_FEATURES numbers that sum a sound up. Its cells are turned into levels on the way.
static inline void ${name}_features(${name}_sound *sound, float *f) {
    const size_t frames = sound->frames;
    float weights[${most}], shares[${most}], loudest = 0.0f, total = 0.0f, middle = 0.0f;
    for (size_t t = 0; t < frames; t++) {
        weights[t] = ${tiny}f;
        for (size_t b = 0; b < ${bands}; b++) weights[t] += ${name}_power(sound->cells[t][b]);
        loudest = fmaxf(loudest, weights[t]);
    }
    for (size_t t = 0; t < frames; t++) {
        total += weights[t] = fmaxf(sqrtf(weights[t] / loudest) - ${quiet}f, 0.0f);
        for (size_t b = 0; b < ${bands}; b++) {
            float level = log10f(${name}_power(sound->cells[t][b]) / loudest / ${depth}f + 1.0f);
            sound->cells[t][b] = (uint16_t)(10000.0f * level + 0.5f);
        }
    }
    for (size_t t = 0; t < frames; t++) middle += (weights[t] /= total) * (float)t;

    for (size_t i = 0; i < ${NAME}_FEATURES; i++) f[i] = 0.0f;
    float *changes = f + ${parts} * ${shapes}, *ends = changes + ${parts} * ${shapes};
    float *overall = ends + 2 * ${shapes}, *average = overall + 3 * ${shapes};
    float spread[${bands}], jitter[${bands}], mean = 0.0f, length = 1.0f;
    for (size_t b = 0; b < ${bands}; b++) {
        float squares = 0.0f, steps = 0.0f;
        for (size_t t = 0; t < frames; t++) average[b] += weights[t] * ${name}_bels(sound, t, 0, b);
        for (size_t t = 0; t < frames; t++) {
            float level = ${name}_bels(sound, t, 0, b);
            squares += weights[t] * (level - average[b]) * (level - average[b]);
            steps += weights[t] * fabsf(level - ${name}_bels(sound, t, -1, b));
        }
        spread[b] = logf(sqrtf(squares) + ${floor}f);
        jitter[b] = logf(steps + ${floor}f);
        mean += average[b] / ${bands};
    }
    for (size_t k = 0; k < ${parts}; k++) {
        float clock = 0.0f;
        for (size_t t = 0; t < frames; clock += weights[t++]) {
            float gap = (clock + weights[t] / 2.0f) * ${parts} - 0.5f - (float)k;
            shares[t] = weights[t] * (expf(-2.0f * gap * gap) + ${tiny}f);
        }
        ${name}_add_part(f + k * ${shapes}, sound, shares, 0, 1.0f);
        ${name}_add_shapes(f + k * ${shapes}, average, -${own_tone}f);
        ${name}_add_part(changes + k * ${shapes}, sound, shares, 1, 1.0f);
        ${name}_add_part(changes + k * ${shapes}, sound, shares, -2, -1.0f);
        if (k == 0) ${name}_add_part(ends, sound, shares, -${reach}, 1.0f);
        if (k == ${parts} - 1) ${name}_add_part(ends + ${shapes}, sound, shares, ${reach}, 1.0f);
    }
    ${name}_add_shapes(overall, average, 1.0f);
    ${name}_add_shapes(overall + ${shapes}, spread, 1.0f);
    ${name}_add_shapes(overall + 2 * ${shapes}, jitter, 1.0f);
    for (size_t b = 0; b < ${bands}; b++) average[b] -= mean;
    for (size_t t = 0; t < frames; t++) length += weights[t] * ((float)t - middle) * ((float)t - middle);
    average[${bands}] = logf(fminf(sqrtf(length), ${longest}));
}
