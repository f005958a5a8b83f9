// What ${name}_listen remembers. It must start as zeros, as a static or global one does.
typedef struct {
    ${name}_scratch scratch;
    float probabilities[${NAME}_OUTPUTS];  // of the latest sound
    int16_t samples[${frame}];  // of the next frame
    size_t filled, end;  // samples in that, and frames up to the last loud one
    float room, peak;  // the loudness of the room, and of the sound so far
} ${name}_listener;

// Call this with each sample, ${rate} times a second. When a sound is over, or has gone on for long
// enough, it gives its output, for ${name}_name. At other times, and if it is unfamiliar, it gives -1.
static inline int ${name}_listen(${name}_listener *l, int16_t sample) {
    const int is_steady = ${is_steady};  // Then each window is a sound, however quiet.
    ${name}_sound *sound = &l->scratch.sound;
    l->samples[l->filled++] = sample;
    if (l->filled < ${frame}) return -1;
    float loudness = ${name}_hear_at(l->samples, ${frame}, ${frame} / 2, sound->cells[sound->frames++]);
    for (l->filled = 0; l->filled < ${frame} - ${hop}; l->filled++) {
        l->samples[l->filled] = l->samples[l->filled + ${hop}];
    }
    // The room's loudness falls quickly to that of a frame, and rises slowly.
    if (l->room == 0.0f) l->room = loudness;
    l->room = fmaxf(loudness < l->room ? 0.8f * l->room + 0.2f * loudness : 1.02f * l->room, 1.0f);
    if (is_steady || loudness > fmaxf(${above_room} * l->room, l->peak / 1000.0f)) {
        l->end = sound->frames;
        l->peak = fmaxf(l->peak, loudness);
    }
    if (l->end == 0) {  // Only the few frames before a sound are kept.
        if (sound->frames <= ${reach}) return -1;
        sound->frames = ${reach};
        for (size_t t = 0; t < ${reach}; t++) {
            for (size_t b = 0; b < ${bands}; b++) sound->cells[t][b] = sound->cells[t + 1][b];
        }
        return -1;
    }
    if (sound->frames < (is_steady ? ${window} : ${most}) && sound->frames - l->end < ${pause}) return -1;
    int best = -1;
    if (is_steady || l->peak > ${above_room} * ${above_room} * l->room) {  // or it was a mere rustle
        if (sound->frames > l->end + ${reach}) sound->frames = l->end + ${reach};
        best = ${name}_predict_with(&l->scratch, NULL, 0, l->probabilities);
#ifdef ${NAME}_REACH
        if (l->scratch.unfamiliar) best = -1;
#endif
    }
    sound->frames = l->end = 0;
    l->peak = 0.0f;
    return best;
}
