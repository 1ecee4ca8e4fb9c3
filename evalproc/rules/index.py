"""Finds what matches a call without trying every condition."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, Protocol, TypeVar

from evalproc.model import Call
from evalproc.rules.conditions import ConditionGroup
from evalproc.rules.fields import Getter


class Conditional(Protocol):
    @property
    def condition(self) -> ConditionGroup: ...


Item = TypeVar("Item", bound=Conditional)


class Index(Generic[Item]):
    """Files each item under one equality that it requires, so a rule for each tenant costs as little as one."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._unfiled: list[int] = []
        self._filed: dict[str, tuple[Getter, dict[Hashable, list[int]]]] = {}
        required = [item.condition.required_equalities() for item in items]
        distinct: defaultdict[str, set[Hashable]] = defaultdict(set)
        for equalities in required:
            for equality in equalities:
                distinct[equality.field] |= equality.equal_values
        for position, equalities in enumerate(required):
            if not equalities:
                self._unfiled.append(position)
                continue
            sharpest = max(equalities, key=lambda equality: len(distinct[equality.field]))
            _, by_value = self._filed.setdefault(sharpest.field, (sharpest.value_of, {}))
            for value in sharpest.equal_values:
                by_value.setdefault(value, []).append(position)

    def __bool__(self) -> bool:
        return bool(self._items)

    def matching(self, call: Call) -> tuple[Item, ...]:
        """In the order given."""
        candidates = self._items if call.settled else map(self._items.__getitem__, self._candidates(call))
        return tuple([item for item in candidates if item.condition.holds(call)])

    def possible(self, call: Call, unknown: Collection[str]) -> Iterator[tuple[Item, bool]]:
        """Those that can match when the `unknown` fields may have any value, each with whether it must."""
        positions: Iterable[int] = range(len(self._items))
        if not call.settled:
            unsure = [by_value for field, (_, by_value) in self._filed.items() if field in unknown]
            positions = chain(self._candidates(call), *[chain.from_iterable(it.values()) for it in unsure])
        for position in positions:
            item = self._items[position]
            if (holds := item.condition.may_hold(call, unknown)) is not False:
                yield item, bool(holds)

    def _candidates(self, call: Call) -> list[int]:
        if not self._filed:
            return self._unfiled
        positions = set(self._unfiled)
        for value_of, by_value in self._filed.values():
            found = value_of(call)
            for value in found if isinstance(found, list | tuple) else (found,):
                if not isinstance(value, dict | list):
                    positions.update(by_value.get(value, ()))
        return sorted(positions)
