"""A sentence as the things that it affirms and denies."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.figures import FIGURE_WORDS
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.terms import term, terms_of
from evalproc.judges.providers.local.text import words

NEGATIVE = frozenset(english.NEGATIVE_WORDS.split())
DENYING = NEGATIVE | {"optional", "off"}  # a sentence with none of these denies nothing
CONTRARY = frozenset(english.CONTRARY_WORDS.split()) | NEGATIVE
CONDITIONAL = frozenset(english.CONDITION_WORDS.split())
PERMITTING = frozenset(english.PERMITTING_WORDS.split())
_DEMANDING = frozenset(english.DEMANDING_WORDS.split())
_EMPTY_TERMS = frozenset(map(term, PERMITTING | _DEMANDING | NEGATIVE))

_AUXILIARIES = frozenset(english.AUXILIARIES.split())
_PRONOUNS = frozenset(english.PRONOUNS.split())
_VERBAL = _AUXILIARIES | _PRONOUNS | NEGATIVE
# A part that starts with one of these has the subject of the part before.
_CONTINUES = (_AUXILIARIES | NEGATIVE | {"it", "it's", "they", "they're"}) - {"do", "don't", "never", "no"}
_PREPOSITIONS = frozenset({"at", "by", "during", "for", "from", "in", "on", "to", "with"}) | CONDITIONAL
_CLAUSE_END = re.compile(
    r"[;!]|: | (?:-|but|however|although|though|whereas|because|as long as) |, (?:since|so|which) "
)
_ITEM_END = re.compile(r", (?:and |n?or )?| (?:and|n?or) ")
_FLAG = re.compile(r"(?:^|(?<=[,:] ))([a-z][a-z ]{3,30}): (yes|no)(?=,|$)")
# Brackets, and negations that deny nothing.
_BESIDE_THE_POINT = re.compile(
    r"\([^()]{0,60}\)|n(?<!\wn)(?:ot (?:only|just|all|always|every)\b|o (?:\w+ than|matter|doubt)|o[,.]"
    r"|on\b(?<!\bis non)(?<!\bare non)|ot(?<=\bor not)\b)"
)
_DENIES_IN_OTHER_WORDS = {" optional": " not required", " turned off": " not on", " switched off": " not on"}


class Statement(NamedTuple):
    text: str
    words: frozenset[str]
    terms: list[str]  # with those of the subject, if an earlier part of the sentence gives it
    # If it denies: the terms before the negation, and those after. Either side may list several things.
    subjects: tuple[list[str], ...] = ()
    denied: tuple[list[str], ...] = ()
    is_flag: bool = False  # a field of data that is true or false

    @property
    def last_word(self) -> str:
        """Where a quotation should reach."""
        return self.text.rpartition(" ")[2] if not self.is_flag else self.text

    @property
    def demands(self) -> bool:
        """Whether it is about what is needed, as opposed to what is so or is allowed. "Must not" forbids."""
        own = self.words - {"must"} if self.denied else self.words
        return not _DEMANDING.isdisjoint(own) or "have to " in self.text or "has to " in self.text


def statements(sentence: str) -> list[Statement]:
    """Of data, only the fields that are true or false."""
    sentence = sentence.lower()
    if ": " in sentence and ((flags := _FLAG.findall(sentence)) or is_record(sentence)):
        return [_flag(key, value) for key, value in flags]
    for spelling, meaning in _DENIES_IN_OTHER_WORDS.items():
        sentence = sentence.replace(spelling, meaning)
    found = []
    subject: list[str] = []
    for items in _parts(_BESIDE_THE_POINT.sub("", sentence)):
        if items[0][0] in _CONTINUES:  # "Sale items are final and cannot be returned"
            items[0] = subject + items[0]
        else:
            own = [word for item in items for word in item]
            subject = own[: next((at for at, word in enumerate(own) if word in _VERBAL), 2)]
        found.append(_statement(items))
    return found


def _parts(sentence: str) -> Iterator[list[list[str]]]:
    """Each part that has a verb of its own, as the words of the things that it lists."""
    for clause in _CLAUSE_END.split(sentence):
        items: list[list[str]] = []
        has_verb = False
        for item in filter(None, map(words, _ITEM_END.split(clause))):
            is_verbal = not _VERBAL.isdisjoint(item)
            is_new = is_verbal and (has_verb or item[0] in _AUXILIARIES or item[0] in NEGATIVE)
            is_new |= has_verb and item[0].endswith("ed") and len(item) > 2
            if items and is_new and CONDITIONAL.isdisjoint((items[0][0], item[0])):
                yield items
                items = []
            if len(items) == 1 and items[0][0] in _PREPOSITIONS:  # "On Sundays, dogs are not allowed"
                items[0] += item
            else:
                items.append(item)
            has_verb |= is_verbal
        if items:
            yield items


def _statement(items: list[list[str]]) -> Statement:
    own = [word for item in items for word in item]
    affirmed = Statement(" ".join(own), frozenset(own), _content(own))
    if NEGATIVE.isdisjoint(affirmed.words):
        return affirmed
    row, at = next((row, at) for row, item in enumerate(items) for at, word in enumerate(item) if word in NEGATIVE)
    before, after = [*items[:row], items[row][:at]], [items[row][at + 1 :], *items[row + 1 :]]
    first, *others = map(_content, after)
    if len(first) > 1 and items[row][at] != "no" and first[:1] == terms_of(after[0])[:1]:
        # "Fees are not reduced for holidays or sickness"
        others = [
            found if item[0].endswith("ed") else first[:1] + found
            for item, found in zip(after[1:], others, strict=True)
        ]
    return affirmed._replace(subjects=tuple(map(_content, before)), denied=(first, *others))


def _flag(key: str, value: str) -> Statement:
    said = key.split() if value == "yes" else ["not", *key.split()]
    return _statement([said])._replace(text=f"{key}: {value}", is_flag=True)


def _content(found: list[str]) -> list[str]:
    return [one for one in terms_of(filterfalse(FIGURE_WORDS.__contains__, found)) if one not in _EMPTY_TERMS]
