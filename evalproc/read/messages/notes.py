"""What agent frameworks write in the user's name: notes of their own, and wrapping around the user's words."""

import re

from evalproc.model import Message
from evalproc.read.messages.signatures import request_among_fields

# These tell a judge nothing.
_REMINDER = re.compile(
    r"""Transferred\ to\ \S+,\ adopting\ the\ role\ of\          # AutoGen
    | <turn_budget> | \[\[\ \#\#\ turn_budget\ \#\#\ \]\]        # DSPy
    | Analyze\ the\ tool\ result\.\ If\ requirements\ are\ met   # CrewAI
    | Now\ proceed\ and\ carry\ out\ this\ plan\.                # smolagents
    | Validation\ feedback:\n                                    # pydantic-ai
    """,
    re.VERBOSE,
)
_TRANSCRIPT = re.compile(r"For context:[^\n]*+\s++(?=\[(?P<agent>[^\]\n]{1,100})\] )")  # ADK, after a transfer
_OBSERVATION = re.compile(r"(?:Call id: \S++\n)?(?:Observation:|Error:\n)")
_NEW_TASK = "New task:\n"
_ACTION = re.compile(r"^(?:Action:|Calling tools:)", re.MULTILINE)

_TASK = re.compile(
    r"""New\ task:\n(.+)  # smolagents
    | \s*+Current\ Task:\ (.+?)\n\nThis\ is\ the\ expected\ criteria\ for\ your\ final\ answer  # CrewAI
    """,
    re.VERBOSE | re.DOTALL,
)


def without_notes(messages: list[Message]) -> list[Message]:
    """Leaves the user's own words as the last `user` message. A note that holds evidence becomes a tool's turn."""
    later: list[Message] = []
    for at in reversed(range(len(messages))):
        message = messages[at]
        if message.role != "user":
            later.append(message)
        elif (turns := _as_note(messages, at)) is None:
            return messages[: at + 1] + later[::-1] if at + 1 < len(messages) else messages
        elif turns and turns[-1].role == "user":
            return messages[:at] + turns + later[::-1]
        else:
            later += turns
    return messages  # with no other `user` message, they are the user's after all


def _as_note(messages: list[Message], at: int) -> list[Message] | None:
    """The turns to put in a note's place, or None if the user wrote the message."""
    text = messages[at].text
    if _REMINDER.match(text):
        return []
    if found := _TRANSCRIPT.match(text):
        return [Message("tool", text[found.end() :], agent=found["agent"])]
    if at and _OBSERVATION.match(text) and _follows_an_action(messages, at):
        # smolagents runs neighbouring messages of one role together.
        observation, mark, task = text.partition(f"\n{_NEW_TASK}")
        return [Message("tool", observation), *([Message("user", _NEW_TASK + task)] if mark else [])]
    return None


def _follows_an_action(messages: list[Message], at: int) -> bool:
    """A person may start a message with `Error:` too."""
    if any(message.text.startswith(_NEW_TASK) for message in messages[:2]):
        return True
    before = messages[at - 1]
    return before.role == "assistant" and bool(before.tool_calls or _ACTION.search(before.text))


def unwrapped_request(prompt: str) -> str:
    if found := _TASK.match(prompt):
        return found[1] or found[2]
    return request_among_fields(prompt) or prompt
