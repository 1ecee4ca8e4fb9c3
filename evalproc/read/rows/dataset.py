"""The rows of a data set."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from evalproc.model import WHOLES, Content, Context, Message, Target, prompt_at
from evalproc.read.messages.loose_json import as_text
from evalproc.read.rows.chats import NoText, at_last_answer, chat_in, passages, prompt_in, reply_in, tool_turns
from evalproc.read.rows.layouts import Columns
from evalproc.read.rows.paths import decoded
from evalproc.read.rows.tables import read_table
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_LABELS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "fail"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "pass"), False),
}
_TARGETS: dict[str, Target] = {target: target for target in get_args(Target)}
_STATUS_MARK = re.compile(r"\A\[(PASS|FAIL)\] ")

_Values = dict[str, list[Any]]


class Row(Struct, frozen=True, kw_only=True):
    content: Content  # the last answer, and all that led to it
    after: tuple[Message, ...] = ()  # what a chat holds beyond that answer
    is_chat: bool = False  # so that it is also a run and a conversation
    contexts: tuple[Context, ...] = ()
    missing_contexts: tuple[str, ...] = ()  # those that the service looked for in vain
    expected: str = ""
    target: Target | None = None  # None leaves it to the evaluators
    incomplete: bool = False
    rules: tuple[str, ...] = ()  # those that matched when the service judged it
    fields: Mapping[str, Any] = {}  # for the rules, named as in `match`
    own_id: Any = None
    number: int = 0
    place: str = ""
    label: Any = None  # as written
    note: str = ""
    evaluator: str = ""  # the one that the label is about

    @property
    def id(self) -> Any:
        return self.number if self.own_id is None else self.own_id

    @property
    def has_problem(self) -> bool | None:
        """None for a row with no label. Raises InputError."""
        if self.label is None:
            return None
        spelled = re.sub(r"[.,]0+$", "", str(self.label).strip().lower())
        if spelled not in _LABELS:
            raise InputError(
                f"{self.place}: the label is '{one_line(str(self.label), 40)}'; "
                "write true where the problem is present, and else false"
            )
        return _LABELS[spelled]


def read_rows(path: Path, columns: Mapping[str, str] | None = None, fields: Collection[str] = ()) -> Iterator[Row]:
    """`columns` has a path for any part or field that lies in an unusual place. Raises InputError."""
    chosen = columns or {}
    columns_for = lru_cache(256)(lambda names: Columns(names, chosen, tuple(fields)))
    checked: set[Columns] = set()
    unused = set(chosen)
    number = skipped = 0
    for where, cells in read_table(path, lambda names: columns_for(tuple(names)).part_count):
        place, found = f"{path}, {where}", columns_for(tuple(cells))
        if found.is_no_call(cells):
            skipped += 1
            continue
        try:
            if found not in checked:
                found.check_names_differ()
                checked.add(found)
            for values in _answers(found, cells):
                number += 1
                unused.difference_update(values)
                yield _row(found, values, cells, number, place)
        except NoText as error:
            advice = "name its text with --column text=PATH, or judge it as JSON with --column json=PATH"
            raise InputError(f"{place}: {error}; {advice}") from None
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except RecursionError:
            raise InputError(f"{place}: it is nested too deeply") from None
    if not number:
        cause = "no row is a model call; name the answer with --column text=PATH" if skipped else "it has no rows"
        raise InputError(f"{path}: {cause}")
    if unused:
        part = min(unused)
        raise InputError(f"{path}: no row has anything at --column {part}={chosen[part]}")


def _answers(columns: Columns, cells: dict[str, Any]) -> list[_Values]:
    """promptfoo's table has a column of answers for each provider and prompt, and their status in or beside it."""
    values = columns.values(cells)
    if not columns.answer_columns:
        return [values]
    beside = {name: cells[following] for name, following in pairwise(cells)}
    texts = [(as_text(cells[name]), beside.get(name)) for name in columns.answer_columns]
    return [
        values | {"text": ["" if status == "ERROR" or text.startswith("[ERROR] ") else _STATUS_MARK.sub("", text)]}
        for text, status in texts
    ]


