"""Sampling by trace or session id, so that replicas and replays agree and each is judged whole."""

from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import Any

from evalproc.rules.rule import Rule


def draw(trace_id: bytes) -> float:
    """The trace's place in [0, 1). It is sampled at every rate above that."""
    # Hashed, since a sampler upstream may have chosen the trace by the id's own bits.
    return int.from_bytes(blake2b(trace_id, digest_size=6).digest()) / 2**48


class Rates:
    """The highest rates of the rules, by which what none of them could sample is dropped early."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        # By service, and under None for the rules that hold for any.
        self._calls: dict[object, float] = {}
        self._sessions: dict[object, float] = {}
        self._runs = 0.0  # for all services, since a run may pass through several
        for rule in rules:
            if rule.target == "run":
                self._runs = max(self._runs, rule.sample_rate)
                continue
            highest = self._sessions if rule.target == "conversation" else self._calls
            required = rule.condition.required_equalities()
            for service in next((it.equal_values for it in required if it.field == "service"), {None}):
                highest[service] = max(highest.get(service, 0), rule.sample_rate)
        if self._sessions:
            self._runs = 1  # a span does not say which session it is of

    def of_spans(self, resource: Mapping[str, Any]) -> Callable[[bytes], bool] | None:
        """Tells from a trace id alone whether any rule for this service could sample it. None: read them all."""
        service = resource.get("service.name")
        rates = [rate for name in (None, str(service)) if (rate := self._calls.get(name)) is not None]
        highest = max([*rates, self._runs]) if service and (rates or self._runs) else 1
        return None if highest >= 1 else lambda trace_id: draw(trace_id) < highest

    def may_sample_run(self, trace_id: bytes) -> bool:
        return self._runs == 1 or (self._runs > 0 and draw(trace_id) < self._runs)

    def may_sample_session(self, service: str, session_id: bytes) -> bool:
        return draw(session_id) < max(self._sessions.get(None, 0), self._sessions.get(service, 0))
