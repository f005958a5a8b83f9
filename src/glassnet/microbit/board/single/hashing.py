# A category that could be a person is known only by a hash of its text.


def hashed(cell, code):
    # The code is h, six digits of salt, and then a space before the forms of each letter.
    value, letters = int(code[1:7]), code[7:]
    for char in cell:
        if char != " " and char in letters:
            value = (value * 36 + letters[: letters.find(char)].count(" ")) % 999983
    return value
