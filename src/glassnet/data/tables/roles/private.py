"""Which columns are about people, and which categories could name one."""

import re
from collections.abc import Collection

from glassnet.data.tables.cells.spelling import words_of

_PERSON = re.compile(
    "(user|person|patient|customer|client|student|pupil|employee|participant|subject|respondent"
    "|child|member|passenger|player|athlete|speaker|writer|teacher|doctor|driver)(id)?"
)
_NUMBERING = {"id", "no", "nr", "number", "code", "#", "name"}
# Closed sets of everyday words. Those in the second half of each are also names, as June and Green
# are, and count as everyday only beside one from the first half.
_EVERYDAY = (
    (
        "yes no not none true false maybe other unknown never rarely seldom sometimes often usually"
        " always daily weekly monthly agree disagree strongly somewhat neutral neither nor or and"
        " to by on off very low medium high left right both male female boy boys girl girls",
        "",
    ),
    ("monday tuesday wednesday thursday friday saturday wed fri", "sunday mon tue thu sat sun"),
    ("morning afternoon evening night weekday weekend", "day noon"),
    (
        "january february july september october november december feb apr sep oct nov",
        "march april may june august jan mar jun jul aug dec",
    ),
    ("spring", "summer autumn fall winter"),
    ("east northeast northwest southeast southwest", "north south west"),
    ("bus car walk walking bike bicycle cycle train tram taxi scooter subway", "foot"),
    ("red orange yellow blue purple pink", "green brown black white grey gray"),
    ("rainy cloudy windy hot cold mild wet dry", "sunny warm"),
    ("bad poor excellent", "good fair"),
    ("large", "small"),
    ("rural suburban", "urban"),
)
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^(?!([12]\d{3}[- ]*){2}$)\+?(\d[-. ()]{0,2}){7,}$")


def unnumbered(name: str) -> str:
    """What a heading numbers or names: "order" for "Order no"."""
    return " ".join(word for word in words_of(name) if word not in _NUMBERING)


def names_a_person(name: str) -> bool:
    """Such as "Pupil", "patient_id" or "Subject no", but not "Age of patient"."""
    return _PERSON.fullmatch(unnumbered(name)) is not None


def could_be_names(texts: Collection[str]) -> bool:
    """Nearly any word is somebody's name. Only 18-24, B2 and sets of everyday words are not."""
    spelled = (re.findall(r"[^\W\d_]+", text.lower()) for text in texts)
    words = {w for each in spelled if not re.fullmatch("[a-z]", "".join(each)) for w in each}
    for plain, also_names in _EVERYDAY:
        if not words.isdisjoint(plain.split()):
            words -= {*plain.split(), *also_names.split()}
    return bool(words) or any(map(is_contact, texts))


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None
