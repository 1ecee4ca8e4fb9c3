"""What the user asked for, and how the run ended: in an answer, in an error, or in neither."""

from collections.abc import Sequence
from typing import NamedTuple

from evalproc.assemble.tree import lasts_through
from evalproc.model import Call, Node, ToolCall
from evalproc.read.messages.loose_json import as_text, parse
from evalproc.read.messages.notes import unwrapped_answer, unwrapped_request

ANSWER_TOOLS = ("final_answer", "submit", "final_result")
"""smolagents, DSPy and pydantic-ai answer by calling these."""

_NO_MESSAGE = "The run failed, and no message was recorded."


class Ending(NamedTuple):
    answer: str = ""
    error: str = ""


def request_of(first: Call, frames: Sequence[Node]) -> str:
    """`frames` are the root and the agents that face the user, outermost first.

    One of them may have the user's words without the template that the model got them in.
    """
    prompt = first.content.prompt
    given = (frame.input for frame in frames if frame.input and (frame.input in prompt or not prompt))
    return next(given, None) or unwrapped_request(prompt)


def ending_of(last: Call, frames: Sequence[Node], submitted: str | None) -> Ending:
    """`submitted` is what an answer tool was given, if the run ended with one."""
    around = [frame for frame in frames if frame.origin.entry or lasts_through(frame, last)]
    failed = [span for span in (*around, last) if span.status == "error"]
    # A failure further in may have been caught.
    outermost_agent = next((frame for frame in around if frame.kind == "agent"), None)
    if not any(span.origin.entry or span is outermost_agent for span in failed):
        said = "" if last.content.tool_calls else unwrapped_answer(last.content.answer)
        returned = next((frame.output for frame in around if frame.output and frame.status != "error"), "")
        if answer := returned or (said if submitted is None else submitted):
            return Ending(answer)
    return Ending(error=next((span.error for span in failed if span.error), _NO_MESSAGE) if failed else "")


def submitted_by(tool: ToolCall) -> str:
    """The answer among an answer tool's arguments. One of several fields is left as JSON."""
    fields, _ = parse(tool.arguments)
    if type(fields) is list and len(fields) == 1:
        return as_text(fields[0])
    if type(fields) is dict and len(fields) == 1 and (tool.name != "final_result" or "response" in fields):
        return as_text(next(iter(fields.values())))
    return tool.arguments
