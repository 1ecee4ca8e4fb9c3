"""Claims that affirm what the evidence denies, deny what it affirms, lift its limit, or have the opposite word."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import FIGURE_TERMS
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.statements import (
    CONDITIONAL,
    CONTRARY,
    DENYING,
    PERMITTING,
    Statement,
    statements,
)
from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.text import plain, sentences, words

_YES = re.compile(r"(?i)\W*(?:yes|yep|sure|of course|absolutely|good news)\b")
_PERMITS = re.compile(rf"\b(?:can|may|{'|'.join(sorted(PERMITTING))}|permit|accept|eligible|there's|there is)")
_INCLUDES = re.compile(r"\b(?:includ|cover)")  # what is not included can still be had
_THRESHOLD = re.compile(r"\b(?:over|under|than|above|below|first) \W?\d")
_GENERALISES = re.compile(r"\b(?:anyone|everyone|all year)\b|(?:^|\b(?:yes|to|on|for) )(?:any|all|every|both)\b")
_UNIVERSAL = frozenset({"anyone", "everyone", "any", "all", "every", "both"})
_LIMITING = CONTRARY | {"only", "just", "should"}
_PROVISO = frozenset({"unless", "until", "except", "if", "without", "when", "before", "after", "beyond", "once"})
_HEDGE = frozenset({"if", "whether", "might", "only", "once", "when", "provided", "other", "others"})
_UNASSERTED = CONTRARY | {"that", "before", "until", "please"}
_BLURRING = frozenset({"i", "some", "that", "that's", "who", "just", "even", "by"})  # what a negation reaches
_PAST = frozenset({"was", "were", "did", "wasn't", "weren't", "didn't"})
_PRESENT = frozenset({"is", "are", "will", "can"})
_FUTURE = frozenset({"will", "should", "would", "expected", "soon", "again", "back", "you'll", "we'll", "it'll"})
_PAIRS = [set(map(term, pair.split(":"))) for pair in english.OPPOSITES.split()]
_OPPOSITES = {one: set().union(*(pair for pair in _PAIRS if one in pair)) - {one} for one in set().union(*_PAIRS)}
_MOST_TERMS, _MOST_LISTED = 9, 8
_MOST_CHECKED, _MOST_CONSULTED = 3, 5  # sentences of the evidence
_READ_OF_ANSWER = 3000  # characters


class _Comparison(NamedTuple):
    """A statement of a claim, and one of the evidence's sentence at `place`."""

    claim: Claim
    ours: Statement
    theirs: Statement
    place: int
    closest: list[int]


