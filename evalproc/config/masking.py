"""Settings for masking."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from evalproc.config.base import Section
from evalproc.support.patterns import pattern

MaskKind = Literal["credentials", "cards", "iban", "ssn", "email", "phone"]


def _kind_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_ -]*", name):
        raise ValueError("a pattern's name is a letter and then letters, digits, spaces, '_' or '-'")
    return name


def _pattern(source: str) -> str:
    if pattern(source).search("") is not None:
        raise ValueError("the pattern matches empty text")
    return source


class MaskSettings(Section):
    kinds: tuple[MaskKind, ...] = get_args(MaskKind)
    """What is replaced by placeholders before anything is queued or sent to a judge."""
    patterns: dict[Annotated[str, AfterValidator(_kind_name)], Annotated[str, AfterValidator(_pattern)]] = {}
    """Further kinds: a name and its regular expression (RE2)."""
