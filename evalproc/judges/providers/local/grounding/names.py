"""Names in a claim that the evidence does not have."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.terms import FUNCTION_WORDS, term, terms
from evalproc.judges.providers.local.grounding.units import MONTHS

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]{1,40}"
_NAME = re.compile(rf"[A-ZÀ-Þ](?<!\w.)[^\W\d_]{{1,40}}(?:[ -]{_CAPITALISED}){{0,5}}")
_OPENING = re.compile(r"""(?:^|[:.!?|"(]|\s-)\W*$""")
_AFTER_PLACE = re.compile(rf"\b(?:in|from|at) {_CAPITALISED}, $")  # "in Toronto, Canada"
_LABEL = re.compile(r"[\w &/()-]{0,30}:")
# A capital at the start of a sentence marks a name only if the word looks like no other, and a verb follows it.
_COMMON_ENDING = re.compile(r"(?:[^u]s|ly|ing|ed|ion|ment|ness|ity|age|[ae]nce|ive|ful|ure|ery|able|al|er)$")
_VERB = re.compile(r" (?:is|was|has|had|will|won|wrote|led|gave|beat|made|built|\w+ed)\b|\W*$")
_DAYS = frozenset(terms("monday tuesday wednesday thursday friday saturday sunday"))
_WEEKEND = terms("saturday sunday")
_RANGE = re.compile(r"(?i)(?:day|mon|tue|wed|thu|fri) ?(?:-|to|through) ?(\w+)")
_PEOPLES = ("sh", "ch", "ese", "ian")  # Spain and Spanish
_TITLES = ("Mr", "Mrs", "Ms", "Dr", "Prof", "Professor")
_SAME_START = 4  # letters: Italy and Italian
_SHORT_REPLY = 3  # terms besides the name
_REACH = 40


class NameCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._truth, self._aside, self._question_terms = evidence.truth, evidence.aside, evidence.question_terms
        self._claims = claims

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        text = claim.stated
        for match in _names(text):
            name = match[0]
            if name.isalpha() and match.start() == 0 and _is_ordinary(match):
                continue
            if not (new := self._new_parts(match, claim)):
                continue
            lead, rest = text[max(0, match.start() - _REACH) : match.start()], text[match.end() : match.end() + _REACH]
            opens = bool(_OPENING.search(lead)) and new == {term(name.split()[0])}
            if (opens and _is_ordinary(match)) or _AFTER_PLACE.search(lead):
                continue
            beside = set() if opens else {*terms(lead)[-1:], *terms(rest)[:1], *terms(name)} - new
            others = (self._other_name(place, claim, name, beside, opens) for place in closest[:2])
            is_invented = not opens and self._aside.terms.isdisjoint(new)
            if found := next(filter(None, others), None) or (is_invented and self._asked_for(claim, name)):
                yield Mismatch("other_name", name, *found)
            elif is_invented and not _calendar(name):
                yield Mismatch("new_name", name)

    def _new_parts(self, match: re.Match[str], claim: Claim) -> set[str]:
        """The name's terms that the evidence lacks. Acronyms, titles, labels and dates have none."""
        name = match[0]
        if self._truth.terms.issuperset(terms(name)) or _LABEL.match(match.string, match.end()):
            return set()
        if any(name.lower() in figure.spelling for figure in claim.figures):
            return set()
        parts = (term(word) for word in name.replace("-", " ").split() if word[1:].islower() and word not in _TITLES)
        new = {part for part in parts if part and part[:_SAME_START] not in self._known_starts}
        return set() if new and "".join(filter(str.isupper, name)) in self._acronyms else new

    def _other_name(self, place: int, claim: Claim, name: str, beside: set[str], opens: bool) -> tuple[str, str] | None:
        """The sentence and a name in it that the answer lacks: beside the same word, or much else being the same."""
        sentence, own = self._truth.sentences[place], self._truth.term_sets[place]
        others = claim.topic - (set(terms(name)) - own) - _DAYS
        shared = len(others & own)
        if opens:
            is_restated = 2 <= shared == len(others) >= len(own) - 2
        else:
            is_restated = shared >= 2 and 3 * shared >= 2 * len(others)
        is_related = is_restated or (3 * shared >= len(others) and not self._aside.terms.issuperset(terms(name)))
        others_named = []
        for match in self._rivals(sentence, name):
            theirs = terms(match[0])
            is_partly_given = not self._answer_terms.isdisjoint(theirs)
            is_first = match.start() == 0 and " " not in match[0] and not _calendar(match[0])
            if (is_partly_given and beside.isdisjoint(theirs)) or (is_first and shared < len(others)):
                continue
            around = {*terms(sentence[: match.start()])[-1:], *terms(sentence[match.end() :])[:1], *theirs}
            if around & beside and is_related:
                return sentence, match[0]
            others_named.append(match[0])
        is_clear = len(others_named) == 1 or (others_named and _calendar(name))
        return (sentence, others_named[0]) if is_restated and is_clear else None

    def _asked_for(self, claim: Claim, name: str) -> tuple[str, str] | None:
        """For a reply that is little but a name: the one name in the sentence that answers the question."""
        if claim is not self._claims[0] or len(claim.topic.difference(terms(name))) > _SHORT_REPLY:
            return None
        given = self._answer_terms | self._question_terms
        for place in self._truth.closest(self._question_terms | claim.topic)[:1]:
            sentence = self._truth.sentences[place]
            found = [one[0] for one in self._rivals(sentence, name) if given.isdisjoint(terms(one[0]))]
            if len(found := [one for one in found if not one.isupper()]) == 1:
                return sentence, found[0]
        return None

    def _rivals(self, sentence: str, name: str) -> Iterator[re.Match[str]]:
        """The sentence's names that the answer lacks, that are of this one's kind, and not another form of it."""
        ours = terms(name)
        if _calendar(name) == "day" and _spans(sentence, term(name)):
            return
        for match in _names(sentence):
            other, theirs = match[0], terms(match[0])
            is_other_form = name[0] == other[0] and (
                other.isupper() or name.endswith(_PEOPLES) != other.endswith(_PEOPLES)
            )
            is_ordinary = match.start() == 0 and " " not in other and not _calendar(other) and _is_ordinary(match)
            if (
                not (self._answer_terms.issuperset(theirs) or is_other_form or is_ordinary or other in _TITLES)
                and _calendar(other) == _calendar(name)
                and not _LABEL.match(sentence, match.end())
                and (self._truth.terms.isdisjoint(ours) or not set(ours).isdisjoint(theirs))
            ):
                yield match

    @cached_property
    def _answer_terms(self) -> frozenset[str]:
        return frozenset().union(*(claim.topic for claim in self._claims))

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Z]{2,5}", self._truth.text.replace(".", "")))

    @cached_property
    def _known_starts(self) -> frozenset[str]:
        return frozenset(word[:_SAME_START] for word in self._truth.terms)


def _names(sentence: str) -> Iterator[re.Match[str]]:
    """Runs of capitalised words, but for a first one such as "The" or "Every"."""
    first = sentence.partition(" ")[0]
    return _NAME.finditer(sentence, len(first) if first.lower() in FUNCTION_WORDS else 0)


def _is_ordinary(opening: re.Match[str]) -> bool:
    return bool(not _VERB.match(opening.string, opening.end()) or _COMMON_ENDING.search(opening[0]))


def _calendar(name: str) -> str:
    """A day or a month is mistaken only for another."""
    return "month" if name.lower() in MONTHS else "day" if term(name) in _DAYS else ""


def _spans(sentence: str, day: str) -> bool:
    """As "Monday to Friday" does Wednesday."""
    span = _RANGE.search(sentence)
    return bool(span and (day not in _WEEKEND or term(span[1]) in _WEEKEND))