def _row(columns: Columns, values: _Values, cells: Mapping[str, Any], number: int, place: str) -> Row:
    one = {part: found[0] for part, found in values.items()}
    if "messages" in one and columns.has_answer and not _may_be_list(one["messages"]):
        del one["messages"]  # a column of the author's own, such as a count
    if "messages" not in one:
        one.pop("target", None)
    if len(texts := values.get("text", [])) > 1 and not columns.layout.paths.get("text") and texts[0] != texts[1]:
        names = " and ".join(column for column, _ in columns.places["text"])
        raise InputError(f"both {names} could be the answer; choose with --column text=NAME")
    has_column = columns.has_answer
    content, after = _content(one, encoded=columns.layout.encoded, has_answer_column=has_column)
    if not (has_column or "messages" in columns.places or content.answer or content.tool_calls):
        names = one_line(", ".join(cells))
        raise InputError(f"no `text` or `answer`, only {names}; name the answer with --column text=PATH")
    target = _TARGETS.get(as_text(one.get("target")))
    if not one.keys().isdisjoint(("tools", "error", "truncated")):
        content = replace(
            content,
            tool_definitions=as_text(one.get("tools")),
            truncated=one.get("truncated") is True,
            error=as_text(one.get("error")) if target in WHOLES else "",
        )
    return Row(
        content=content,
        after=after,
        is_chat="messages" in one or bool(after) or len(content.messages) > 1 + ("system_prompt" in one),
        rules=tuple(passages(one["rules"])) if target and "rules" in one else (),
        contexts=_contexts(values.get("contexts", ()), columns.layout.separator),
        missing_contexts=tuple(passages(one["missing_contexts"])) if "missing_contexts" in one else (),
        expected=_expected(one["expected"], columns.layout.encoded) if "expected" in one else "",
        target=target,
        incomplete=one.get("incomplete") is True,
        fields={field: one[field] for field in columns.fields if field in one},
        own_id=one.get("id"),
        number=number,
        place=place,
        label=one.get("label"),
        note=as_text(one.get("note")),
        evaluator=as_text(one.get("evaluator")).strip(),
    )


def row_of(text: str | None, prompt: str | None, messages: Any, contexts: Iterable[str], expected: str | None) -> Row:
    """From parts that a program hands over, whose texts are taken as they are. Raises InputError."""
    chat = _with_prompt(chat_in(messages) if messages else [], [Message("user", prompt)] if prompt else [])
    content, after = at_last_answer(chat if text is None else _with_reply(chat, [Message("assistant", text)]))
    given = _contexts([list(contexts)], "")
    return Row(content=content, after=after, is_chat=bool(messages), contexts=given, expected=expected or "")


def _content(one: Mapping[str, Any], *, encoded: bool, has_answer_column: bool) -> tuple[Content, tuple[Message, ...]]:
    chat = chat_in(one["messages"]) if "messages" in one else []
    if "prompt" in one and not (chat and Content(tuple(chat)).prompt == one["prompt"]):
        chat = _with_prompt(chat, prompt_in(one["prompt"], encoded=encoded))
    if "system_prompt" in one and not any(message.role == "system" for message in chat):
        chat.insert(0, Message("system", as_text(one["system_prompt"])))
    if "tools_called" in one:
        chat += tool_turns(one["tools_called"])
    if "json" in one:
        chat.append(Message("assistant", as_text(decoded(one["json"]))))
    elif "target" in one and isinstance(one.get("text"), str):  # a record's case, which needs no unwrapping
        return Content(tuple(chat), one["text"]), ()
    elif reply := reply_in(one["text"], encoded=encoded) if "text" in one else None:
        chat = _with_reply(chat, reply)
    elif has_answer_column and ("target" in one or not chat or chat[-1].role != "assistant"):
        return Content(tuple(chat)), ()  # an earlier answer is not this one
    return at_last_answer(chat)


def _with_prompt(chat: list[Message], prompt: list[Message]) -> list[Message]:
    """A prompt beside a chat follows it, unless the chat has it already."""
    if not chat or not prompt:
        return chat or prompt
    at = prompt_at(tuple(chat))
    return chat if at >= 0 and chat[at].text == prompt[-1].text else chat + prompt


def _with_reply(chat: list[Message], reply: list[Message]) -> list[Message]:
    if any(message.role == "user" for message in reply):  # an agent's whole state
        return reply
    return chat if chat[-len(reply) :] == reply else chat + reply


def _contexts(cells: Collection[Any], separator: str) -> tuple[Context, ...]:
    """A passage is a retrieved document, unless it comes as `evalproc dataset` writes a context of the config."""
    found: dict[str, Context] = {}
    for cell in cells:
        if isinstance(cell, list) and all(map(_is_named, cell)):
            for item in cell:
                text = as_text(item["text"])
                found.setdefault(text, Context(as_text(item["name"]), text, retrieved=bool(item.get("retrieved"))))
        else:
            for text in passages(cell, separator):
                found.setdefault(text, Context(f"context-{len(found) + 1}", text, retrieved=True))
    return tuple(found.values())


def _may_be_list(cell: Any) -> bool:
    return isinstance(cell, list) or as_text(cell).lstrip().startswith("[")


def _is_named(item: Any) -> bool:
    return isinstance(item, dict) and item.keys() - {"retrieved"} == {"name", "text"}


def _expected(cell: Any, encoded: bool) -> str:
    value = decoded(cell) if encoded or as_text(cell).startswith("['") else cell
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    if isinstance(value, dict | list) and encoded:
        try:
            return at_last_answer(reply_in(value, encoded=True))[0].answer
        except NoText:
            pass
    return as_text(value)