class ReversalCheck:
    def __init__(self, answer: str, evidence: Evidence) -> None:
        self._answer, self._question_terms, self._truth = answer, evidence.question_terms, evidence.truth

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        closest = closest[:_MOST_CONSULTED]
        checks = list(self._checks(claim, closest))
        if not checks or is_record(claim.stated) or not CONTRARY.isdisjoint(words(claim.heading.lower())):
            return
        said = statements(claim.stated)
        for check, place in checks:
            for ours, theirs in product(said, self._truth.statements(place)):
                if check(_Comparison(claim, ours, theirs, place, closest)):
                    yield Mismatch("reversal", ours.last_word, self._truth.sentences[place], theirs.last_word)
                    return

    def _checks(self, claim: Claim, closest: list[int]) -> Iterator[tuple[Callable[[_Comparison], bool], int]]:
        """What is worth looking for in each sentence of the evidence, going by its words alone."""
        denies, generalises = not DENYING.isdisjoint(claim.words), not _UNIVERSAL.isdisjoint(claim.words)
        opposites = {other for one in claim.topic if one in _OPPOSITES for other in _OPPOSITES[one]} - claim.topic
        for place in closest[:_MOST_CHECKED]:
            theirs = self._truth.words[place]
            if not DENYING.isdisjoint(theirs) and any(_may_deny(one, claim) for one in self._truth.statements(place)):
                yield self._affirms_the_denied, place
            if denies and ("yes" in theirs or CONTRARY.isdisjoint(theirs)):
                yield self._denies_the_affirmed, place
            if generalises and "only" in theirs:
                yield self._lifts_the_limit, place
            if not opposites.isdisjoint(self._truth.term_sets[place]):
                yield self._has_the_opposite, place

    def _affirms_the_denied(self, compared: _Comparison) -> bool:
        _, ours, theirs, _, closest = compared
        if ours.denied or not theirs.denied or not (overlaps := list(_overlaps(theirs, ours, self._question_terms))):
            return False
        if not _is_plain_denial(theirs, ours) or self._may_be_another_case(compared) or self._may_agree(ours, theirs):
            return False
        affirmed = [one for at in closest for one in self._truth.statements(at) if not one.denied]
        conceded = [one for one in self._said_in_answer if not CONTRARY.isdisjoint(one.words - ours.words)]
        is_one_term_enough = theirs.demands or theirs.is_flag or _PERMITS.search(ours.text)
        return any(
            (len(shared) > 1 or is_one_term_enough)
            and not any(shared.issubset(one.terms) for one in affirmed)
            and not any(2 * len(shared.intersection(one.terms)) >= len(shared) for one in conceded)
            for shared in overlaps
        )

    def _may_be_another_case(self, compared: _Comparison) -> bool:
        """Whether the claim may be about a case or a time that the denial leaves open."""
        claim, ours, theirs, place, _ = compared
        has_proviso = (theirs.words - ours.words) & _PROVISO or (_HEDGE - theirs.words).intersection(claim.words)
        may_come = theirs.is_flag or "yet" in theirs.words
        numbers = [] if theirs.is_flag else [one for one in claim.figures if not one.dimension]  # as in "Paper 2"
        their_numbers = (one for one in self._truth.figures(place) if not one.dimension)
        return bool(
            (has_proviso and "even" not in claim.words)
            or (may_come and ours.words & _FUTURE)
            or (theirs.is_flag and "be" in ours.words and not _PERMITS.search(theirs.text))
            or (theirs.words & _PAST and ours.words & _PRESENT)
            or (numbers and not all(any(map(one.equals, numbers)) for one in their_numbers))
            or _THRESHOLD.search(self._truth.sentences[place])
        )

    def _may_agree(self, ours: Statement, theirs: Statement) -> bool:
        """Whether the claim may deny the same in other words, or say something else with the same ones."""
        added = ours.words - theirs.words
        is_verbatim = not any(map(term, theirs.words - ours.words - DENYING))
        most_added = 3 if is_verbatim or _YES.match(self._answer) else 1  # any other word might be one that denies
        is_bare_flag = theirs.is_flag and len(theirs.terms) == 1 and not _PERMITS.search(theirs.text)
        return (
            not _UNASSERTED.isdisjoint(added)
            or any(word.startswith("un") and term(word[2:]) in theirs.terms for word in added)
            or bool(_INCLUDES.search(theirs.text) and "can" in added and not _INCLUDES.search(ours.text))
            or ours.demands < theirs.demands  # what is not needed may still be done
            or (is_bare_flag and not ours.words >= theirs.words - {"not"})
            or "free of" in ours.text
            or len(set(ours.terms).difference(theirs.terms, self._question_terms)) > most_added
        )

    def _denies_the_affirmed(self, compared: _Comparison) -> bool:
        claim, ours, theirs, place, closest = compared
        if not ours.denied or theirs.denied or ours.demands != theirs.demands:
            return False
        shared = set(ours.terms).intersection(theirs.terms)
        narrowing = len(set(theirs.terms) - shared)  # "Items cannot be returned", "Unused items can be returned"
        if theirs.is_flag:
            is_restated = not narrowing
        else:
            is_restated = (
                shared.issuperset(ours.terms)
                and (narrowing <= len(shared) // 2 or (ours.demands and "for" not in theirs.words))
                and (CONDITIONAL - ours.words).isdisjoint(self._truth.words[place])
                and not any(word.startswith("un") for word in theirs.words - ours.words)
                and not self._truth.sentences[place].endswith(":")
            )
        denials = (one for at in closest for one in self._truth.statements(at) if one.denied)
        return (
            is_restated
            and len(shared) >= (1 if ours.demands else 2)
            and _is_plain_denial(ours, theirs)
            and (CONDITIONAL - theirs.words).isdisjoint(claim.words)
            and all(shared.isdisjoint(one.terms) for one in denials)
        )

    def _lifts_the_limit(self, compared: _Comparison) -> bool:
        """The evidence has "only the owner", and the claim "any member"."""
        claim, ours, theirs, _, _ = compared
        shared = set(ours.terms).intersection(theirs.terms)
        before, _, after = theirs.text.partition("only")
        limit = terms(after)[:2] or terms(before)[-1:]
        return bool(
            "only" in theirs.words
            and not theirs.denied
            and 0 < max(len(theirs.terms), len(set(ours.terms))) <= min(3 * len(shared), _MOST_TERMS)
            and not claim.topic.issuperset(limit)
            and _GENERALISES.search(ours.text)
            and _UNIVERSAL.isdisjoint(theirs.words)
            and _LIMITING.isdisjoint(claim.words)
        )

    def _has_the_opposite(self, compared: _Comparison) -> bool:
        claim, ours, theirs, place, closest = compared
        added, missing = set(terms(ours.text)) - self._truth.term_sets[place], set(terms(theirs.text)) - claim.topic
        opposed = {one for one in added if not missing.isdisjoint(_OPPOSITES.get(one, ()))}
        if not opposed or ours.denied or theirs.denied or not _HEDGE.isdisjoint(claim.words):
            return False
        shared = set(ours.terms).intersection(theirs.terms)
        if any(opposed & own and len(shared - own) <= 1 for own in map(self._truth.term_sets.__getitem__, closest)):
            return False
        changes = (one for one in claim.figures if one.dimension == "percent")
        is_same_change = any(one.equals(other) for one in changes for other in self._truth.figures(place))
        return len(shared) + 2 * is_same_change >= max(2, len(added) - is_same_change, len(missing) // 2)

    @cached_property
    def _said_in_answer(self) -> list[Statement]:
        """Courtesies too, since "I'm afraid we can't" is no claim."""
        return [one for sentence in sentences(plain(self._answer[:_READ_OF_ANSWER])) for one in statements(sentence)]


def _may_deny(statement: Statement, claim: Claim) -> bool:
    if claim.topic.isdisjoint(statement.terms):
        return False
    return any(claim.topic.issuperset(set(denied[-1:]) - FIGURE_TERMS) for denied in statement.denied)


def _is_plain_denial(denial: Statement, other: Statement) -> bool:
    """Short, and with no second word that turns it round again, as in "does not prevent"."""
    own = denial.words - other.words
    return len(CONTRARY & own - {"yet"}) <= 1 and len(denial.terms) <= _MOST_TERMS and _BLURRING.isdisjoint(own)


def _overlaps(denial: Statement, affirmed: Statement, asked: frozenset[str]) -> Iterator[set[str]]:
    """For each thing that is both denied and affirmed, the terms in common. The question may supply the subject."""
    said = set(affirmed.terms)
    for denied in filter(said.issuperset, denial.denied[:_MOST_LISTED]):
        for subject in denial.subjects[:_MOST_LISTED]:
            if not (shared := said.intersection(subject).union(denied)):
                continue
            # "Emails" may stand for "unused emails", but "small bags" not for "large bags".
            is_shortened = bool(denied and subject) and subject[-1] in said and affirmed.terms[0] in shared
            is_left_out = len(denied) >= 2 and said.isdisjoint(subject)
            places = [at for at, one in enumerate(affirmed.terms) if one in shared]
            between = set(affirmed.terms[places[0] : places[-1]]).difference(denial.terms, asked)
            is_asked = asked.union(said).issuperset(subject) and (len(shared) > 1 or said <= shared | asked)
            if (said.issuperset(subject) or is_asked or is_shortened or is_left_out) and len(between) <= 1:
                yield shared | asked.intersection(subject)
