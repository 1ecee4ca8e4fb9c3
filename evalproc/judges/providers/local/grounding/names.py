"""Names in a claim that the evidence does not have."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from evalproc.judges.providers.local.grounding.claims import Claim, Finding
from evalproc.judges.providers.local.grounding.evidence import Evidence, Passages
from evalproc.judges.providers.local.grounding.reversals import NEGATION
from evalproc.judges.providers.local.grounding.units import MONTH_NAMES, MONTHS
from evalproc.judges.providers.local.grounding.words import is_common, term, terms

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]{1,40}"
_NAME = re.compile(rf"\b{_CAPITALISED}(?:[ -]{_CAPITALISED}){{0,5}}")
_OPENING = re.compile(r"""(?:^|[:.!?|"(]|\s-)\W*$""")
_OBJECT = re.compile(r" (?:the|an?|your|it|them|out|up|on|to|for|with)\b|,")  # after a verb or a greeting
_NO_NAME = re.compile(r"^[A-Z]+$|(?:ics|ogy|istry|ure|icine|[st]ion|ment|ity|ing|[ae]nce|Team)s?$")  # Physics
_HEADING = re.compile(r"[\w &/-]{0,30}:")
_ASKS_FOR_NAME = re.compile(r"(?i)\b(?:who|where|which|capital|name)\b")
_WEEKDAYS = terms("monday tuesday wednesday thursday friday")
_WEEKEND = terms("saturday sunday")
_MONTHS = frozenset(map(term, MONTHS))
_SAME_START = 4  # letters: Italy and Italian


class NameCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._evidence = evidence
        self._answer_terms = frozenset(word for claim in claims for word in claim.terms)
        self._is_brief = len(claims) == 1 and len(claims[0].terms) <= 3

    def findings(self, claim: Claim, closest: list[int]) -> Iterator[Finding]:
        truth, aside, text = self._evidence.truth, self._evidence.aside, claim.stated
        for match in _NAME.finditer(text):
            parts = [part for part in terms(match[0]) if part in self._answer_terms]
            if truth.terms.issuperset(parts):
                continue
            lead, rest = (
                text[max(0, match.start() - 40) : match.start()],
                text[match.end() : match.end() + 40],
            )
            opens = bool(_OPENING.search(lead))
            first = match[0].split()[0]
            if opens and (is_common(first) or not term(first) or _OBJECT.match(text, match.start() + len(first))):
                parts, opens = parts[bool(term(first)) :], False
            new = [part for part in parts if part not in truth.terms and part[:_SAME_START] not in self._implied]
            if not new or _HEADING.match(rest) or NEGATION.search(lead + rest) or self._is_spelled_out(match[0]):
                continue
            neighbours = [*([] if opens else terms(lead)[-1:]), *parts, *terms(rest)[:1]]
            if any(self._has_another_name(place, claim, neighbours, new) for place in closest[:2]):
                yield Finding("other_name", claim, match[0])
            elif new == parts and aside.terms.isdisjoint(new) and not _NO_NAME.search(match[0]):
                # A capital that opens a sentence marks a name only in the bare answer to a "who" or "where".
                is_reply = self._is_brief and not rest.strip(".") and _ASKS_FOR_NAME.search(self._evidence.question)
                if not opens or is_reply:
                    yield Finding("name", claim, match[0])

    def _has_another_name(self, place: int, claim: Claim, neighbours: list[str], new: list[str]) -> bool:
        """Whether the sentence has a name that the answer lacks: beside the same word, or all else being the same."""
        truth = self._evidence.truth
        left = neighbours[: neighbours.index(new[0])][-1:]
        right = neighbours[neighbours.index(new[-1]) + 1 :][:1]
        sentence = truth.sentences[place]
        others = set(claim.terms) - set(new)
        is_restated = len(others) >= 2 and others <= truth.term_sets[place]
        for match in re.finditer(rf"\b{_CAPITALISED}", sentence):
            stem = term(match[0])
            if not stem or stem in self._answer_terms or (match.start() == 0 and is_common(match[0])):
                continue
            if is_restated or (left and terms(sentence[: match.start()])[-1:] == left):
                return True
            if right and terms(sentence[match.end() :])[:1] == right:
                return True
        return False

    def _is_spelled_out(self, name: str) -> bool:
        return "".join(word[0] for word in name.removeprefix("The ").split()) in self._acronyms

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Z]{2,5}", self._evidence.truth.text.replace(".", "")))

    @cached_property
    def _implied(self) -> frozenset[str]:
        """The starts of the words that the evidence has or implies."""
        truth = self._evidence.truth
        known = {*truth.terms, *_initials(truth)}
        if not self._answer_terms.isdisjoint(_MONTHS):
            known.update(_months(truth), _months(self._evidence.aside))
        if {_WEEKDAYS[0], _WEEKDAYS[-1]} <= known or known & {term("weekday"), term("daily")}:
            known.update(_WEEKDAYS)
        if {_WEEKDAYS[0], _WEEKEND[-1]} <= known or known & {term("weekend"), term("daily")}:
            known.update(_WEEKEND)
        return frozenset(word[:_SAME_START] for word in known)


def _initials(source: Passages) -> Iterator[str]:
    """`us` for both United States and U.S."""
    for run in re.findall(r"\b[A-Z]\w{0,30}(?:(?:\.| | of | and )[A-Z]\w{0,30}){1,5}", source.text):
        initials = "".join(re.findall(r"\b[A-Z]", run)).lower()
        yield from (initials[start:end] for start, end in combinations(range(len(initials) + 1), 2))


def _months(source: Passages) -> Iterator[str]:
    dates = (figure for own in source.figures for figure in own if figure.dimension == "date")
    numbers = {value // 100 for date in dates for value in date.values}
    for number, name in enumerate(MONTH_NAMES, 1):
        if number in numbers or {term(name), term(name[:3])} & source.terms:
            yield from (term(name), term(name[:3]))
