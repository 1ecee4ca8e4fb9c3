"""What the user asked for, and how the run ended: in an answer, in an error, or in neither."""

from collections.abc import Sequence
from typing import NamedTuple

from evalproc.assemble.tree import Spanned, lasts_through
from evalproc.model import Call, Node, ToolCall
from evalproc.read.messages.loose_json import as_text, parse
from evalproc.read.messages.notes import unwrapped_request

ANSWER_TOOLS = ("final_answer", "submit", "final_result")
"""smolagents, DSPy and pydantic-ai answer by calling these."""

_NO_MESSAGE = "The run failed, and no message was recorded."


class Ending(NamedTuple):
    answer: str = ""
    error: str = ""


def request_of(first: Call, frames: Sequence[Node]) -> str:
    """`frames` are the spans that belong to no step, outermost first.

    One of them may have the user's words without the template that the model got them in.
    """
    prompt = first.content.prompt
    given = (frame.input for frame in frames if frame.input and (frame.input in prompt or not prompt))
    return next(given, None) or unwrapped_request(prompt)


def ending_of(calls: Sequence[Call], root: Spanned | None, frames: Sequence[Node], submitted: str) -> Ending:
    """`calls` face the user, and end with the run's last. `submitted` is what an answer tool was given."""
    last = calls[-1]
    around = [frame for frame in frames if frame is root or lasts_through(frame, last)]
    # A failure further in may have been caught.
    outermost_agent = next((frame for frame in around if frame.kind == "agent"), None)
    spans: list[Spanned] = [*around, last]
    failed = [span for span in spans if span.status == "error"]
    if not any(span is root or span is outermost_agent for span in failed):
        said = submitted or ("" if last.content.tool_calls else last.content.answer)
        returned = next((frame.output for frame in around if frame.output and frame.status != "error"), "")
        if answer := returned if not said or _is_made_of_replies(returned, calls) else said:
            return Ending(answer)
    return Ending(error=next((span.error for span in failed if span.error), _NO_MESSAGE) if failed else "")


def _is_made_of_replies(returned: str, calls: Sequence[Call]) -> bool:
    """A library may add to a reply, or pick an earlier one. A handler that returns "ok" sent the answer itself."""
    replies = (call.content.answer.strip() for call in calls if not call.content.tool_calls)
    return any(reply in returned for reply in replies if reply)


def submitted_by(tool: ToolCall) -> str:
    """The answer among an answer tool's arguments. One of several fields is left as JSON."""
    fields, _ = parse(tool.arguments)
    if type(fields) is list and len(fields) == 1:
        return as_text(fields[0])
    if type(fields) is dict and len(fields) == 1 and (tool.name != "final_result" or "response" in fields):
        return as_text(next(iter(fields.values())))
    return tool.arguments
