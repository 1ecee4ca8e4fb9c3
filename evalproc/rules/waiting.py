"""Whether a call must wait for more of its trace. It does only when what may yet come could change its jobs."""

from collections.abc import Collection

from evalproc.model import Call, Evaluator, target_of
from evalproc.rules.contexts import RETRIEVAL
from evalproc.rules.index import Index
from evalproc.rules.rule import Rule
from evalproc.rules.rulebook import Rulebook
from evalproc.rules.sampling import draw

_CALL_TARGETS = ("answer", "tool_calls")


class Waiting:
    """In each method, `unknown` names the fields that the call lacks and that a span above it may have."""

    def __init__(self, rulebook: Rulebook, exported: Collection[str]) -> None:
        self._rulebook = rulebook
        rules = [rule for rule in rulebook.rules if not rule.exclude and rule.target in _CALL_TARGETS]
        self._matching = {target: Index([it for it in rules if it.target == target]) for target in _CALL_TARGETS}
        self._checking = Index([rule for rule in rules if rule.checks])
        # Fields that matter to any call that is judged.
        self._always_read = {f"attributes.{key}" for key in exported}
        for source in rulebook.own_contexts:
            self._always_read.update([source.field or ""], (it.field for it in source.condition.comparisons()))
        self._searching_contexts = Index([source for source in rulebook.own_contexts if source.field == RETRIEVAL])

    def for_ancestors(self, seen: Call, unknown: Collection[str]) -> bool:
        exclusions = [certain for _, certain in self._rulebook.call_exclusions.possible(seen, unknown)]
        if any(exclusions):
            return False
        matters = bool(exclusions) or not self._always_read.isdisjoint(unknown)
        selected = False
        for rule, certain in self._matching[target_of(seen)].possible(seen, unknown):
            selected = selected or _samples(rule, seen)
            matters = matters or not certain or any(source.field in unknown for source in rule.contexts)
            if selected and matters:
                return True
        return False

    def for_documents(self, seen: Call, unknown: Collection[str], *, needed: bool = False) -> bool:
        """Documents that a rule uses but has not `needed` are not worth the whole of `join.wait`."""
        if seen.retrieved or any(certain for _, certain in self._rulebook.call_exclusions.possible(seen, unknown)):
            return False
        selected, wanted = False, any(self._searching_contexts.possible(seen, unknown))
        for rule, _ in self._matching[target_of(seen)].possible(seen, unknown):
            selected = selected or _samples(rule, seen)
            wanted = wanted or (rule.needs_documents if needed else rule.uses_documents)
            if selected and wanted:
                return True
        return False

    def possible_checks(self, seen: Call, unknown: Collection[str]) -> list[Evaluator]:
        if not self._checking:
            return []
        return list(dict.fromkeys(it for rule, _ in self._checking.possible(seen, unknown) for it in rule.checks))


def _samples(rule: Rule, call: Call) -> bool:
    return bool(rule.assignments) and (rule.sample_rate == 1 or draw(call.origin.trace_id) < rule.sample_rate)
