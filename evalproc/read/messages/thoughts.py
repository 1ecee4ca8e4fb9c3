"""A model's thoughts where they stand in the text of its reply."""

import re

from evalproc.read.messages.signatures import HEADING, answer_among_fields

_THOUGHTS = re.compile(
    r"""(?: \s*+ <(think|thinking|thought|reasoning|seed:think)> .*? (?:</\1>|\Z)  # the end may be cut off
          | \s*+ \[THINK\] .*? (?:\[/THINK\]|\Z)
          | \s*+ <\|channel\|>analysis .*? (?:<\|channel\|>final<\|message\|>|\Z)
        )++ \s*""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_END = "\n</think>"
# The ReAct format, which CrewAI, smolagents and LangChain ask for when a model has no tool calls of its own.
_FINAL_ANSWER = "\nFinal Answer:"
_ACTION = re.compile(r"^(?:Action:|<code>|Code:\n```)", re.MULTILINE)


def without_thoughts(reply: str) -> str:
    """Thoughts come first. A tag further on is part of what the model says."""
    if found := _THOUGHTS.match(reply):
        reply = reply[found.end() :]
    elif "<" in reply and _END in reply:  # some chat templates open the tag in the prompt
        thought, _, said = reply.partition(_END)
        reply = reply if "<think>" in thought else said.lstrip()
    if not reply.startswith(("Thought:", HEADING)):
        return reply
    if reply.startswith(HEADING):
        return answer_among_fields(reply)
    return reply.partition(_FINAL_ANSWER)[2].lstrip() or reply


def is_action(reply: str) -> bool:
    """Whether the reply calls a tool in words."""
    return reply.startswith("Thought:") and bool(_ACTION.search(reply))
