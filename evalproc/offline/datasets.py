"""What the columns of a data set mean."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from evalproc.read.messages.documents import passages_in
from evalproc.read.messages.loose_json import as_text, parse
from evalproc.read.rows.tables import read_table
from evalproc.rules.fields import FIELDS, flattened
from evalproc.rules.samples import sample_call
from evalproc.rules.selection import Answer
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_TEXT = ("text", "answer", "response")
_PROMPT = ("prompt", "question", "input", "user_input", "query")
_CONTEXT = re.compile(r"(retrieved_|retrieval_)?contexts?([_.]?\d+)?|retrieved")
_KNOWN = {*_TEXT, *_PROMPT, "contexts", "context", "id", "label"}
# Other columns are read only where a rule names them, so that a `status` of the author's own does no harm.
_ALWAYS_READ = ("service", "environment", "model", "system_prompt")
_LABELS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "fail"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "pass"), False),
}


class Row(Struct, frozen=True):
    id: Any  # the row's own, or else its number
    place: str
    answer: Answer
    label: Any  # as written

    @property
    def has_problem(self) -> bool | None:
        """None for a row with no label."""
        if self.label is None:
            return None
        spelled = re.sub(r"[.,]0+$", "", str(self.label).strip().lower())
        if spelled not in _LABELS:
            raise InputError(
                f"{self.place}: the label is '{one_line(str(self.label), 40)}'; "
                "write true where the problem is present, and else false"
            )
        return _LABELS[spelled]


def read_dataset(path: Path, rule_fields: Collection[str], defaults: Mapping[str, Any]) -> Iterator[Row]:
    """`defaults` are the fields of rows that have no such column."""
    wanted = {field for field in (*rule_fields, *_ALWAYS_READ) if field in FIELDS or "." in field}
    wanted -= {"prompt", "answer"}
    number = 0
    for number, (where, cells) in enumerate(read_table(path, _known_columns), 1):
        place = f"{path}, {where}"
        filled = {name: cell for name, cell in flattened(cells).items() if not _is_blank(cell)}
        if not any(name in cells for name in _TEXT):
            raise InputError(f"{place}: no `text` or `answer`, only {one_line(', '.join(cells))}")
        answers = {as_text(filled[name]): name for name in _TEXT if name in filled}
        if len(answers) > 1:
            raise InputError(f"{place}: both {' and '.join(answers.values())} could be the answer; rename one")
        own = {name: filled[name] for name in wanted.intersection(filled)}
        try:
            if own:
                sample_call(own)  # so that a bad value shows now, with its place
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        answer = Answer(
            text=next(iter(answers), ""),
            prompt=next((as_text(filled[name]) for name in _PROMPT if name in filled), ""),
            contexts=tuple(
                [text for name, cell in filled.items() if _CONTEXT.fullmatch(name) for text in _passages(cell)]
            ),
            fields={**defaults, **own},
        )
        yield Row(filled.get("id", number), place, answer, filled.get("label"))
    if not number:
        raise InputError(f"{path}: it has no rows")


def _known_columns(names: list[str]) -> int:
    return len(_KNOWN.intersection(names)) if any(name in names for name in _TEXT) else 0


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is None or cell != cell  # NaN


def _passages(cell: Any) -> list[str]:
    """A cell holds one passage, or a list of them as JSON or as Python prints it."""
    if isinstance(cell, str):
        listed, was_cut = parse(cell.strip())
        if was_cut or not isinstance(listed, list):
            return [cell]
        cell = listed
    return [
        text
        for item in (cell if isinstance(cell, list) else [cell])
        for text in (
            [item] if isinstance(item, str) else passages_in(item) if isinstance(item, dict) else [as_text(item)]
        )
    ]
