// A category that could be a person is known only by this. In `letters`, a space comes before the
// forms of each letter.
static inline float ${name}_hash(const char *cell, const char *letters, uint32_t hash) {
    for (; cell != NULL && *cell != '\0'; cell++) {
        if (*cell == ' ' || (*cell & 0xC0) == 0x80) continue;  // within a character of UTF-8
        uint32_t number = 0;
        size_t size = 1;
        while ((cell[size] & 0xC0) == 0x80) size++;
        for (const char *form = letters; ${NAME}_INT8(*form); form++) {
            size_t same = 0;
            number += ${NAME}_INT8(*form) == ' ';
            while (same < size && cell[same] == (char)${NAME}_INT8(form[same])) same++;
            if (same < size) continue;
            hash = (hash * ${base} + number) % ${prime};
            break;
        }
    }
    return (float)hash;
}
