"""Text that a model must not keep even where it recurs, since model files get shared."""

import re
from collections.abc import Sequence

import numpy as np

from glassnet.data.tables.spelling import words_of
from glassnet.nn import Array

_PERSON = (
    "(first|last|full|given|family|middle|maiden|nick|sur|fore|user|person|patient|customer|client"
    "|student|pupil|employee|member|owner|contact|passenger|participant|subject|player|author)"
)
_PERSONAL_NAME = re.compile(
    rf"({_PERSON} ?)?name|{_PERSON} ?id"
    r"|(.* )?(e ?mail|(tele)?phone|mobile|address|ssn|iban|passport|password)( no| number)?"
)
_PEOPLE = {"user", "person", "patient", "customer", "client", "student", "employee", "participant"}
_NAMING_WORDS = {"name", "id", "user", "username"}
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^\+?(\d[-. ()]{0,2}){9,}$")
_REMARK_NAME = re.compile(r"(.* )?(comment|note|remark|feedback|review|message|description|text)s?")
_NO_SECRETS = {"yes", "no", "y", "n", "true", "false"}  # as under "phone", for who has one
_PROSE_WORDS = 5
_KINDS = 4  # under "customer", so few values are kinds of customer
_MANY = 20


def is_personal(name: str, texts: Sequence[str] = ()) -> bool:
    """Whether a column's name, or its distinct `texts`, show that it tells who someone is."""
    words = words_of(name)
    if texts and all(text.lower() in _NO_SECRETS for text in texts):
        return False
    if _PERSONAL_NAME.fullmatch(" ".join(words)):
        return True
    if len(texts) > _KINDS and " ".join(words) in _PEOPLE:
        return True
    if len(texts) > _MANY and _NAMING_WORDS.intersection(words[-1:]):
        return True
    return sum(map(is_contact, texts)) > len(texts) / 2


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None


def is_free_text(name: str, texts: Sequence[str], counts: Array) -> bool:
    """The answers on a form can be sentences too, but then most are chosen several times."""
    if _REMARK_NAME.fullmatch(" ".join(words_of(name))):
        return any(len(text.split()) > 2 for text in texts)
    return is_prose(texts) and bool(len(texts) > _MANY or np.median(counts) < 3)


def is_prose(texts: Sequence[str]) -> bool:
    return sum(len(text.split()) for text in texts) > _PROSE_WORDS * len(texts)
