"""Matching a cell to a category in C, by the same rules as the table encoder."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import CategoryColumn
from glassnet.data.hashing import BASE, PRIME
from glassnet.data.tables.cells.spelling import cased_key
from glassnet.export import c_text as c

_LOOKALIKES = {"'": "\u2018\u2019", '"': "\u201c\u201d", "-": "\u2010\u2011\u2013\u2014\u2212"}

_MATCHES = """\
static inline int {name}_is_digit(char c) {{ return c >= '0' && c <= '9'; }}
static inline int {name}_lower(char c) {{ return c >= 'A' && c <= 'Z' ? c + 32 : c; }}

static inline const char *{name}_after_spaces(const char *cell) {{
    for (;; cell++) {{
        if (cell[0] == '\\302' && cell[1] == '\\240') cell++;  // a no-break space
        else if (*cell != ' ' && (*cell < 9 || *cell > 13)) return cell;
    }}
}}

// If the category goes on with a letter that the cell writes in another way, step past both.
static inline int {name}_respelled(const char **cell, const char **category, int is_cased) {{
    int count = {all} - (is_cased ? {cases} : 0);
    for (int i = 0; i < count; i++) {{
        const char *ours = {name}_spellings[i][0], *theirs = {name}_spellings[i][1];
        const char *a = *category, *b = *cell;
        while ({NAME}_INT8(*ours) && {NAME}_INT8(*ours) == {NAME}_INT8(*a)) ours++, a++;
        while ({NAME}_INT8(*theirs) && (char){NAME}_INT8(*theirs) == *b) theirs++, b++;
        if ({NAME}_INT8(*ours) || {NAME}_INT8(*theirs)) continue;
        *category = a, *cell = b;
        return 1;
    }}
    return 0;
}}

// Whether a cell, in UTF-8, is this category. Stray spaces, a final full stop and the way 7 is
// written do not count, and nor does letter case, unless `is_cased`.
static inline int {name}_matches(const char *cell, const char *category, int is_cased) {{
    if (cell == NULL || {NAME}_INT8(*category) == 0) return 0;
    const char *end = category;
    while ({name}_is_digit((char){NAME}_INT8(*end))) end++;
    int is_whole = {NAME}_INT8(*end) == 0;
    cell = {name}_after_spaces(cell);
    while (is_whole && cell[0] == '0' && {name}_is_digit(cell[1])) cell++;
    for (char wanted; (wanted = (char){NAME}_INT8(*category)) != '\\0';) {{
        if (wanted == ' ') {{
            if (cell == {name}_after_spaces(cell)) return 0;
            cell = {name}_after_spaces(cell), category++;
        }} else if (!{name}_respelled(&cell, &category, is_cased)) {{
            if (is_cased ? *cell != wanted : {name}_lower(*cell) != {name}_lower(wanted)) return 0;
            cell++, category++;
        }}
    }}
    int has_zero = is_whole && (*cell == '.' || *cell == ',') && cell[1] == '0';
    if (has_zero) cell += cell[2] == '0' ? 3 : 2;
    if (*cell == '.') cell++;
    return *{name}_after_spaces(cell) == '\\0';
}}"""

_HASH = """\
// A category that could be a person is known only by this. In `letters`, a space comes before the
// forms of each letter.
static inline float {name}_hash(const char *cell, const char *letters, uint32_t hash) {{
    for (; cell != NULL && *cell != '\\0'; cell++) {{
        if (*cell == ' ' || (*cell & 0xC0) == 0x80) continue;  // within a character of UTF-8
        uint32_t number = 0;
        size_t size = 1;
        while ((cell[size] & 0xC0) == 0x80) size++;
        for (const char *form = letters; {NAME}_INT8(*form); form++) {{
            size_t same = 0;
            number += {NAME}_INT8(*form) == ' ';
            while (same < size && cell[same] == (char){NAME}_INT8(form[same])) same++;
            if (same < size) continue;
            hash = (hash * {base} + number) % {prime};
            break;
        }}
    }}
    return (float)hash;
}}"""


def category_definitions(name: str, columns: Sequence[CategoryColumn]) -> tuple[list[str], int]:
    """The tables and the matching function, and the bytes of flash that the tables take."""
    flash, definitions, size, letters = f"{name.upper()}_FLASH", [], 0, set[str]()
    for number, column in enumerate(columns):
        if column.hashing:
            forms = "".join(f" {forms}" for forms in column.hashing.letters)
            definitions += [
                f"static const char {name}_letters{number}[] {flash} = {c.string(forms)};",
                c.array(f"{name}_hashes{number}", np.array(column.hashes, np.float32), flash),
            ]
            size += len(forms.encode()) + 1 + 4 * column.width
            continue
        texts = [cased_key(category) for category in column.categories]
        longest = max(len(text.encode()) for text in texts) + 1
        declaration = f"static const char {name}_categories{number}[][{longest}] {flash} ="
        table = c.block(declaration, [f"{c.string(text)}," for text in texts])
        definitions.append(f"// The categories of {c.string(column.name)}.\n{table};")
        size += longest * len(texts)
        letters.update(*texts)

    exact = [(letter, other) for letter in sorted(letters) for other in _forms(letter)]
    cases = [
        (letter, other)
        for letter in sorted(letters)
        if not letter.isascii()
        for case in sorted({letter.lower(), letter.upper(), letter.casefold()} - {letter})
        for other in (case, *_forms(case))
    ]
    pairs = [*exact, *cases] or [("", "")]
    longest = max(len(text.encode()) for pair in pairs for text in pair) + 1
    declaration = f"static const char {name}_spellings[][2][{longest}] {flash} ="
    table = c.block(declaration, [f"{{{c.string(a)}, {c.string(b)}}}," for a, b in pairs])
    counts = {"cases": len(cases), "all": len(exact) + len(cases)}
    definitions += [
        f"// A letter, and another way to write it. Other cases come last.\n{table};",
        _MATCHES.format(name=name, NAME=name.upper(), **counts),
    ]
    if any(column.hashing for column in columns):
        definitions.append(_HASH.format(name=name, NAME=name.upper(), base=BASE, prime=PRIME))
    return definitions, size + 2 * longest * len(pairs)


def _forms(letter: str) -> list[str]:
    """With its accent apart, as macOS writes it, or as a word processor would print it."""
    apart = unicodedata.normalize("NFD", letter)
    return [apart] * (apart != letter) + list(_LOOKALIKES.get(letter, ""))
