"""A row as a call, a run or a conversation, for the rules and for the judge."""

from collections.abc import Iterator

from msgspec import structs

from evalproc.assemble.rounds import with_single_steps
from evalproc.model import WHOLES, Call, Content, Conversation, Message, Origin, Run, Target
from evalproc.read.rows import Row
from evalproc.rules.rulebook import as_judged
from evalproc.rules.samples import sample_call
from evalproc.rules.size import with_results_cut, within

_PLAIN_CALL = sample_call({})


def own_target(row: Row) -> Target:
    return row.target or ("tool_calls" if row.content.tool_calls else "answer")


def subject_of(row: Row, target: Target, span: Origin | None, limit: int) -> tuple[Call, Content | None]:
    """What the rules see, and what the judge is given, or None if it cannot be fitted to `limit` characters."""
    call = sample_call(row.fields, ("fields",)) if row.fields else _PLAIN_CALL
    content = _whole(row, target) if target in WHOLES else row.content
    if "system_prompt" in row.fields and not content.system_prompt:
        content = structs.replace(content, messages=(Message("system", call.content.system_prompt), *content.messages))
    origin = call.origin
    if span:
        origin = structs.replace(origin, trace_id=span.trace_id, span_id=span.span_id, response_id=span.response_id)
    call = structs.replace(call, origin=origin, content=content)
    room = limit - len(row.expected) - sum([len(context.text) for context in row.contexts])
    if target not in WHOLES:
        fitted = within(content, room)
        return call, fitted and as_judged(fitted)
    turns = sum(message.role == "user" for message in content.messages)
    whole = Run(**structs.asdict(call)) if target == "run" else Conversation(**structs.asdict(call), turns=turns)
    return whole, with_results_cut(content, room) if room > 0 else None


def exchanges(whole: Call) -> Iterator[Call]:
    """Each earlier reply in a chat as a call of its own, for the exclusions that read text."""
    system = tuple([message for message in whole.content.messages if message.role == "system"][:1])
    prompt: tuple[Message, ...] = ()
    for message in whole.content.messages:
        if message.role == "user":
            prompt = (message,)
        elif message.role == "assistant":
            yield structs.replace(whole, content=Content((*system, *prompt), message.text, message.tool_calls))


def _whole(row: Row, target: Target) -> Content:
    """A user's closing words belong to the conversation, but they start no run."""
    content, after = row.content, list(row.after)
    while target == "run" and after and after[-1].role == "user":
        after.pop()
    if after:
        content = structs.replace(
            content, messages=(*content.messages, Message("assistant", content.answer), *after), answer=""
        )
    # A record's case has this form already: it names its target, and pairs results with calls by place alone.
    is_case = row.target in WHOLES and not any(call.id for it in content.messages for call in it.tool_calls)
    return content if is_case and not content.tool_calls else with_single_steps(content)
