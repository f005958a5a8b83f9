"""A row in JavaScript, and in words for those who read the JSON."""

from pathlib import Path

JAVASCRIPT = "".join(
    Path(__file__).with_name(name).read_text("utf-8") for name in ("inputs.js", "sentences.js")
)
IN_WORDS = (
    "A number column gives an input for each of its curves: ys interpolated at xs, flat beyond the"
    " ends, of the value modulo any period. A plain number gives (value - centre) / scale."
    " A category with `hashing` matches a cell of the same hash: from the salt, for each character"
    " that is in the nth of `letters`, hash = (hash * 36 + n) modulo 999983."
    " For a text column, see fromSentence in the JavaScript export."
)
