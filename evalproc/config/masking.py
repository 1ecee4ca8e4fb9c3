"""Settings for masking."""

from typing import Literal, get_args

from evalproc.config.base import Section

MaskKind = Literal["credentials", "cards", "iban", "ssn", "email", "phone"]


class MaskSettings(Section):
    kinds: tuple[MaskKind, ...] = get_args(MaskKind)
    """What is replaced by placeholders before anything is queued or sent to a judge."""
    patterns: dict[str, str] = {}
    """Further kinds: a name and its regular expression (RE2)."""
