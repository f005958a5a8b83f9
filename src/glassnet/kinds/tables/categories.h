static inline int ${name}_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int ${name}_lower(char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

static inline const char *${name}_after_spaces(const char *cell) {
    for (;; cell++) {
        if (cell[0] == '\302' && cell[1] == '\240') cell++;  // a no-break space
        else if (*cell != ' ' && (*cell < 9 || *cell > 13)) return cell;
    }
}

// If the category goes on with a letter that the cell writes in another way, step past both.
static inline int ${name}_respelled(const char **cell, const char **category, int is_cased) {
    int count = ${all} - (is_cased ? ${cases} : 0);
    for (int i = 0; i < count; i++) {
        const char *ours = ${name}_spellings[i][0], *theirs = ${name}_spellings[i][1];
        const char *a = *category, *b = *cell;
        while (${NAME}_INT8(*ours) && ${NAME}_INT8(*ours) == ${NAME}_INT8(*a)) ours++, a++;
        while (${NAME}_INT8(*theirs) && (char)${NAME}_INT8(*theirs) == *b) theirs++, b++;
        if (${NAME}_INT8(*ours) || ${NAME}_INT8(*theirs)) continue;
        *category = a, *cell = b;
        return 1;
    }
    return 0;
}

// Whether a cell, in UTF-8, is this category. Stray spaces, a final full stop and the way 7 is
// written do not count, and nor does letter case, unless `is_cased`.
static inline int ${name}_matches(const char *cell, const char *category, int is_cased) {
    if (cell == NULL || ${NAME}_INT8(*category) == 0) return 0;
    const char *end = category;
    while (${name}_is_digit((char)${NAME}_INT8(*end))) end++;
    int is_whole = ${NAME}_INT8(*end) == 0;
    cell = ${name}_after_spaces(cell);
    while (is_whole && cell[0] == '0' && ${name}_is_digit(cell[1])) cell++;
    for (char wanted; (wanted = (char)${NAME}_INT8(*category)) != '\0';) {
        if (wanted == ' ') {
            if (cell == ${name}_after_spaces(cell)) return 0;
            cell = ${name}_after_spaces(cell), category++;
        } else if (!${name}_respelled(&cell, &category, is_cased)) {
            if (is_cased ? *cell != wanted : ${name}_lower(*cell) != ${name}_lower(wanted)) return 0;
            cell++, category++;
        }
    }
    int has_zero = is_whole && (*cell == '.' || *cell == ',') && cell[1] == '0';
    if (has_zero) cell += cell[2] == '0' ? 3 : 2;
    if (*cell == '.') cell++;
    return *${name}_after_spaces(cell) == '\0';
}
