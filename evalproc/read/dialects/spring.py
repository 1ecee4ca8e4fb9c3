"""Spring AI. It prints a prompt as a list of texts, with no roles and no escaping, in a log line or on the span."""

import re

from evalproc.model import Message, Role
from evalproc.read.dialects import conventions
from evalproc.read.dialects.base import Dialect, Span, Work
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.shapes import clean

LOG_SCOPE = "org.springframework.ai.chat.observation"
_TOOL = "spring.ai.tool.definition.name"
_SEPARATOR = '", "'
_JSON = re.compile(r'["\[{]|(?:true|false|null|-?\d[\d.eE+-]*)$')


def read_log_line(draft: Draft, line: str) -> None:
    title, _, printed = line.partition("\n")
    if title == "Chat Model Prompt Content:":
        _read_prompt(draft, printed)
    elif title == "Chat Model Completion:":
        _read_completion(draft, printed)


def _read(draft: Draft, span: Span) -> None:
    if span.scope.startswith("org.springframework"):
        _read_prompt(draft, span.text("gen_ai.prompt"))
        _read_completion(draft, span.text("gen_ai.completion"))


def _read_prompt(draft: Draft, printed: str) -> None:
    if draft.messages:
        return
    texts = _split(_inside(draft, printed))
    turns: list[str] = []  # the latest first
    while texts:
        if text := texts.pop():
            turns.append(text)
        elif texts:  # tools' results are printed as nothing, after the turn that asked for them
            texts.pop()
    # A request ends with the user's turn, and the turns before it alternate.
    for age, text in reversed(list(enumerate(turns))):
        role: Role = "user" if age % 2 == 0 else "system" if age == len(turns) - 1 else "assistant"
        if said := clean(text):
            draft.messages.append(Message(role, said))


def _read_completion(draft: Draft, printed: str) -> None:
    # An answer that lists quoted words is likelier than several choices.
    draft.answer = draft.answer or clean(_inside(draft, printed))


def _inside(draft: Draft, printed: str) -> str:
    if not printed.startswith('["'):
        return ""
    draft.truncated |= not printed.endswith('"]')
    return printed[2:].removesuffix('"]')


def _split(inside: str) -> list[str]:
    """A separator within a pair of quotation marks is part of the text."""
    pieces = inside.split(_SEPARATOR)
    texts: list[list[str]] = []
    quoting = False
    for piece in pieces:
        if quoting:
            texts[-1].append(piece)
        else:
            texts.append([piece])
        quoting ^= piece.count('"') % 2 == 1
    return pieces if quoting else [_SEPARATOR.join(text) for text in texts]


def _work(span: Span) -> Work:
    result = span.text("spring.ai.tool.call.result")
    # What a tool returns is written as JSON. An exception's message is not, and has no other mark.
    failed = bool(result) and not _JSON.match(result)
    arguments, call_id = span.get("spring.ai.tool.call.arguments"), span.text("spring.ai.tool.call.id")
    return Work("tool", span.text(_TOOL), arguments, result, call_id, failed)


DIALECT = Dialect(marks=conventions.MARKS, read=_read, facts={"session": ("spring.ai.chat.client.conversation.id",)})
TOOLS = Dialect(marks=(_TOOL,), work=_work)
