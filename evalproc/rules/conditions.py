"""A `match:` block, compiled to a tree that can say whether it holds and why not."""

import math
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.model import Call
from evalproc.rules import operators
from evalproc.rules.fields import CHOICES, NUMBER_FIELDS, flattened, getter, is_missing
from evalproc.support.terminal import one_line


def fingerprint(wording: str) -> str:
    """Names a condition, or a value, in Call.settled without giving it away."""
    return blake2b(wording.encode(errors="replace"), digest_size=8).hexdigest()


def settled_key(key: str, masked_value: Any) -> str:
    """With the value, so that the entries of all of a trace's spans can be put together."""
    return f"{key} {fingerprint(str(masked_value))}"


class Comparison:
    """One operator on one field. On a list, it holds for any item, and a negation for every item."""

    def __init__(self, field: str, operator: str, operand: Any, path: KeyPath) -> None:
        self.field = field
        self.value_of = getter(field, path)
        self._wording = f"{field} {operator} {operand!r}"
        self._negated = operator in operators.NEGATIONS
        self._if_missing = False
        self.equal_values: frozenset[Hashable] = frozenset()
        try:
            self._compile(operators.NEGATIONS.get(operator, operator), operand)
        except ValueError as error:
            raise Mistake(path, str(error)) from None

    def _compile(self, operator: str, operand: Any) -> None:
        self._test: operators.Test
        if operator == "exists":
            wanted = operators.truth(operand)
            self._if_missing = not wanted
            self._test = lambda _: wanted
            return
        if operator in ("equals", "in"):
            operand = _checked_values(self.field, operand)
            self.equal_values = frozenset() if self._negated else operators.spellings(operand)
        self._test = operators.OPERATORS[operator](operand)

    @cached_property
    def key(self) -> str:
        return fingerprint(self._wording)

    def holds(self, call: Call) -> bool:
        value = self.value_of(call)
        if call.settled:
            for key in (settled_key(self.key, value), self.key):  # the first release stored the key alone
                if key in call.settled:
                    return call.settled[key]
        return self.holds_for(value)

    def may_hold(self, call: Call, unknown: Collection[str]) -> bool | None:
        return None if self.field in unknown else self.holds(call)

    def holds_for(self, value: Any) -> bool:
        if is_missing(value):
            return self._if_missing
        found = any(map(self._test, value)) if isinstance(value, list | tuple) else self._test(value)
        return found != self._negated

    def finding(self, call: Call) -> str:
        value = self.value_of(call)
        return f"{self._wording}: it is {'missing' if is_missing(value) else one_line(repr(value), 80)}"

    def comparisons(self) -> Iterator["Comparison"]:
        yield self


@dataclass(frozen=True, slots=True)
class ConditionGroup:
    kind: str  # all, any or not
    members: tuple["Condition", ...]

    def holds(self, call: Call) -> bool:
        deciding = self.kind != "all"
        for member in self.members:
            if member.holds(call) == deciding:
                return self.kind == "any"
        return self.kind != "any"

    def may_hold(self, call: Call, unknown: Collection[str]) -> bool | None:
        """None if that depends on a field whose value is not known."""
        deciding, depends = self.kind != "all", False
        for member in self.members:
            holds = member.may_hold(call, unknown)
            if holds == deciding:
                return self.kind == "any"
            depends = depends or holds is None
        return None if depends else self.kind != "any"

    def finding(self, call: Call) -> str:
        """The conditions that decided the group, with the values that they met."""
        deciding = [member for member in self.members if member.holds(call) == (self.kind != "all")][:1]
        findings = "; ".join(member.finding(call) for member in deciding or self.members)
        return findings if self.kind == "all" else f"{self.kind} ({findings})"

    def comparisons(self) -> Iterator[Comparison]:
        for member in self.members:
            yield from member.comparisons()

    def required_equalities(self) -> list[Comparison]:
        """Comparisons for equality without which the group cannot hold."""
        if self.kind != "all":
            return []
        found: list[Comparison] = []
        for member in self.members:
            if isinstance(member, ConditionGroup):
                found += member.required_equalities()
            elif member.equal_values:
                found.append(member)
        return found


Condition = Comparison | ConditionGroup


def compile_match(entries: Any, path: KeyPath) -> ConditionGroup:
    if not isinstance(entries, dict):
        raise Mistake(path, "expected conditions, such as `service: my-app`")
    members: list[Condition] = []
    for name, spec in flattened(entries).items():
        here = (*path, name)
        if name in ("all", "any", "not"):
            members.append(ConditionGroup(name, _members(name, spec, here)))
        elif isinstance(spec, dict) and spec:
            members += [_comparison(name, operator, operand, here) for operator, operand in spec.items()]
        else:
            members.append(Comparison(name, "in" if isinstance(spec, list) else "equals", spec, here))
    return ConditionGroup("all", tuple(members))


def _members(kind: str, spec: Any, path: KeyPath) -> tuple[Condition, ...]:
    if not spec:
        raise Mistake(path, "this group has no conditions")
    if isinstance(spec, list):
        return tuple(compile_match(item, (*path, index)) for index, item in enumerate(spec))
    if kind == "any" and isinstance(spec, dict):
        return tuple(compile_match({name: entry}, path) for name, entry in flattened(spec).items())
    return (compile_match(spec, path),)


def _comparison(field: str, operator: str, operand: Any, path: KeyPath) -> Comparison:
    if operator not in operators.NAMES:
        raise Mistake.unknown((*path, operator), "operator", operator, operators.NAMES)
    getter(field, path)  # so that a wrong field is reported at its own line
    return Comparison(field, operator, operand, (*path, operator))


def _checked_values(field: str, operand: Any) -> Any:
    """Refuses values that the field can never have, since the rule would silently match nothing."""
    values = operand if isinstance(operand, list) else [operand]
    if field in NUMBER_FIELDS and any(math.isnan(operators.number(value)) for value in values):
        raise ValueError("expected a number, or an operator such as {gt: 2000}")
    if field not in CHOICES:
        return operand
    names = [str(value).lower().removeprefix("span_kind_").removeprefix("status_code_") for value in values]
    for name in names:
        if name not in CHOICES[field]:
            raise Mistake.unknown((), field, name, CHOICES[field])
    return names
