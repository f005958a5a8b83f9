"""Text that a model must not keep even where it recurs, since model files get shared."""

import re
from collections.abc import Sequence

import numpy as np

from glassnet.data.tables.cells.spelling import words_of
from glassnet.nn import Array

_PEOPLE = frozenset(
    """
    user person patient customer client student pupil employee participant subject respondent
    teacher tutor child kid parent mother father guardian carer spouse partner doctor gp nurse
    surgeon owner tenant landlord member contact passenger player athlete runner driver author
    manager supervisor agent salesperson coach applicant candidate donor volunteer guest buyer
    seller recipient sender interviewer speaker writer who schüler schülerin lehrer kunde élève
    alumno paciente cliente leerling
    """.split()  # noqa: SIM905
)
_NAME_WORDS = frozenset(
    """
    name names surname forename firstname lastname fullname nickname username login initials
    signature nom prénom prenom nombre apellido apellidos nome cognome sobrenome vorname nachname
    naam voornaam achternaam namn navn imię nazwisko имя фамилия 名前 氏名 姓名 이름
    """.split()  # noqa: SIM905
)
_OF_A_PERSON = {
    "first",
    "last",
    "full",
    "given",
    "family",
    "middle",
    "maiden",
    "nick",
    "your",
    "my",
}
_CONTACT_NAME = re.compile(
    r"(.* )?(e ?mail|(tele)?phone|mobile|add?ress?e?|street|straße|strasse|rue|calle|dirección|ssn"
    r"|iban|passport|password)( (no|number|name|line))?( \d)?"
)
_HOME = re.compile(
    r"\d+\w?,? .*\b(road|rd|street|st|lane|ln|avenue|ave|drive|close|way|court|place|terrace)\b"
    r"|.*(straße|strasse|str\.|weg|straat) \d|\d+,? (rue|avenue) |[a-z]{1,2}\d\w? \d[a-z]{2}$",
    re.IGNORECASE,
)
_TITLED = re.compile(r"(mr|mrs|ms|miss|dr|prof|herr|frau|mme)\.? [^\W\d]", re.IGNORECASE)
_GIVEN_NAMES = frozenset(
    """
    adam ahmed aisha alex ali alice amy ana andrew ann anna anne ben bob carlos carol charlie chen
    chloe chris dan dana daniel david elena eli elizabeth ella emily emma eve fatima frank george
    grace hannah harry ivan jack james jane jean jennifer joe john jose juan kate laura leo li liam
    linda lisa lucy luis maria marie mark mary michael mike mohammed muhammad noah oliver olivia
    omar paul peter priya raj richard robert sam sara sarah sofia sophie susan thomas tom wei
    william yuki zoe
    """.split()  # noqa: SIM905
)
_CONTACT = re.compile(r"\S@\S+\.\w|https?://|^\+?(\d[-. ()]{0,2}){9,}$")
_REMARK_NAME = re.compile(r"(.* )?(comment|note|remark|feedback|review|message|description|text)s?")
_NO_SECRETS = {"yes", "no", "y", "n", "true", "false"}  # as under "phone", for who has one
_NUMBERING = {"id", "no", "nr", "number", "code", "#"}
_COUNTING = {"per", "has", "is", "num", "n", "of", "total", "with"}
_LESSONS = {"maths", "math", "mathematics", "english", "history", "science", "physics", "biology"}
_PROSE_WORDS = 5
_KINDS = 4  # under "customer", so few values are kinds of customer
_MANY = 20


def names_a_person(name: str) -> bool:
    """Such as "Pupil", "patient_id" or "Subject no"."""
    words = [word for word in words_of(name) if word not in _NUMBERING and not word.isdecimal()]
    joined = len(words) == 1 and words[0].removesuffix("id") in _PEOPLE
    return joined or (1 < len(words) <= 3 and words[-1] in _PEOPLE and words[0] not in _COUNTING)


def is_personal(name: str, texts: Sequence[str] = ()) -> bool:
    """Whether a column's name, or its distinct `texts`, show that it tells who someone is."""
    words = words_of(name)
    if texts and all(text.lower() in _NO_SECRETS for text in texts):
        return False
    if _CONTACT_NAME.fullmatch(" ".join(words)) and not _are_kinds(texts):
        return True
    if _NAME_WORDS.intersection(words):
        # "Product name" is no secret, but "Name of student" is.
        others = set(words) - {"name", "names"}
        is_whose = others & (_PEOPLE | _OF_A_PERSON | _NAME_WORDS)
        if is_whose or not others or len(texts) > _MANY:
            return True
    if names_a_person(name) and (words[-1] in _NUMBERING or not _are_kinds(texts, name)):
        return True
    if len(texts) > _MANY and words[-1:] in (["id"], ["user"]):
        return True
    sample = [text[:200] for text in texts[:500]]
    hits = sum(bool(is_contact(t) or _HOME.match(t) or _TITLED.match(t)) for t in sample)
    return hits > len(sample) / 2 or _are_names(sample)


def _are_kinds(texts: Sequence[str], name: str = "") -> bool:
    """Under "customer", new and returning are kinds of customer, and under "subject", of lesson."""
    if name.lower() == "subject" and _LESSONS.intersection(text.lower() for text in texts):
        return True
    are_words = all(text.isalpha() or (text.islower() and " " not in text) for text in texts)
    return 0 < len(texts) <= _KINDS and are_words and not any(map(is_contact, texts))


def _are_names(texts: Sequence[str]) -> bool:
    """Under any heading, by how many of the short ones hold a common given name."""
    parts = [words for text in texts if len(words := re.split(r"[ ,]+", text.lower())) <= 4]
    known = sum(not _GIVEN_NAMES.isdisjoint(words[:2]) for words in parts)
    return known >= max(2, len(texts) / 4)


def is_contact(text: str) -> bool:
    return _CONTACT.search(text[:200]) is not None


def is_free_text(name: str, texts: Sequence[str], counts: Array) -> bool:
    """The answers on a form can be sentences too, but then most are chosen several times."""
    if _REMARK_NAME.fullmatch(" ".join(words_of(name))):
        return any(len(text.split()) > 2 for text in texts)
    return is_prose(texts) and bool(len(texts) > _MANY or np.median(counts) < 3)


def is_prose(texts: Sequence[str]) -> bool:
    return sum(len(text.split()) for text in texts) > _PROSE_WORDS * len(texts)
