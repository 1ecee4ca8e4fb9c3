"""Names in a claim that the evidence does not have."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.claims import Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.grounding.units import MONTH_NAMES

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]{1,40}"
_NAME = re.compile(rf"\b{_CAPITALISED}(?:[ -]{_CAPITALISED}){{0,5}}")
_OPENING = re.compile(r"""(?:^|[:.!?|"(]|\s-)\W*$""")
_OBJECT = re.compile(r" (?:the|an?|your|it|them|out|up|on|to|for|with)\b|,")  # after a verb or a greeting
_LABEL = re.compile(r"[\w &/()-]{0,30}:")
# Days that the evidence implies without naming them.
_DAYS = {
    "monday tuesday wednesday thursday friday": r"(?:mon|tue|wed)\w* ?(?:-|–|to|through) ?[tfs]|weekday|business day",
    "saturday sunday": r"(?:-|–|to|through) ?sun|weekend",
}
_ANY_DAY = r"daily|every day|\d{4}-\d\d"
_COMMON_ENDING = re.compile(r"(?:[^u]s|ly|ing|ed|ion|ment|ness|ity|age|[ae]nce|ive|ful|ure|ery|able|al|er)$")
_SAME_START = 4  # letters: Italy and Italian


class NameCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._truth, self._aside = evidence.truth, evidence.aside
        self._answer_terms = frozenset(word for claim in claims for word in claim.topic)

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        text = claim.stated
        for match in _NAME.finditer(text):
            name = match[0]
            parts = terms(" ".join(word for word in name.split() if word[1:].islower() or "-" in word))  # no acronyms
            if self._truth.terms.issuperset(parts) or _LABEL.match(text, match.end()):
                continue
            new = [part for part in parts if part[:_SAME_START] not in self._known]
            lead, rest = text[max(0, match.start() - 40) : match.start()], text[match.end() : match.end() + 40]
            if _OPENING.search(lead) and term(name.split()[0]) in new[:1]:
                if closest and not _OBJECT.match(rest) and (found := self._other_subject(closest[0], claim, name)):
                    yield Mismatch("other_name", name, *found)
                    continue
                new = new[1:]  # its capital may be that of the sentence
            if not new or _is_date(name, claim) or "".join(re.findall("[A-Z]", name)) in self._acronyms:
                continue
            around = [*terms(lead)[-1:], *parts, *terms(rest)[:1]]
            others = (self._other_name(place, claim, around, new) for place in closest[:2])
            if found := next(filter(None, others), None):
                yield Mismatch("other_name", name, *found)
            elif self._aside.terms.isdisjoint(new):
                yield Mismatch("new_name", name)

    def _other_subject(self, place: int, claim: Claim, name: str) -> tuple[str, str] | None:
        """Where a claim starts with what may be a name, and is otherwise the same as a sentence with another."""
        sentence, own = self._truth.sentences[place], self._truth.term_sets[place]
        others = claim.topic.difference(terms(name))
        if _COMMON_ENDING.search(name) or len(others) < 2 or not others <= own or len(own - others) > 2:
            return None
        names = (match[0] for match in _NAME.finditer(sentence) if not _COMMON_ENDING.search(match[0]))
        return next(((sentence, other) for other in names if set(terms(other)) - self._answer_terms), None)

    def _other_name(self, place: int, claim: Claim, around: list[str], new: list[str]) -> tuple[str, str] | None:
        """The sentence and a name in it that the answer lacks: beside the same word, or all else being the same."""
        left = around[: around.index(new[0])][-1:]
        right = around[around.index(new[-1]) + 1 :][:1]
        sentence = self._truth.sentences[place]
        others = claim.topic - set(new)
        is_restated = len(others) >= 2 and others <= self._truth.term_sets[place]
        for match in re.finditer(rf"(?<=[\w,:] ){_CAPITALISED}", sentence):
            stem = term(match[0])
            if not stem or stem in self._answer_terms:
                continue
            before, after = terms(sentence[: match.start()])[-1:], terms(sentence[match.end() :])[:1]
            if is_restated or (left and before == left) or (right and after == right):
                return sentence, match[0]
        return None

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Z]{2,5}", self._truth.text.replace(".", "")))

    @cached_property
    def _known(self) -> frozenset[str]:
        """The starts of the words that the evidence has or implies."""
        known = set(self._truth.terms)
        months = {
            int(value) // 100
            for own in self._truth.figures
            for one in own
            if one.dimension == "date"
            for value in one.values
        }
        for number, month in enumerate(MONTH_NAMES, 1):
            if number in months or known.intersection(terms(f"{month} {month[:3]}")):
                known.update(terms(f"{month} {month[:3]}"))
        for days, sign in _DAYS.items():
            if not self._answer_terms.isdisjoint(terms(days)) and re.search(f"(?i){sign}|{_ANY_DAY}", self._truth.text):
                known.update(terms(days))
        return frozenset(word[:_SAME_START] for word in known)


def _is_date(name: str, claim: Claim) -> bool:
    """It is checked as a figure."""
    return any(name.lower() in figure.spelling for figure in claim.figures)
