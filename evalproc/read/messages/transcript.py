"""A conversation flattened into lines of `role: text`."""

import re

from evalproc.model import Message, Role
from evalproc.read.messages.shapes import ROLES, clean

_SPEAKER = re.compile(r"\n(system|developer|user|assistant|tool|function|model): ")
_PART_LABEL = re.compile(r"(?:^|, )(text|image_url): ")
# Such a line inside somebody's text looks the same, so only a turn that a chat would have next starts one.
_MAY_FOLLOW: dict[Role, tuple[Role, ...]] = {
    "system": ("system", "user", "assistant"),
    "user": ("assistant", "tool"),
    "assistant": ("user", "tool"),
    "tool": ("tool", "assistant", "user"),
}


def read_transcript(text: str) -> list[Message]:
    """The turns of `text`, or none if it does not start with a role."""
    text = f"\n{text}"
    if not _SPEAKER.match(text):
        return []
    starts: list[tuple[Role, re.Match[str]]] = []
    for line in _SPEAKER.finditer(text):
        role = ROLES[line[1]]
        if not starts or role in _MAY_FOLLOW[starts[-1][0]]:
            starts.append((role, line))
    if len(starts) > 1 and starts[-1][0] == "assistant":  # a request does not end with the model's turn
        starts.pop()
    ends = [line.start() for _, line in starts[1:]] + [len(text)]
    turns = [(role, text[line.end() : end]) for (role, line), end in zip(starts, ends, strict=True)]
    return [
        Message(role, said)
        for role, body in turns
        if (said := _without_labels(clean(body))) and (role, said) != ("assistant", "None")
    ]


def _without_labels(body: str) -> str:
    """A message of several parts is written `text: ..., image_url: ...`."""
    if not _PART_LABEL.match(body):
        return body
    _, *pieces = _PART_LABEL.split(body)
    return "\n".join(said for label, said in zip(pieces[::2], pieces[1::2], strict=True) if label == "text")
