"""What agent frameworks write in the user's name: notes of their own, and wrapping around the user's words."""

import re

from evalproc.model import Message
from evalproc.read.messages.signatures import request_among_fields

_NOTE = re.compile(
    r"""(?P<reminder>  # these tell a judge nothing
        Transferred\ to\ \S+,\ adopting\ the\ role\ of\            # AutoGen
      | <turn_budget> | \[\[\ \#\#\ turn_budget\ \#\#\ \]\]        # DSPy
      | Analyze\ the\ tool\ result\.\ If\ requirements\ are\ met   # CrewAI
      | Now\ proceed\ and\ carry\ out\ this\ plan\.                # smolagents
      | Validation\ feedback:\n                                    # pydantic-ai
    )
    | For\ context:[^\n]*+ \s++ (?=\[(?P<agent>[^\]\n]{1,100})\]\ )  # ADK's transcript, after a transfer
    | (?:Call\ id:\ \S++\n)? (?:Observation:|Error:\n)               # what came of an action
    """,
    re.VERBOSE,
)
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
    later: list[Message] = []  # the latest first
    at = len(messages)
    while at:
        at -= 1
        message = messages[at]
        if message.role != "user":
            later.append(message)
        elif not (note := _NOTE.match(message.text)) or (turns := _turns_for(note, messages, at)) is None:
            return messages[: at + 1] + later[::-1] if at + 1 < len(messages) else messages
        elif turns and turns[-1].role == "user":
            return messages[:at] + turns + later[::-1]
        else:
            later += turns
    return messages  # with no other `user` message, they are the user's after all


def _turns_for(note: re.Match[str], messages: list[Message], at: int) -> list[Message] | None:
    """The turns to put in a note's place, or None if the user wrote the message."""
    text = note.string
    if note["reminder"]:
        return []
    if note["agent"]:
        return [Message("tool", text[note.end() :], agent=note["agent"])]
    if at and _follows_an_action(messages, at):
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
