"""The operators of a condition. Each turns its operand into a test of one value."""

import math
import operator
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from evalproc.support.patterns import pattern

Test = Callable[[Any], bool]

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def number(value: Any) -> float:
    """NaN for what is no number, so that every comparison with it is false."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def truth(operand: Any) -> bool:
    try:
        return _TRUTH[text(operand).lower()]
    except KeyError:
        raise ValueError("expected true or false") from None


def spellings(operand: Any) -> frozenset[Hashable]:
    """Every value that equals an operand: YAML gives text, while an attribute may be a number or a flag."""
    values: set[Hashable] = set()
    for word in _words(operand):
        values.add(word)
        if word.lower() in _TRUTH:
            values.add(_TRUTH[word.lower()])
        if word.lower() in ("true", "false"):
            values |= {word.lower(), word.title(), word.upper()}
        with suppress(ValueError):
            values.add(int(word) if word.lstrip("-").isdigit() else float(word))
    return frozenset(values)


def _words(operand: Any) -> tuple[str, ...]:
    items = operand if isinstance(operand, list) else [operand]
    if not items or any(item is None or isinstance(item, dict | list) for item in items):
        raise ValueError("expected a value, or a list of values")
    return tuple(map(text, items))


def _limit(operand: Any) -> float:
    if math.isnan(limit := number(operand)):
        raise ValueError("expected a number, written like 2000 or 0.5")
    return limit


def _among(operand: Any) -> Test:
    values = spellings(operand)
    return lambda value: not isinstance(value, dict | list) and value in values


def _contains(operand: Any) -> Test:
    words = _words(operand)
    return lambda value: any(word in text(value) for word in words)


def _affix(has: Callable[[str, tuple[str, ...]], bool]) -> Callable[[Any], Test]:
    def build(operand: Any) -> Test:
        words = _words(operand)
        return lambda value: has(text(value), words)

    return build


def _regex(operand: Any) -> Test:
    patterns = [pattern(word) for word in _words(operand)]
    return lambda value: any(each.search(text(value)) for each in patterns)


def _comparison(compare: Callable[[float, float], bool]) -> Callable[[Any], Test]:
    def build(operand: Any) -> Test:
        limit = _limit(operand)
        return lambda value: compare(number(value), limit)

    return build


def _between(operand: Any) -> Test:
    if not isinstance(operand, list) or len(operand) != 2 or _limit(operand[0]) > _limit(operand[1]):
        raise ValueError("expected [lowest, highest]")
    lowest, highest = map(_limit, operand)
    return lambda value: lowest <= number(value) <= highest


OPERATORS: dict[str, Callable[[Any], Test]] = {
    "equals": _among,
    "in": _among,
    "contains": _contains,
    "starts_with": _affix(str.startswith),
    "ends_with": _affix(str.endswith),
    "regex": _regex,
    "gt": _comparison(operator.gt),
    "gte": _comparison(operator.ge),
    "lt": _comparison(operator.lt),
    "lte": _comparison(operator.le),
    "between": _between,
}
NEGATIONS = {"not_equals": "equals", "not_in": "in", "not_contains": "contains"}
NAMES = (*OPERATORS, *NEGATIONS, "exists")
