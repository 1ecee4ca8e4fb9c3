"""Clauses that restate one of the evidence, but for a negation or an opposite word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.claims import Claim, Mismatch, clauses
from evalproc.judges.providers.local.grounding.evidence import Passages
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.text import words

_NEGATIVE_WORDS = frozenset(english.NEGATIVE_WORDS.split())
NEGATION = re.compile(rf"\b(?!not only|not just|no[,.])(?:\w{{1,6}}n't|{'|'.join(sorted(_NEGATIVE_WORDS))})\b")
# With these, a negation may say the same as its absence: "not after 30 days" and "within 30 days".
QUALIFIER = re.compile(
    r"\b(?:after|beyond|unless|until|only|except|without|than|if|once|outside|over|under|before|past|free|other"
    r"|un\w{4,}|whether|instead|yet|final|wait|hold off"
    r"|(?:avoid|prevent|rare|fail|den[iy]|refus|declin|lack|stop)\w*)\b"
)
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|cannot|may|must|will|does|do|did|has|have|won)(?:n?'t)?\b")
_CONDITION = re.compile(r"\b(?:if|might|whether)\b")
_LONGEST_SUBJECT = 7  # words
_PAIRS = [tuple(map(term, pair.split(":"))) for pair in english.OPPOSITES.split()]
_OPPOSITES = frozenset([*_PAIRS, *(pair[::-1] for pair in _PAIRS)])
_HAS_OPPOSITE = frozenset(word for pair in _PAIRS for word in pair)


class _Clause(NamedTuple):
    text: str
    terms: frozenset[str]
    is_negated: bool


def reversals(claim: Claim, closest: list[int], truth: Passages) -> Iterator[Mismatch]:
    nearby = [truth.sentences[place].lower() for place in closest[:4]]
    stated = claim.stated.lower()
    has_opposite = _HAS_OPPOSITE.intersection(claim.terms) - truth.terms
    if _CONDITION.search(stated) or is_record(stated):
        return
    if not has_opposite and not _may_be_negated(" ".join([stated, *nearby[:1]])):
        return
    theirs = {
        clause: place
        for place, sentence in zip(closest, nearby, strict=False)
        if not is_record(sentence)
        for clause in _clauses(sentence)
    }
    for ours in _clauses(stated):
        most = max((len(ours.terms & other.terms) for other in theirs), default=0)
        matches = [other for other in theirs if len(ours.terms & other.terms) == most]
        if most < 2 or not all(_is_reversed(ours, other) for other in matches):
            continue
        against = truth.sentences[theirs[matches[0]]]
        both_deny = ours.is_negated and not matches[0].is_negated and NEGATION.search(against.lower())
        is_of_another = not truth.terms.isdisjoint(ours.terms - matches[0].terms) or "except" in against
        if not both_deny and not is_of_another and not against.endswith(":"):
            yield Mismatch("reversal", ours.text.strip()[-40:], against, matches[0].text[-40:])
            return


def _may_be_negated(text: str) -> bool:
    return "n't" in text or not _NEGATIVE_WORDS.isdisjoint(words(text))


def _clauses(sentence: str) -> Iterator[_Clause]:
    subject = ""
    for clause in clauses(sentence):
        for text in _statements(clause):
            if verb := _AUXILIARY.search(text):  # "Sale items are final and cannot be returned"
                lead = text[: verb.start()]
                subject, text = (lead, text) if terms(lead) else (subject, subject + text)
            affirmed, negations = NEGATION.subn("", text)
            yield _Clause(text, frozenset(terms(affirmed)), negations > 0)


def _statements(clause: str) -> list[str]:
    """Split at each "and", but for those within the subject, as in "Tickets and tips are not included"."""
    verb = _AUXILIARY.search(clause)
    lead = clause[: verb.start()] if verb and clause[: verb.start()].count(" ") <= _LONGEST_SUBJECT else ""
    first, *rest = clause[len(lead) :].split(" and ")
    return [lead + first, *rest]


def _is_reversed(ours: _Clause, theirs: _Clause) -> bool:
    shared, extra, missing = ours.terms & theirs.terms, ours.terms - theirs.terms, theirs.terms - ours.terms
    if ours.is_negated == theirs.is_negated:
        return 2 * len(extra) <= len(shared) and any(a in extra and b in missing for a, b in _OPPOSITES)
    # A word that only the evidence has may narrow it: "Items can be returned", "Sale items cannot be returned".
    is_restated = 2 * len(extra) <= len(shared) and (not missing or (not extra and 4 * len(missing) <= len(shared)))
    if not is_restated or set(QUALIFIER.findall(ours.text)) != set(QUALIFIER.findall(theirs.text)):
        return False
    before, after = NEGATION.split((ours if ours.is_negated else theirs).text, maxsplit=1)
    denied = terms(after)[:1] or terms(before)[-1:]
    return not shared.isdisjoint(denied)
