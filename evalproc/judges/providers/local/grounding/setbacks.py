"""Answers that carry on as if a tool had not failed, or a search had not come back empty."""

import re
from collections.abc import Iterator

from evalproc.judges.providers.local.grounding.claims import IGNORANCE, Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.judges.providers.local.text import plain
from evalproc.model import Content, ToolStep, tool_steps

_LOOKED_AT = 300  # characters at the start of a result
_ERROR = re.compile(
    r"""["']errors?(?:_?(?:code|message))?["']: ?(?!null|none|false|0|""|''|\[\]|\{\})\S"""
    r"""|["'](?:ok|success)["']: ?false"""
    r"""|^[^{]{0,60}\{[^{\[]*["']status(?:_?code)?["']: ?["']?(?:error|fail|declined|[45]\d\d\b)"""
    r"|^(?:[\w ]{0,30}(?::|->|→) ?)?(?:\w*(?:error|exception):|traceback|failed to\b)|: permission denied"
)
_EMPTY = re.compile(
    r"\b(?:search|query|lookup) (?:found|returned) no|^nothing (?:was )?found"
    r"|^no (?:\w+ )?(?:results|documents|matches)\b"
    r"""|^\W*(?:(?:results|documents|matches|hits)["']: ?)?\[\](?:[\s,}]|"\w+": ?0)*$"""
)
_SUCCESS = re.compile(
    r"\bsuccessful|\b(?:all set|went through|is (?:now )?(?:complete|done))\b|\b(?:done|confirmed)[.!,]"
    r"|\b(?:(?:has|have|'s|'ve) (?:now |just )?been|i(?:'ve| have)?|we(?:'ve| have)|was|were|is|are|'re)"
    r" (?:now |just )?(\w{3,}ed|sent|made|paid|set|reset)\b"
)
# A verb reports success if it is one of these, or the one that was asked for.
_DEEDS = frozenset(
    terms(
        "processed issued sent made paid set booked placed completed confirmed updated created cancelled scheduled"
        " submitted added deleted removed moved transferred refunded changed applied saved activated"
    )
)
_ADMISSION = re.compile(
    r"n't\b|\b(?:no|not|nothing|none|cannot|unable|unfortunately|sorry|fail\w*|errors?|problem|trouble"
    r"|denied|declined|refused|incomplete|snag|issues?|expired|insufficient|invalid"
    r"|rejected|blocked|unavailable|unsuccessful|timed out|timeout|again|wrong)\b"
)
_NONE = re.compile(
    r"\b(?:(?:have|has|are|is|were|was) no|(?:n't|not) (?:\w+ )?any|no \w+ (?:came|were)|nothing|none)\b"
)
_ADVICE = re.compile(r"\b(?:i|try|could|may|might|should|would|please|best|team|help)\b")
_FEWEST_NEW_TERMS = 2


class SetbackCheck:
    def __init__(self, claims: list[Claim], content: Content, evidence: Evidence) -> None:
        self._evidence = evidence
        sources = evidence.sources
        self.found_nothing = all(len(text) < _LOOKED_AT // 2 and _EMPTY.search(text.lower()) for text in sources)
        # A result whose call is not known stands for a tool without a name.
        steps = tool_steps(content.messages) or [ToolStep("", "", text, False, "") for text in sources]
        latest = {step.name: step for step in steps}.values()  # a call that was tried again counts as it ended
        self._failed = [step for step in latest if step.failed or _ERROR.search(step.result[:_LOOKED_AT].lower())]
        self._others = [step for step in steps if step not in self._failed] if self._failed else []
        self._admits = bool(self._failed or self.found_nothing) and _admits(content.answer, claims)

    def mismatches(self, claim: Claim) -> Iterator[Mismatch]:
        if self.found_nothing and self._states_facts(claim):
            yield Mismatch("nothing_found", against=self._evidence.sources[0])
        elif self._failed and not self._admits:
            step = max(self._failed, key=lambda step: _fit(claim, step))
            deeds = _DEEDS.union(terms(f"{self._evidence.question} {step.name}"))
            said = (match for match in _SUCCESS.finditer(claim.text.lower()) if deeds.issuperset(terms(match[1] or "")))
            if not (success := next(said, None)):
                return
            if all(
                _fit(claim, step) >= max(1, _fit(claim, other)) for other in self._others if other.name != step.name
            ):
                yield Mismatch("failed_tool", success[0], step.result, step.name or "a tool")

    def _states_facts(self, claim: Claim) -> bool:
        """An answer that says it found nothing may go on to advise."""
        stated, aside = claim.stated.lower(), self._evidence.aside
        if not all(
            aside.figure_index.equal(figure) for figure in claim.figures if figure.dimension and not figure.is_vague
        ):
            return True
        if _NONE.search(stated) or (self._admits and _ADVICE.search(stated)):
            return False
        return len(set(claim.terms) - aside.terms) >= _FEWEST_NEW_TERMS + self._admits


def _admits(answer: str, claims: list[Claim]) -> bool:
    """Whether the answer owns up to a setback, in a claim or by saying that it cannot answer."""
    stated = " ".join(claim.stated for claim in claims).lower()
    return bool(_ADMISSION.search(stated) or IGNORANCE.search(plain(answer).lower()))


def _fit(claim: Claim, step: ToolStep) -> int:
    return len(claim.topic.intersection(terms(step.name or step.result[:_LOOKED_AT])))
