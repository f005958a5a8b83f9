// For each class: its least movement, and 2 if coming to rest can be it. Then its pose,
// which a rest or a mere turn must end in: which way gravity points, and the least pull that way.
${rules}

// The spread of the three axes together, in g.
static inline float ${name}_movement(const float *readings) {
    float averages[3] = {0.0f, 0.0f, 0.0f}, total = 0.0f;
    for (size_t i = 0; i < 3; i++) {
        for (size_t t = 0; t < ${NAME}_READINGS; t++) averages[i] += readings[3 * t + i];
        averages[i] /= ${NAME}_READINGS;
        total += ${name}_together(readings, ${length}, averages, i, i, 0);
    }
    return sqrtf(total);
}

// Whether the board only went from one tilt to another: straight, or with an even pull.
static inline int ${name}_is_turn(const float *readings) {
    float change = 0.0f, span = 0.0f;
    for (size_t i = 0;; i++) {
        float first = ${name}_value(readings, 0, i), last = first, highest = first, lowest = first;
        for (size_t t = 1; t < ${length}; t++) {
            last = ${name}_value(readings, t, i);
            if (last > highest) highest = last;
            if (last < lowest) lowest = last;
        }
        float range = highest - lowest;
        if (i == 3) return change > 0.85f * span || (change > 1.0f && change > 4.0f * range);
        change += fabsf(last - first);
        span += range;
    }
}

// What ${name}_watch remembers. It must start as zeros, as a static or global one does.
typedef struct {
    float readings[${NAME}_READINGS * 3];  // the oldest first
    float lately[3];  // a running average of each axis
    int count;  // readings so far, which goes back by ${hop} at each answer
    int calm, age;  // readings since the last one that moved, and since the movement began
    int named, rival, streak, pose;  // classes count from 1 here, so that 0 is none
} ${name}_watcher;

static inline void ${name}_keep(${name}_watcher *w, float x, float y, float z) {
    const float reading[3] = {${name}_clipped(x), ${name}_clipped(y), ${name}_clipped(z)};
    const size_t kept = (${NAME}_READINGS - 1) * 3;
    float change = 0.0f;
    if (w->count == 0) w->calm = ${calm};
    for (size_t i = 0; i < kept; i++) w->readings[i] = w->readings[i + 3];
    for (size_t i = 0; i < 3; i++) {
        if (w->count == 0) w->lately[i] = reading[i];
        w->readings[kept + i] = reading[i];
        change += fabsf(reading[i] - w->lately[i]);
        w->lately[i] += (reading[i] - w->lately[i]) / ${slowness}f;
    }
    if (w->age > 0 && w->age < 30000) w->age++;
    if (w->calm < 30000) w->calm++;
    if (change > ${moving}f || x * x + y * y + z * z < 0.25f) {  // Under half a g, it is falling.
        if (w->calm > ${calm}) {
            w->age = 1;
            w->named = 0;
        }
        w->calm = 0;
    }
}

// Call this ${rate} times a second, with the accelerometer's reading in g. It gives a gesture's
// output, for ${name}_name, once for each movement. At other times, and if unsure of a movement
// or unfamiliar with it, it gives -1.
static inline int ${name}_watch(${name}_watcher *w, float x, float y, float z) {
    ${name}_keep(w, x, y, z);
    if (++w->count < ${NAME}_READINGS) return -1;
    w->count -= ${hop};
    // The best moment to ask is when the movement is in the middle of the readings.
    int is_moving = w->age > 0, soonest = ${NAME}_READINGS - ${hop} / 2;
    if (is_moving ? w->age + w->calm < soonest : w->calm < ${NAME}_READINGS) return -1;
    float probabilities[${NAME}_OUTPUTS];
    int best = ${name}_predict(w->readings, ${NAME}_READINGS, probabilities);
    const float *rule = ${name}_rules[best];
    int sure = probabilities[best] >= ${sure}f ? best + 1 : 0;
    float pull = 0.0f;
    for (size_t i = 0; i < 3; i++) pull += ${NAME}_FLOAT(rule[2 + i]) * w->lately[i];
    int is_posed = pull >= ${NAME}_FLOAT(rule[5]);
    if (is_moving) {
        if (w->calm >= ${calm}) w->age = 0;
        w->streak = sure != w->rival ? 1 : w->streak + (w->streak < ${NAME}_READINGS);
        w->rival = sure;
        if (!sure || sure == w->named) return -1;
        if (${name}_movement(w->readings) < ${NAME}_FLOAT(rule[0])) return -1;
#ifdef ${NAME}_REACH  // It is unfamiliar. A window seldom sits on a movement as a recording does.
        if (${name}_shared()->distance > ${leeway}f * (float)${NAME}_REACH) return -1;
#endif
        if (!is_posed && ${name}_is_turn(w->readings)) return -1;
        // One movement turns into another only if that keeps up.
        if (w->named && w->streak * ${hop} <= ${NAME}_READINGS) return -1;
        w->named = sure;
        return best;
    }
    int resting = (int)${NAME}_FLOAT(rule[1]);
    int last = w->pose;  // The pose that it starts in is not announced.
    w->pose = sure && resting && is_posed ? sure : -1;
    return w->pose > 0 && last != 0 && last != sure && resting == 2 ? best : -1;
}
