"""Claims that say of one thing what the evidence says of another."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product, starmap
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import IndexedText
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.statements import CONTRARY, Statement, statements
from evalproc.judges.providers.local.grounding.terms import term, terms_of
from evalproc.judges.providers.local.text import words

_LONGEST_SUBJECT = 3  # terms
_OPENING_WORDS = 8
_NAME_AMID_TEXT = re.compile(r"[a-z,:] ([A-Z][a-z]+)")
_PERSONAL = frozenset({"you", "we", "i", "you'll", "we'll"})
_LONGEST_STATEMENT, _LONGEST_CLAIM = 8, 16  # terms


class _Swap(NamedTuple):
    """Two statements that differ only in how they start."""

    ours: set[str]
    theirs: set[str]
    said: list[str]  # by both


class SubjectCheck:
    def __init__(self, truth: IndexedText) -> None:
        self._truth = truth

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        opening = terms_of(claim.words[:_OPENING_WORDS])
        places = [place for place in closest[:2] if self._may_differ_in_subject(opening, place)]
        if not places or len(claim.topic) > _LONGEST_CLAIM or not CONTRARY.isdisjoint(claim.words):
            return
        said = statements(claim.stated.replace(": ", " ", 1))  # as in "Tom: update the screenshots"
        for place in places:
            sentence = self._truth.sentences[place]
            for swap in filter(None, starmap(_swap, product(said, self._truth.statements(place)))):
                detail, instead = _spelled(swap.ours, claim.stated), _spelled(swap.theirs, sentence)
                if swap.theirs.isdisjoint(claim.topic) and self._is_another(swap, detail, instead):
                    yield Mismatch("other_name", detail, sentence, instead)
                    return

    def _may_differ_in_subject(self, opening: list[str], place: int) -> bool:
        """Whether a claim starts with something in the evidence, and goes on as this sentence does."""
        theirs = self._truth.term_sets[place]
        if 2 * len(theirs.intersection(opening)) < max(4, len(opening)):
            return False
        start = terms_of(self._truth.words[place][:_LONGEST_SUBJECT])
        return opening[0] in self._truth.terms and not set(opening).issuperset(start)

    def _is_another(self, swap: _Swap, detail: str, instead: str) -> bool:
        """The evidence must say something else of our subject, and the two be names or have the same verb."""
        about = [one.terms for at in self._truth.closest(frozenset(swap.ours)) for one in self._truth.statements(at)]
        about = [found for found in about if swap.ours.issubset(found)]
        if any(len(set(swap.said).difference(found)) < 1 + (len(swap.said) > 3) for found in about):
            return False
        length = len(swap.ours)
        leads = [one for one in about if swap.ours.issubset(one[:_LONGEST_SUBJECT]) and len(one) > length]
        is_parallel = any(one[length] == swap.said[0] for one in leads)
        return is_parallel or (any(len(one) > length + 1 for one in leads) and self._are_names(detail, instead))

    def _are_names(self, *found: str) -> bool:
        """A capital at the start of a sentence says little, so one of them must have it elsewhere."""
        are_capitalised = all(one[:1].isupper() and one.split()[-1].istitle() for one in found)
        is_any_amid_text = not self._names.isdisjoint(" ".join(found).split())
        return are_capitalised and is_any_amid_text and self._words.isdisjoint(map(str.lower, found))

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(_NAME_AMID_TEXT.findall(self._truth.text))

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(words(self._truth.text))


def _swap(ours: Statement, theirs: Statement) -> _Swap | None:
    if len(ours.terms) > _LONGEST_STATEMENT or not _PERSONAL.isdisjoint(ours.words):
        return None
    length = max((at + 1 for at, one in enumerate(ours.terms[:_LONGEST_SUBJECT]) if one not in theirs.terms), default=0)
    rest = ours.terms[length:]
    said = [one for one in rest if one in theirs.terms]
    if not length or theirs.denied or len(said) < 2 or 3 * len(said) < 2 * len(rest) or said[0] != rest[0]:
        return None
    start = theirs.terms[: theirs.terms.index(said[0])]
    swap = _Swap(set(ours.terms[:length]).difference(theirs.terms), set(start).difference(ours.terms), said)
    return swap if swap.theirs and len(start) <= _LONGEST_SUBJECT else None


def _spelled(wanted: set[str], sentence: str) -> str:
    return " ".join(dict.fromkeys(word for word in words(sentence) if term(word) in wanted))
