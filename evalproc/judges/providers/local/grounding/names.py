"""Names in a claim that the evidence does not have."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.claims import FIGURE_TERMS, Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.grounding.units import MONTHS

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]{1,40}"
_NAME = re.compile(rf"\b{_CAPITALISED}(?:[ -]{_CAPITALISED}){{0,5}}")
_OPENING = re.compile(r"""(?:^|[:.!?|"(]|\s-)\W*$""")
_AFTER_PLACE = re.compile(rf"\b(?:in|from|at) {_CAPITALISED}, $")  # "in Toronto, Canada"
_LABEL = re.compile(r"[\w &/()-]{0,30}:")
# A capital at the start of a sentence marks a name only if the word looks like no other, and a verb follows it.
_COMMON_ENDING = re.compile(r"(?:[^u]s|ly|ing|ed|ion|ment|ness|ity|age|[ae]nce|ive|ful|ure|ery|able|al|er)$")
_VERB = re.compile(r" (?:is|was|has|had|will|won|wrote|led|gave|beat|made|built|\w+ed)\b|\W*$")
_WEEKEND = terms("saturday sunday")
_RANGE = re.compile(r"(?i)(?:day|mon|tue|wed|thu|fri) ?(?:-|to|through) ?(\w+)")
_PEOPLES = ("sh", "ch", "ese", "ian")  # Spain and Spanish
_TITLES = ("Mr", "Mrs", "Ms", "Dr", "Prof", "Professor")
_SAME_START = 4  # letters: Italy and Italian


class NameCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._truth, self._aside = evidence.truth, evidence.aside
        self._answer_terms = frozenset(word for claim in claims for word in claim.topic)

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        text = claim.stated
        for match in _NAME.finditer(text):
            name = match[0]
            if self._truth.terms.issuperset(terms(name)) or _LABEL.match(text, match.end()):
                continue
            parts = terms(
                " ".join(word for word in re.split("[ -]", name) if word[1:].islower() and word not in _TITLES)
            )  # no acronyms
            new = [part for part in parts if part[:_SAME_START] not in self._known]
            is_date = any(name.lower() in figure.spelling for figure in claim.figures)  # checked as a figure
            if not new or is_date or "".join(re.findall("[A-Z]", name)) in self._acronyms:
                continue
            lead, rest = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 40]
            opens = bool(_OPENING.search(lead)) and new == [term(name.split()[0])]
            if (opens and _is_ordinary(match)) or _AFTER_PLACE.search(lead):
                continue
            beside = set() if opens else {*terms(lead)[-1:], *terms(rest)[:1], *parts} - set(new)
            others = (self._other_name(place, claim, name, beside, opens) for place in closest[:2])
            if found := next(filter(None, others), None):
                yield Mismatch("other_name", name, *found)
            elif not opens and self._aside.terms.isdisjoint(new) and not _calendar(name):
                yield Mismatch("new_name", name)

    def _other_name(self, place: int, claim: Claim, name: str, beside: set[str], opens: bool) -> tuple[str, str] | None:
        """The sentence and a name in it that the answer lacks: beside the same word, or much else being the same."""
        sentence, own = self._truth.sentences[place], self._truth.term_sets[place]
        others = claim.topic - (set(terms(name)) - own) - FIGURE_TERMS
        shared = len(others & own)
        if opens:
            is_restated = 2 <= shared == len(others) >= len(own) - 2
        else:
            is_restated = shared >= 2 and 3 * shared >= 2 * len(others)
        if _calendar(name) == "day" and _spans(sentence, term(name)):
            return None
        others_named = []
        for match in _NAME.finditer(sentence):
            theirs = terms(match[0])
            missing = [part for part in theirs if part not in self._answer_terms]
            if (
                not missing
                or (len(missing) < len(theirs) and beside.isdisjoint(theirs))
                or _calendar(match[0]) != _calendar(name)
                or _LABEL.match(sentence, match.end())
            ):
                continue
            if name[0] == match[0][0] and (
                match[0].isupper() or name.endswith(_PEOPLES) != match[0].endswith(_PEOPLES)
            ):
                continue
            is_first = match.start() == 0 and len(match[0].split()) == 1 and not _calendar(match[0])
            if is_first and (_is_ordinary(match) or shared < len(others)):
                continue
            around = {*terms(sentence[: match.start()])[-1:], *terms(sentence[match.end() :])[:1], *theirs}
            if around & beside:
                return sentence, match[0]
            others_named.append(match[0])
        return (sentence, others_named[0]) if is_restated and len(others_named) == 1 else None

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Z]{2,5}", self._truth.text.replace(".", "")))

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(word[:_SAME_START] for word in self._truth.terms)


def _is_ordinary(opening: re.Match[str]) -> bool:
    return bool(_COMMON_ENDING.search(opening[0]) or not _VERB.match(opening.string, opening.end()))


def _calendar(name: str) -> str:
    """A day or a month is mistaken only for another."""
    return "month" if name.lower() in MONTHS else "day" if name.endswith(("day", "days")) else ""


def _spans(sentence: str, day: str) -> bool:
    """As "Monday to Friday" does Wednesday."""
    span = _RANGE.search(sentence)
    return bool(span and (day not in _WEEKEND or term(span[1]) in _WEEKEND))
