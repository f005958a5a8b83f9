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
# Each word of a text must be here, so one Mr Small does not make a staff list readable.
_ORDINARY = re.compile(
    "yes|no|not|none|true|false|maybe|other|unknown|ok|(fe)?male|boy|girl|(wo)?man|left|right|both"
    "|never|rarely|seldom|sometimes|often|usually|always|daily|(week|month|year)(ly|day|end)?"
    "|(dis)?agree|strongly|somewhat|neutral|neither|nor|very|good|bad|poor|fair|excellent|average"
    "|low|medium|moderate|high|small|large|big|hot|warm|mild|cold|wet|dry|new|old|pass|fail"
    "|red|orange|yellow|green|blue|purple|pink|north|south|east|west|urban|rural"
    "|bus|car|walk(ing)?|bike|(bi)?cycle|train|tram|taxi|scooter|foot|by|on|off|or|and"
    "|morning|afternoon|evening|night|spring|summer|autumn|fall|winter"
    "|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?"
    "|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_WHO = re.compile(r"\w*names?|by|to|who|initials|owner|author|manager|coach|tutor|parent|family")
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^(?!([12]\d{3}[- ]*){2}$)\+?(\d[-. ()]{0,2}){7,}$")
_FEW = 12


def unnumbered(name: str) -> str:
    """What a heading numbers or names: "order" for "Order no"."""
    return " ".join(word for word in words_of(name) if word not in _NUMBERING)


def names_a_person(name: str) -> bool:
    """Such as "Pupil", "patient_id" or "Subject no", but not "Age of patient"."""
    return _PERSON.fullmatch(unnumbered(name)) is not None


def could_be_people(name: str, texts: Sequence[str]) -> bool:
    """Whether any one of the distinct `texts` could name a person."""
    last = (words_of(name) or [""])[-1]
    if any(map(is_contact, texts)):
        return True
    are_full_names = 2 * sum(" " in text and text.istitle() for text in texts) > len(texts)
    if differ_by_case(texts) or (_THING.fullmatch(last) and not are_full_names):
        return False
    if names_a_person(name) or _PERSON.fullmatch(last) or _WHO.fullmatch(last):
        return not all(text.isdecimal() or _ORDINARY.fullmatch(text.lower()) for text in texts)
    return any(_is_like_a_name(text, len(texts) > _FEW) for text in texts)


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None


def _is_like_a_name(text: str, has_many_peers: bool) -> bool:
    """Okafor, ngozi okafor, 3 Elm Road and 王伟 are, but lime, B2 and "By bus" are not."""
    words = re.findall(r"[^\W\d_]{2,}", text)
    if all(_ORDINARY.fullmatch(word.lower()) for word in words):
        return False
    return len(words) > 1 or has_many_peers or not text.islower()
