"""The steps of a run, each once. A step can be on record three times: in a reply, on a span, and in later history."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from evalproc.assemble.rounds import paired, rounds_in, step_of
from evalproc.assemble.tree import Inherited, Spanned, lasts_through
from evalproc.model import Call, Message, Node, ToolCall, ToolStep, prompt_at
from evalproc.read.messages.loose_json import canonical

_Key = tuple[str, str, str]
_NOT_IN_A_NAME = re.compile(r"[\W_]+")


@dataclass(slots=True, eq=False)
class TracedStep:
    """A tool call, with the records of it that were found."""

    tool: ToolCall
    time_ns: int  # when it was asked for
    asker: Call | None = None
    node: Node | None = None
    result: Message | None = None  # as the model was told it

    @property
    def start_ns(self) -> int:
        return self.node.origin.start_ns if self.node else self.time_ns

    def finished(self, agent: str) -> ToolStep:
        node = self.node
        if node is None:
            return step_of(self.tool, self.result, agent)
        failed = node.status == "error"
        # An exception's own message has none of what libraries add for the model.
        text = node.error or node.output if failed else node.output
        if not text:
            told = step_of(self.tool, self.result)
            text, failed = told.result, failed or told.failed
        elif self.result:
            failed = failed or self.result.failed
        return ToolStep(self.tool.name, self.tool.arguments or node.input, text, failed, agent)


def steps_of(calls: Sequence[Call], nodes: Sequence[Node]) -> list[TracedStep]:
    """In order of start. Steps that start together stay in the order that they were asked for."""
    ledger = _Ledger()
    tools = _without_repeats([node for node in nodes if node.kind == "tool"], [*calls, *nodes])
    spans: list[Spanned] = [*calls, *tools]
    for span in sorted(spans, key=lambda it: (it.origin.start_ns, it.origin.end_ns, it.origin.span_id)):
        if isinstance(span, Call):
            ledger.read_history(span)
            ledger.ask(span)
        else:
            ledger.execute(span)
    _find_delegations(ledger.steps, nodes)
    return sorted(ledger.steps, key=lambda step: step.start_ns)


class _Ledger:
    """Takes calls and tool spans in order of time."""

    def __init__(self) -> None:
        self.steps: list[TracedStep] = []
        self._known: dict[_Key, list[TracedStep]] = {}
        self._unexecuted: dict[_Key, list[TracedStep]] = {}  # the next to be executed is the last
        self._latest: dict[str, list[TracedStep]] = {}  # by prompt, what its latest call asked for

    def ask(self, call: Call) -> None:
        asked = [TracedStep(tool, call.origin.start_ns, call) for tool in call.content.tool_calls if tool.name]
        self._latest[call.content.prompt] = asked
        keys = [self._add(step) for step in asked]
        for step, own_keys in zip(reversed(asked), reversed(keys), strict=True):
            for key in own_keys:
                self._unexecuted.setdefault(key, []).append(step)

    def execute(self, node: Node) -> None:
        tool = ToolCall(node.name, node.input, node.call_id)
        for key in _keys(tool):
            waiting = self._unexecuted.get(key, [])
            while waiting and waiting[-1].node:
                waiting.pop()
            if waiting and not _differ(waiting[-1].tool, tool):
                waiting.pop().node = node
                return
        self._add(TracedStep(tool, node.origin.start_ns, node=node))

    def read_history(self, call: Call) -> None:
        """Only what follows the prompt counts: the tools before it are those of earlier runs."""
        messages = call.content.messages
        told: list[tuple[ToolCall, Message | None]] = []
        loose: list[Message] = []
        for tools, results in rounds_in(messages[prompt_at(messages) + 1 :]):
            told += zip(tools, paired(tools, results), strict=True)
            loose = [] if tools else results
        if loose:
            self._answer_latest(call, loose)
        self._take_results(told, call.origin.start_ns)

    def _take_results(self, told: list[tuple[ToolCall, Message | None]], time_ns: int) -> None:
        """A history ends with the latest step, wherever it starts. It may hold steps whose spans were lost."""
        unknown = []
        repeats: Counter[_Key] = Counter()
        for tool, result in reversed(told):
            key = next((key for key in _keys(tool) if key in self._known), None)
            step = self._known[key][-1 - repeats[key]] if key and repeats[key] < len(self._known[key]) else None
            if key and step and not _differ(step.tool, tool):
                repeats[key] += 1
                step.result = step.result or result
                time_ns = min(time_ns, step.start_ns)
            elif tool.name:
                time_ns -= 1
                unknown.append(TracedStep(tool, time_ns, result=result))
        for step in reversed(unknown):
            self._add(step)

    def _answer_latest(self, call: Call, results: list[Message]) -> None:
        """For libraries that leave the model's own tool calls out of the history."""
        asked = self._latest.get(call.content.prompt, [])
        if asked and not any(step.node and step.node.output for step in asked):
            for step, result in zip(asked, paired([it.tool for it in asked], results[-len(asked) :]), strict=True):
                step.result = step.result or result

    def _add(self, step: TracedStep) -> list[_Key]:
        self.steps.append(step)
        keys = list(_keys(step.tool))
        for key in keys:
            self._known.setdefault(key, []).append(step)
        return keys


def _keys(tool: ToolCall) -> Iterator[_Key]:
    """What two records of a step may share, surest first. Some libraries make up ids, and some rewrite arguments."""
    name = _plain_name(tool.name)
    if tool.id:
        yield name, tool.id, ""
    if tool.arguments:
        yield name, "", canonical(tool.arguments)
    yield name, "", ""


def _differ(one: ToolCall, other: ToolCall) -> bool:
    """Whether two calls of one tool are surely two. That takes both other ids and other arguments."""
    if not (one.id and other.id and one.arguments and other.arguments):
        return False
    return one.id != other.id and canonical(one.arguments) != canonical(other.arguments)


@lru_cache(maxsize=1024)
def _plain_name(name: str) -> str:
    """CrewAI shows the model `search_the_web`, and names the span `Search the web`."""
    return _NOT_IN_A_NAME.sub("", name.lower())


def _without_repeats(tools: list[Node], spans: list[Spanned]) -> list[Node]:
    """A framework and an MCP client, or two instrumentations, may each record one execution."""

    def tool_around(span: Spanned, above: Node | None) -> Node | None:
        if isinstance(span, Node) and span.kind != "agent":
            return span if span.kind == "tool" else above
        return None

    around = Inherited(spans, tool_around)
    kept: list[Node] = []
    latest: dict[str, Node] = {}
    for tool in tools:
        name = _plain_name(tool.name)
        outer, beside = around.at(tool.origin.parent_span_id), latest.get(name)
        if outer and _plain_name(outer.name).endswith(name) and _may_be_one(outer, tool):
            continue
        if beside and beside.origin.scope != tool.origin.scope and lasts_through(beside, tool):
            continue
        kept.append(tool)
        latest[name] = tool
    return kept


def _may_be_one(outer: Node, inner: Node) -> bool:
    return outer.origin.scope != inner.origin.scope or outer.input == inner.input


def _find_delegations(steps: list[TracedStep], nodes: Sequence[Node]) -> None:
    """Where a sub-agent is called with no tool span, its own span stands for one."""
    lacking: dict[str, list[TracedStep]] = {}
    for step in reversed(steps):
        if step.node is None and step.asker:
            lacking.setdefault(_plain_name(step.tool.name), []).append(step)
    for node in nodes if lacking else ():
        waiting = lacking.get(_plain_name(node.name)) if node.kind == "agent" else None
        if waiting and waiting[-1].time_ns <= node.origin.start_ns:
            waiting.pop().node = node
