"""Answers that carry on as if a tool had not failed, or a search had not come back empty."""

import re
from collections.abc import Iterator

from evalproc.judges.providers.local.grounding.claims import IGNORANCE, Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.text import plain
from evalproc.model import Content, ToolStep, tool_steps

_LOOKED_AT = 500  # characters at the start of a result
_QUOTED_ANYWAY = 60
_ERROR_FIELD = re.compile(
    r"""["'](?:errors?(?:_?(?:code|message))?["']: ?(?!null|none|false|0|""|''|\[\]|\{\})\S"""
    r"""|(?:ok|success|succeeded)["']: ?false)"""
)
_ERROR_STATUS = re.compile(
    r"""[^\[{]{0,60}\{[^\[]*["'](?:(?:http_?)?status(?:_?code)?|result|outcome)["']: ?["']?"""
    r"(?:error|fail|declined|rejected|timeout|[45]\d\d\b)"
)
_ERROR = re.compile(
    r"(?:[^\n.]{0,80}(?::|->|→) ?)?(?:[\w.]*(?:error|exception)s?(?:[:.]\S| \d{3}|: )|traceback|failed to\b"
    r"|http [45]\d\d\b)"
)
_NAMES_ITSELF = re.compile(r"""\{["'](?:tool|function|action)(?:_?name)?["']: ?["']([\w.-]{1,60})""")
_LOOKUP = re.compile(r"(?i)get|list|search|find|look|check(?![_ -]?(?:out|in$))|fetch|read|track|query")
_EMPTY = re.compile(
    r"\b(?:search|query|lookup) (?:found|returned) no|^nothing (?:was )?found"
    r"|^no (?:\w+ )?(?:results|documents|matches)\b"
    r"""|^\W*(?:(?:results|documents|matches|hits)["']: ?)?\[\](?:[\s,}]|"\w+": ?0)*$"""
)
_SUCCESS = re.compile(
    r"\bsuccessful|\b(?:all set|(?:went|gone) through|on (?:its|the|their) way|will now)\b"
    r"|\b(?:is|are) (?:now )?(?:complete|done|ready|live|in place)\b"
    r"|^(?:all )?(?:done|confirmed|sorted|(?P<exclaimed>\w{3,}ed))[.!,]"
    r"|(?:(?:\bhas|\bhave|'s|'ve) (?:now |just |both |all )?been"
    r"|\b(?:i(?:'ve| have)?|we(?:'ve| have)|was|were|is|are|you're))"
    r" (?:now |just |gone ahead and )?(?:\w+-)?(?P<verb>\w{3,}ed|sent|made|paid|set|reset)\b"
)
# A verb reports success if it is one of these, or the one that was asked for.
_DEEDS = frozenset(
    terms(
        "processed issued sent made paid set booked placed completed confirmed updated created cancelled scheduled"
        " submitted added deleted removed moved transferred refunded changed applied saved activated"
        " reserved extended rescheduled emailed unlocked merged deployed uploaded delivered renewed"
    )
)
_NOT_YET = frozenset({"if", "once", "until", "when", "while"})
_ADMISSION = re.compile(
    r"(?<!\bdo)n't\b|\b(?:no|not|nothing|none|cannot|unable|unfortunately|sorry|fail\w*|errors?|problem|trouble"
    r"|denied|declined|refused|incomplete|snag|issues?|expired|insufficient|invalid"
    r"|rejected|blocked|unavailable|unsuccessful|timed out|timeout|again|retry|attempt\w*|wrong)\b"
)
_NONE = re.compile(
    r"\b(?:(?:have|has|are|is|were|was) no|(?:n't|not) (?:\w+ )?any|no \w+ (?:came|were)|nothing|none)\b"
)
_ADVICE = re.compile(r"\b(?:i|try|could|may|might|should|would|please|best|team|help)\b")


