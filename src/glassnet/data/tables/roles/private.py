"""Which categories could be people. Those are hashed, so to suspect too many costs little."""

import re
from collections.abc import Sequence

from glassnet.data.tables.cells.spelling import differ_by_case, words_of

_PERSON = re.compile(
    "(user|person|patient|customer|client|student|pupil|employee|participant|subject|respondent"
    "|child|member|passenger|player|athlete|speaker|writer|teacher|doctor|driver)(id)?"
)
_NUMBERING = {"id", "no", "nr", "number", "code", "#", "name"}
_THING = re.compile(
    "species|breed|island|country|region|city|town|colou?r|brand|make|product|fuel|weather|season"
    "|month|weekday|sex|gender"
)
_ANSWER = re.compile("yes|true|female|never|often|agree|good|low|high|small|large|monday|january")
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^\+?(\d[-. ()]{0,2}){7,}$")
_FEW = 12


def names_a_person(name: str) -> bool:
    """Such as "Pupil", "patient_id" or "Subject no", but not "Age of patient"."""
    words = [word for word in words_of(name) if word not in _NUMBERING]
    return len(words) == 1 and _PERSON.fullmatch(words[0]) is not None


def could_be_people(name: str, texts: Sequence[str]) -> bool:
    """Unless the heading or the distinct `texts` show that they are something else."""
    last = (words_of(name) or [""])[-1]
    if any(map(is_contact, texts)):
        return True
    answers = sum(bool(_ANSWER.fullmatch(text.lower())) for text in texts)
    are_full_names = 2 * sum(" " in text and text.istitle() for text in texts) > len(texts)
    if 5 * answers >= len(texts) or differ_by_case(texts):
        return False
    if _THING.fullmatch(last) and not are_full_names:
        return False
    if names_a_person(name) or last in ("name", "by", "to", "who", "initials"):
        return not all(text.isdecimal() for text in texts)
    return 4 * sum(_is_like_a_name(text, len(texts) > _FEW) for text in texts) >= len(texts)


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None


def _is_like_a_name(text: str, has_many_peers: bool) -> bool:
    """Okafor, ngozi okafor, 3 Elm Road and 王伟 are, but red, B2 and "By bus" are not."""
    words = re.findall(r"[^\W\d_]{2,}", text)
    if text.islower():
        return len(words) > 1 or (bool(words) and has_many_peers)
    return bool(words) and not words[-1].islower()
