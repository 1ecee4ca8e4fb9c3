"""Whose call is whose: the agent that has the user's turn, or a sub-agent that works for it."""

from collections.abc import Sequence

from evalproc.assemble.steps import TracedStep
from evalproc.assemble.tree import Inherited, Spanned, lasts_through
from evalproc.model import Call, Node


class Agents:
    """`calls` and `nodes` are in order of start."""

    def __init__(self, calls: Sequence[Call], nodes: Sequence[Node], steps: Sequence[TracedStep]) -> None:
        spans: list[Spanned] = [*calls, *nodes]
        executed = {step.node.origin.span_id: step for step in steps if step.node}
        self._step_above = Inherited[TracedStep](spans, lambda span, above: executed.get(span.origin.span_id, above))
        self._name = Inherited(spans, _agent_name)
        self._served = {
            call.origin.span_id: step
            for call, beside in zip(calls, _steps_beside(calls, steps), strict=True)
            if (step := self._step_above.at(call.origin.span_id) or beside)
        }
        # Where every call is within a tool, the application called that tool itself.
        self.facing_the_user = [call for call in calls if call.origin.span_id not in self._served] or [*calls]
        first = next((call for call in self.facing_the_user if call.content.tool_calls), self.facing_the_user[0])
        self.main = self._name.at(first.origin.span_id) or ""

    def is_within_a_step(self, node: Node) -> bool:
        return self._step_above.at(node.origin.span_id) is not None

    def taker_of(self, step: TracedStep) -> str:
        """The sub-agent that took the step, by its name or else by that of the tool that it serves."""
        if step.asker:
            span_id = step.asker.origin.span_id
            served = self._served.get(span_id)
        else:
            span_id = step.node.origin.parent_span_id if step.node else b""
            served = self._step_above.at(span_id)
        name = self._name.at(span_id)
        if name and name != self.main:
            return name
        return served.tool.name if served else ""


def _agent_name(span: Spanned, above: str | None) -> str | None:
    if isinstance(span, Call):
        return span.agent or above
    return span.name or above if span.kind == "agent" else above


def _steps_beside(calls: Sequence[Call], steps: Sequence[TracedStep]) -> list[TracedStep | None]:
    """For each call, the step that it serves though its span is not below that step's.

    Such a call has a task of its own, and runs during the step or, if that has no span, before the asker goes on.
    """
    asked: dict[bytes, list[TracedStep]] = {}
    for step in steps:
        if step.asker:
            asked.setdefault(step.asker.origin.span_id, []).append(step)
    prompts = [call.content.prompt for call in calls]
    last_use = {prompt: at for at, prompt in enumerate(prompts)}
    askers: dict[str, list[TracedStep]] = {}  # by prompt, the innermost last; each one's next step is its last too
    found: list[TracedStep | None] = []
    for at, (call, prompt) in enumerate(zip(calls, prompts, strict=True)):
        while prompt in askers:  # it goes on, so its steps and its sub-agents are done
            askers.popitem()
        served = None
        while askers and served is None:
            asker, waiting = next(reversed(askers.items()))
            while waiting and not _covers(waiting[-1], call, asker_goes_on=last_use[asker] > at):
                waiting.pop()
            if waiting:
                served = waiting[-1]
            else:
                askers.popitem()
        found.append(served)
        if own := asked.get(call.origin.span_id):
            askers[prompt] = own[::-1]
    return found


def _covers(step: TracedStep, call: Call, *, asker_goes_on: bool) -> bool:
    if step.node is None:
        return asker_goes_on
    return lasts_through(step.node, call) and call.origin.start_ns < step.node.origin.end_ns
