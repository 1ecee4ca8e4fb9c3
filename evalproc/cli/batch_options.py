"""Options that the commands on data sets share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import TypeAdapter, ValidationError

from evalproc.cli.options import Repeatable, parse_pairs
from evalproc.config.base import Fraction
from evalproc.config.mistakes import Mistake
from evalproc.read.rows import PARTS
from evalproc.read.rows.tables import column_name
from evalproc.rules.fields import FIELDS
from evalproc.rules.samples import sample_call
from evalproc.support.errors import InputError

_OTHER_NAMES = {"answer": "text", "context": "contexts"}

FieldsOption = Annotated[
    Repeatable,
    Parameter(
        name="--field", help="NAME=VALUE, such as service=shop: what the rules see on rows that have no such column."
    ),
]
ColumnsOption = Annotated[
    Repeatable,
    Parameter(
        name="--column",
        help="PART=PATH, such as text=result.reply: where rows keep their text, prompt, messages, contexts, "
        "expected, id or label. json=PATH judges an object as JSON.",
    ),
]


def listed(values: Sequence[str]) -> list[str]:
    """An option may be repeated, or hold several names with commas between them."""
    return list(dict.fromkeys(name.strip() for value in values for name in value.split(",") if name.strip()))


def parse_share(text: str, option: str) -> float:
    try:
        value: float = TypeAdapter(Fraction).validate_python(text)
    except ValidationError:
        raise InputError(f"{option} takes a share from 0 to 1, such as 0.9 or 90%") from None
    return value


def refuse_pipes(paths: Sequence[Path]) -> None:
    """A data set is read twice."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a file; name each file, and save a pipe's output first")


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    columns = {}
    for written, path in parse_pairs(pairs, "--column", "PART=PATH, such as text=result.reply"):
        if not path:
            raise InputError(f"--column {written}= needs a path, such as result.reply")
        name = column_name(written)
        part = _OTHER_NAMES.get(name, name)
        if part not in PARTS and part not in FIELDS and not part.startswith(("attributes.", "resource.")):
            raise Mistake.unknown(("--column",), "part", part, [*PARTS, *FIELDS])
        columns[part] = path
    return columns


def parse_fields(pairs: Sequence[str]) -> dict[str, str]:
    fields = dict(parse_pairs(pairs, "--field", "NAME=VALUE, such as service=shop"))
    sample_call(fields, ("--field",))
    return fields
