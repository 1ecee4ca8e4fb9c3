"""The parts of one trace, in any order, to its run."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from evalproc.assemble import join
from evalproc.assemble.agents import Agents
from evalproc.assemble.empty_twins import without_empty_twins
from evalproc.assemble.endings import ANSWER_TOOLS, ending_of, request_of, submitted_by
from evalproc.assemble.roots import requests_in
from evalproc.assemble.rounds import turns_of
from evalproc.assemble.run_parts import earlier_turns
from evalproc.assemble.sessions import total
from evalproc.assemble.steps import TracedStep, steps_of
from evalproc.assemble.tree import Spanned, outside_in
from evalproc.assemble.twins import Window, without_twins
from evalproc.model import Call, Content, Fragment, Message, Node, Part, Retrieval, Run, ToolStep, prompt_at
from evalproc.read.dialects.mastra import counting_tokens
from evalproc.read.messages.notes import unwrapped_request
from evalproc.read.pieces import node_in_place_of


def runs_of(parts: Iterable[Part]) -> list[Run]:
    """No run without a model call, and several only where several requests share the trace."""
    spans: dict[bytes, Spanned] = {}
    fragments: dict[bytes, list[Fragment]] = {}
    retrievals: dict[bytes, Retrieval] = {}
    for part in parts:
        if isinstance(part, Fragment):
            fragments.setdefault(join.fragment_key(part), []).append(part)
        elif isinstance(part, Retrieval):
            retrievals[part.span_id] = part
        elif isinstance(part, Node) or part.origin.span_id not in spans:  # a resent twin may come as either
            spans[part.origin.span_id] = part
    ordered = _with_each_call_once(sorted(spans.values(), key=outside_in), fragments)
    requests = list(requests_in(ordered))
    found = sorted(retrievals.values(), key=lambda it: (it.start_ns, it.span_id))
    runs = (_run(root, own, found if len(requests) == 1 else _among(own, retrievals)) for root, own in requests)
    return [run for run in runs if run]


def _with_each_call_once(spans: list[Spanned], fragments: Mapping[bytes, list[Fragment]]) -> list[Spanned]:
    """Joined to its log records. Twins, wrappers and embeddings keep only their places in the tree."""
    calls = [span for span in spans if isinstance(span, Call) and span.operation != "embeddings"]
    if fragments:
        calls = [_with_text(call, fragments) for call in calls]
    overlap = any(later.origin.start_ns < call.origin.end_ns for call, later in pairwise(calls))
    if overlap or any(call.origin.start_ns == call.origin.end_ns for call in calls):
        calls = without_twins(without_empty_twins(calls, logs_may_follow=False), Window(len(calls)))
        wrappers = {call.origin.parent_span_id for call in calls if join.is_whole(call.content)}
        calls = [call for call in calls if call.origin.span_id not in wrappers or call.content.tool_calls]
    kept = {call.origin.span_id: call for call in calls}
    return [it if isinstance(it, Node) else kept.get(it.origin.span_id) or node_in_place_of(it) for it in spans]


def _with_text(call: Call, fragments: Mapping[bytes, list[Fragment]]) -> Call:
    if not join.needs_logs(call):
        return call
    return join.with_fragments(call, [it for key in join.call_keys(call) for it in fragments.get(key, ())])


def _among(spans: list[Spanned], retrievals: Mapping[bytes, Retrieval]) -> list[Retrieval]:
    return [retrievals[span.origin.span_id] for span in spans if span.origin.span_id in retrievals]


def _run(root: Spanned | None, spans: list[Spanned], retrievals: list[Retrieval]) -> Run | None:
    calls = [span for span in spans if isinstance(span, Call)]
    if not calls:
        return None
    nodes = [span for span in spans if isinstance(span, Node)]
    steps = steps_of(calls, nodes)
    agents = Agents(calls, nodes, steps)
    facing = _until_the_answer(agents.facing_the_user, root)
    first = min(facing, key=lambda call: (not call.content.prompt, call.origin.start_ns))
    last = facing[-1]
    if (asked := last.content.prompt) and asked != first.content.prompt and asked in first.content.prompt:
        first = next(call for call in facing if call.content.prompt == asked)  # the first was a guard or a router
    frames = [it for it in nodes if not agents.is_within_a_step(it)]
    finished = [_finished(step, agents) for step in steps]
    ending = ending_of(facing, root, frames, _submitted(steps, finished, last))
    root_is_a_call = root is last or bool(root and root.origin.model and len(calls) == 1)  # or the call's twin
    if root_is_a_call and last.content.tool_calls and not (ending.answer or ending.error):
        return None  # with no span around the loop, it goes on in another trace
    taken = [turn for step in finished for turn in turns_of(step)]
    content = Content(
        (*_opening(first, request_of(first, frames)), *(taken or _evidence(last))),
        ending.answer,
        tool_definitions=next((call.content.tool_definitions for call in facing if call.content.tool_definitions), ""),
        truncated=any(call.content.truncated for call in calls),
        error=ending.error,
    )
    top = root or _outermost(spans)
    outside_first = [top, *(span for span in spans if span is not top)]
    documents = (*(it for retrieval in retrievals for it in retrieval.documents), *last.retrieved)
    counted = counting_tokens(calls, nodes)
    return Run(
        origin=replace(
            top.origin,
            service=top.origin.service if root else first.origin.service,
            end_ns=top.origin.end_ns if root else max(span.origin.end_ns for span in spans),
            model=last.origin.model,
            response_id=last.origin.response_id,
            session=next((span.origin.session for span in outside_first if span.origin.session), ""),
        ),
        content=content,
        span_name=top.span_name,
        span_kind=top.span_kind,
        status="error" if ending.error else "ok" if top.status == "ok" else "unset",
        environment=top.environment or first.environment,
        operation=last.operation,
        provider=last.provider,
        input_tokens=total(span.input_tokens for span in counted),
        output_tokens=total(span.output_tokens for span in counted),
        cost=total(call.cost for call in calls),
        temperature=last.temperature,
        finish_reason=last.finish_reason,
        agent=agents.main,
        user=next((span.user for span in outside_first if span.user), ""),
        attributes=_Outermost([span.attributes for span in outside_first]),
        resource=top.resource,
        retrieved=tuple(dict.fromkeys(documents)),
        searched=bool(retrievals),
        incomplete=root is None or (not (ending.answer or ending.error) and _lost_its_reply(last)),
    )


def _outermost(spans: list[Spanned]) -> Spanned:
    ids = {span.origin.span_id for span in spans}
    return next((span for span in spans if span.origin.parent_span_id not in ids), spans[0])


def _until_the_answer(calls: list[Call], root: Spanned | None) -> list[Call]:
    """In order of end, without what started after the user was answered, such as giving the chat a title."""
    calls = sorted(calls, key=lambda call: call.origin.end_ns)
    in_time = [call for call in calls if root is None or call.origin.start_ns <= root.origin.end_ns]
    # A root may also end when a stream starts.
    return in_time if in_time and not in_time[-1].unfit else calls


def _lost_its_reply(call: Call) -> bool:
    """The model wrote something and stopped by itself, but the library did not record what."""
    has_reply = call.content.answer or call.content.tool_calls
    return not has_reply and bool(call.output_tokens) and call.finish_reason in ("", "stop")


def _finished(step: TracedStep, agents: Agents) -> ToolStep:
    finished = step.finished(agents.taker_of(step))
    if step.tool.name == "submit" and finished.result.startswith('{"answer":'):  # DSPy's repeats its arguments
        return replace(finished, result=submitted_by(step.tool))
    return finished


def _submitted(steps: list[TracedStep], finished: list[ToolStep], last: Call) -> str:
    for step, result in zip(reversed(steps), reversed(finished), strict=True):
        is_last = step.asker is last or (step.asker is None and step.node and step.time_ns > last.origin.start_ns)
        if is_last and step.tool.name in ANSWER_TOOLS and not result.failed:
            return submitted_by(step.tool)
    return ""


def _opening(first: Call, request: str) -> Iterator[Message]:
    messages = first.content.messages
    before = messages[: max(prompt_at(messages), 0)]
    if system := "\n".join(message.text for message in before or messages if message.role == "system"):
        yield Message("system", system)
    for turn in earlier_turns(before):
        yield Message(turn.role, unwrapped_request(turn.text) if turn.role == "user" else turn.text)
    if request:
        yield Message("user", request)


def _evidence(last: Call) -> list[Message]:
    """What a search that the provider ran itself has found, which belongs to no step."""
    messages = last.content.messages
    since = messages[prompt_at(messages) + 1 :]
    return [Message("tool", message.text) for message in since if message.role == "tool"]


class _Outermost(ChainMap[str, Any]):
    """Asks each span by `get`, which also looks inside its metadata."""

    def __init__(self, attributes: list[Any]) -> None:
        super().__init__(*attributes)

    def get(self, key: str, default: Any = None) -> Any:
        return next((value for each in self.maps if (value := each.get(key)) is not None), default)
