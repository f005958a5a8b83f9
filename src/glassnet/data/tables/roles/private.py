"""Which columns are about people, and which categories could name one."""

import re

from glassnet.data.tables.cells.spelling import words_of

_PERSON = re.compile(
    "(user|person|patient|customer|client|student|pupil|employee|participant|subject|respondent"
    "|child|member|passenger|player|athlete|speaker|writer|teacher|doctor|driver)(id)?"
)
_NUMBERING = {"id", "no", "nr", "number", "code", "#", "name"}
_ANSWERS = re.compile(
    r"\b(yes|no|not|none|true|false|maybe|other|unknown|(fe)?male|never|rarely|seldom|sometimes"
    r"|often|usually|always|daily|weekly|monthly|(dis)?agree|strongly|somewhat|neutral|neither"
    r"|nor|or|to|very|low|medium|high)\b"
)
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^(?!([12]\d{3}[- ]*){2}$)\+?(\d[-. ()]{0,2}){7,}$")


def unnumbered(name: str) -> str:
    """What a heading numbers or names: "order" for "Order no"."""
    return " ".join(word for word in words_of(name) if word not in _NUMBERING)


def names_a_person(name: str) -> bool:
    """Such as "Pupil", "patient_id" or "Subject no", but not "Age of patient"."""
    return _PERSON.fullmatch(unnumbered(name)) is not None


def could_be_a_name(text: str) -> bool:
    """Nearly any word is somebody's name. Only 18-24, B2 and a survey's stock answers are not."""
    letters = "".join(filter(str.isalpha, _ANSWERS.sub("", text.lower())))
    return len(letters) > 1 or not letters.isascii() or is_contact(text)


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None