class SetbackCheck:
    def __init__(self, claims: list[Claim], content: Content, evidence: Evidence) -> None:
        self._evidence = evidence
        sources = evidence.sources
        self.found_nothing = all(len(text) < _LOOKED_AT // 2 and _EMPTY.search(text.lower()) for text in sources)
        steps = tool_steps(content.messages) or list(map(_without_call, sources))
        latest = {step.name: step for step in steps}.values()  # a call that was tried again counts as it ended
        self._failed = [step for step in latest if _has_failed(step)]
        self._others = [step for step in steps if step not in self._failed] if self._failed else []
        self._admits = bool(self._failed or self.found_nothing) and _admits(content.answer, claims)

    def mismatches(self, claim: Claim) -> Iterator[Mismatch]:
        if self.found_nothing and self._states_facts(claim):
            yield Mismatch("nothing_found", against=self._evidence.sources[0])
        elif self._failed and not self._admits and _NOT_YET.isdisjoint(claim.words):
            step = max(self._failed, key=lambda step: _fit(claim, step))
            if (success := self._success(claim, step)) and self._is_about(claim, success, step):
                yield Mismatch("failed_tool", success, _from_error_on(step.result), step.name or "a tool")
            elif not _LOOKUP.match(step.name):
                yield Mismatch("unowned_failure")

    def _success(self, claim: Claim, step: ToolStep) -> str:
        """The words that report one, if any do."""
        deeds = _DEEDS.union(self._evidence.question_terms, terms(step.name))
        for match in _SUCCESS.finditer(claim.text.lower()):
            verb = match["exclaimed"] or match["verb"]
            is_deed = verb in (None, "made") or term(verb) in deeds
            if is_deed and f"fully {verb}" not in step.result.lower():  # "fully booked"
                return match[0]
        return ""

    def _is_about(self, claim: Claim, success: str, step: ToolStep) -> bool:
        """Rather than about another tool, which worked. Without names, it is enough to share a word."""
        fit, others = _fit(claim, step), [other for other in self._others if other.name != step.name]
        if not step.name:
            return fit > 0 or not self._others
        if all(fit >= max(1, _fit(claim, other)) for other in others):
            return True
        # Tools that only look things up did nothing, though they may tell of what was done earlier.
        verb = success.rpartition(" ")[2]
        is_news = "been" in success or "'ve" in success
        return is_news and all(_LOOKUP.match(one.name) and verb not in one.result.lower() for one in others)

    def _states_facts(self, claim: Claim) -> bool:
        """An answer that says it found nothing may go on to advise."""
        stated, aside = claim.stated.lower(), self._evidence.aside
        if not all(
            aside.figure_index.equal(figure) for figure in claim.figures if figure.dimension and not figure.is_vague
        ):
            return True
        if _NONE.search(stated) or (self._admits and _ADVICE.search(stated)):
            return False
        return len(set(claim.terms) - aside.terms) >= (3 if self._admits else 2)


def _without_call(result: str) -> ToolStep:
    name = _NAMES_ITSELF.match(result)
    return ToolStep(name[1] if name else "", "", result, False, "")


def _has_failed(step: ToolStep) -> bool:
    """The status in a lookup's result is that of the thing which was looked up."""
    result = step.result[:_LOOKED_AT].lower()
    if step.failed or _ERROR.match(result) or _ERROR_FIELD.search(result) or ": permission denied" in result:
        return True
    return bool(_ERROR_STATUS.match(result)) and not _LOOKUP.match(step.name)


def _from_error_on(result: str) -> str:
    """For quoting, since a result may repeat the call's arguments first."""
    field = _ERROR_FIELD.search(result[:_LOOKED_AT].lower())
    return f"… {result[field.start() :]}" if field and field.start() > _QUOTED_ANYWAY else result


def _admits(answer: str, claims: list[Claim]) -> bool:
    """Whether the answer owns up to a setback, in a claim or by saying that it cannot answer."""
    stated = " ".join(claim.stated for claim in claims).lower()
    return bool(_ADMISSION.search(stated) or IGNORANCE.search(plain(answer).lower()))


def _fit(claim: Claim, step: ToolStep) -> int:
    return len(claim.topic.intersection(terms(step.name or step.result[:_LOOKED_AT])))
