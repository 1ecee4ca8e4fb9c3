"""Faults that can be pointed at: a figure, a name, a masked value or a negation that the evidence does not back."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from math import isclose
from typing import NamedTuple

from evalproc.judges.local import english
from evalproc.judges.local.claims import Claim, clauses
from evalproc.judges.local.evidence import Evidence
from evalproc.judges.local.figures import Figure, FigureIndex
from evalproc.judges.local.units import MONTH_NAMES
from evalproc.judges.local.words import is_common, term, terms


class Finding(NamedTuple):
    kind: str
    claim: Claim
    detail: str


_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!,)|never|cannot|non|none|neither|nor|\w{1,6}n't|unable|fail(?:s|ed)? to"
    r"|prohibited|forbidden|banned|excluded|ineligible|unavailable|closed|denie[sd]|refuse[sd]|lacks?)\b"
)
# With these, a negation may say the same as its absence: "not after 30 days" and "within 30 days".
_QUALIFIER = re.compile(
    r"\b(?:after|beyond|unless|until|only|except|without|than|if|once|outside|over|under|before|past|free|other"
    r"|un\w{4,}|whether|instead|avoid\w*|prevent\w*|yet|rare\w*)\b"
)
_ARITHMETIC = re.compile(
    r"\b(?:total\w*|altogether|together|combined|sum|left|remain\w*|differen\w+|comes? to|more|less|later|earlier|sav\w+|after|aged?)\b|="
)
_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]{1,40}")
_OPENING = re.compile(r"""(?:^|[:.!?|"(]|\s-)\W*$""")
_OPPOSITE: dict[str, set[str]] = {}
for _pair in english.OPPOSITES.split():
    _one, _other = map(term, _pair.split(":"))
    if _one and _other:
        _OPPOSITE.setdefault(_one, set()).add(_other)
        _OPPOSITE.setdefault(_other, set()).add(_one)
_WEEKDAYS = terms("monday tuesday wednesday thursday friday")


class Checker:
    """Holds the claims of one answer against its evidence."""

    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims = claims
        self._truth, self._aside = evidence.truth, evidence.aside
        self._answer_terms = frozenset(word for claim in claims for word in claim.terms)

    def findings(self, claim: Claim, closest: list[int]) -> Iterator[Finding]:
        for value in claim.placeholders:
            if value not in self._truth.placeholders and value not in self._aside.placeholders:
                yield Finding("figure", claim, value)
        for figure in claim.figures:
            if kind := self._figure_fault(figure, claim, closest):
                yield Finding(kind, claim, figure.spelling)
        yield from self._names(claim, closest)
        yield from self._reversals(claim, closest)

    @cached_property
    def _answer_figures(self) -> FigureIndex:
        return FigureIndex(claim.figures for claim in self._claims)

    def _figure_fault(self, figure: Figure, claim: Claim, closest: list[int]) -> str | None:
        truth, own = self._truth, frozenset(claim.terms)
        homes = truth.figure_index.places(figure)
        if closest and closest[0] in homes:
            return None
        rival = self._rival(figure, own, closest)
        if homes:
            # It is stated, but of something else, while the sentence on this subject gives another.
            is_apart = not any((own & truth.term_sets[home]) for home in homes)
            return (
                "other_figure"
                if rival and figure.dimension and is_apart and not self._aside.figure_index.places(figure)
                else None
            )
        if self._is_derived(figure, claim):
            return None
        if self._aside.figure_index.places(figure):
            return "other_figure" if rival and not _is_compatible(figure, rival, claim) else None
        is_small_count = not figure.dimension and figure.values[0] in range(11)
        if figure.spelling.startswith(("a ", "an ", "half")) or (
            is_small_count and not self._counts_the_same(figure, claim, closest)
        ):
            return None
        return "other_figure" if rival else "figure"

    def _rival(self, figure: Figure, own: frozenset[str], closest: list[int]) -> Figure | None:
        """A figure of the same sort, in the sentence that the claim restates, which the answer never gives."""
        if not closest or 2 * len(own & self._truth.term_sets[closest[0]]) < len(own):
            return None
        alike = (other for other in self._truth.figures[closest[0]] if other.dimension == figure.dimension)
        return next((other for other in alike if not self._answer_figures.places(other)), None)

    def _counts_the_same(self, figure: Figure, claim: Claim, closest: list[int]) -> bool:
        """Answers count things themselves ("three ways"), so a small number is wrong only beside another count."""
        if not figure.spelling.isalpha() and len(claim.terms) < 2:
            return True
        counted = terms(claim.stated.lower().partition(figure.spelling)[2][:30])[:1]
        return any(
            not other.dimension
            and terms(self._truth.sentences[place].lower().partition(other.spelling)[2][:30])[:1] == counted
            for place in closest
            for other in self._truth.figures[place]
        )

    def _is_derived(self, figure: Figure, claim: Claim) -> bool:
        if not _ARITHMETIC.search(claim.stated[:1000].lower()):
            return False
        return any(isclose(result, figure.bare[0], abs_tol=0.006) for result in self._results if figure.bare)

    @cached_property
    def _results(self) -> set[float]:
        """One step of arithmetic on the given figures, if they are few enough for a match to mean something."""
        given = [figure for source in (self._truth, self._aside) for own in source.figures for figure in own]
        if len(given) > 8:
            shown = (figure for claim in self._claims[:20] for figure in claim.figures[:8])
            given = [figure for figure in shown if self._truth.figure_index.places(figure)][:8]
        numbers = [figure.bare[0] for figure in given if figure.bare]
        results = {sum(numbers)}
        for a, b in combinations(numbers, 2):
            share = a * b / 100
            results |= {a + b, abs(a - b), a * b, share, a - share, b - share, a + share, b + share}
        return results

    @cached_property
    def _known_names(self) -> frozenset[str]:
        """Beginnings of words (Italy, Italian), initials (United States), and months and days that are implied."""
        known = {word[:4] for word in self._truth.terms | self._aside.terms}
        for source in (self._truth, self._aside):
            for run in re.findall(r"[A-Z]\w{0,30}(?:(?:\.| | of | and )[A-Z]\w{0,30}){1,5}", source.text):
                initials = "".join(re.findall(r"\b[A-Z]", run)).lower()
                known.update(initials[start:end] for start, end in combinations(range(len(initials) + 1), 2))
            months = {
                int(value // 100)
                for own in source.figures
                for figure in own
                if figure.dimension == "date"
                for value in figure.values
            }
            known.update(
                term(name)[:4]
                for number, name in enumerate(MONTH_NAMES, 1)
                if number in months or name[:3] in known
            )
        if {_WEEKDAYS[0], _WEEKDAYS[-1]} <= self._truth.terms or self._truth.terms & {
            term("weekday"),
            term("daily"),
        }:
            known.update(day[:4] for day in _WEEKDAYS)
        if term("weekend") in self._truth.terms:
            known.update(("satu", "sund"))
        return frozenset(known)

    def _names(self, claim: Claim, closest: list[int]) -> Iterator[Finding]:
        text = claim.stated
        for match in _NAME.finditer(text):
            name, stem = match[0], term(match[0])
            if (
                not stem
                or stem in self._truth.terms
                or stem in self._aside.terms
                or stem not in self._answer_terms
            ):
                continue
            lead, rest = (
                text[max(0, match.start() - 40) : match.start()],
                text[match.end() : match.end() + 40],
            )
            run = re.search(r"(?:[A-Z]\w* )*$", lead), re.match(r"(?: [A-Z]\w*)*", rest)
            whole = "".join(part[0] + joint for part, joint in zip(run, (name, ""), strict=True) if part)
            initials = "".join(word[0] for word in whole.removeprefix("The ").split()).lower()
            is_known = stem[:4] in self._known_names or (len(initials) > 1 and initials in self._known_names)
            if is_known or re.match(r"[\w ]{0,30}:", rest) or _NEGATION.search(lead + rest):
                continue
            opens = bool(_OPENING.search(lead))
            if opens and is_common(name):
                continue
            if closest and self._replaces_a_name(terms(lead)[-1:], terms(rest)[:1], closest[0], opens):
                yield Finding("other_name", claim, name)
            elif not opens and not name.isupper():
                yield Finding("name", claim, name)
            elif (
                len(claim.terms) <= 2
                and text.strip(" .") == whole
                and len(self._claims) == 1
                and self._asks_for_name
            ):
                yield Finding("name", claim, name)

    @cached_property
    def _asks_for_name(self) -> bool:
        return bool(re.search(r"(?i)\b(?:who|where|which|capital|name)\b", self._aside.text))

    def _replaces_a_name(self, left: list[str], right: list[str], place: int, opens: bool) -> bool:
        """Whether the evidence has a name that the answer lacks, between the same words."""
        sentence = self._truth.sentences[place]
        for match in _NAME.finditer(sentence):
            stem = term(match[0])
            if not stem or stem in self._answer_terms or (match.start() == 0 and is_common(match[0])):
                continue
            same_left = left and terms(sentence[: match.start()])[-1:] == left
            same_right = right and terms(sentence[match.end() :])[:1] == right
            if same_right or (same_left and not opens):
                return True
        return False

    def _reversals(self, claim: Claim, closest: list[int]) -> Iterator[Finding]:
        """A clause that restates one of the evidence, but for a negation or an opposite word."""
        nearby = [self._truth.sentences[place].lower() for place in closest]
        stated = claim.stated[:1000].lower()
        has_opposite = any(word in _OPPOSITE and word not in self._truth.terms for word in claim.terms)
        if not has_opposite and not any(map(_is_negated, [stated, *nearby[:2]])):
            return
        theirs = [(clause, frozenset(terms(clause))) for sentence in nearby for clause in _halves(sentence)]
        for clause in _halves(stated):
            own = frozenset(terms(_NEGATION.sub("", clause)))
            most = max((len(own & other) for _, other in theirs), default=0)
            matches = [(text, other) for text, other in theirs if len(own & other) == most]
            if most >= 2 and all(self._is_reversed(clause, own, text, other) for text, other in matches):
                yield Finding("reversal", claim, clause.strip()[:60])
                return

    def _is_reversed(self, clause: str, own: frozenset[str], text: str, other: frozenset[str]) -> bool:
        extra = own - other
        if _is_negated(clause) == _is_negated(text):
            is_opposite = any(_OPPOSITE.get(word, set()) & (other - own) for word in extra)
            return is_opposite and 3 * len(extra) <= len(own)
        if 4 * len(extra) > len(own) or set(_QUALIFIER.findall(clause)) != set(_QUALIFIER.findall(text)):
            return False
        negated = clause if _is_negated(clause) else text
        before, after = _NEGATION.split(negated, maxsplit=1)
        denied = terms(after)[:1] or terms(before)[-1:]
        return (
            bool(denied) and denied[0] in own & other and not (extra and negated is clause and len(own) < 6)
        )


def _is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _halves(sentence: str) -> list[str]:
    return [half for clause in clauses(sentence) for half in clause.split(" and ")]


def _is_compatible(echoed: Figure, rival: Figure, claim: Claim) -> bool:
    """The user's own figure, such as an order of $80 where shipping is free over $50, contradicts nothing."""
    if re.search(
        rf"{re.escape(echoed.spelling)}[ -](?:ago|old)|(?:\bnot|\byour|order|#) ?(?:\w+ ){{0,2}}{re.escape(echoed.spelling)}",
        claim.stated[:1000].lower(),
    ):
        return True
    return (
        rival.bound in ("most", "least")
        and echoed.bound != rival.bound
        and (echoed.values[0] < rival.values[0]) == (rival.bound == "most")
    )
