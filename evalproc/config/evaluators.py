"""Settings of the evaluators."""

from evalproc.config.base import ConfigPath, Fraction, Section


class CheckSettings(Section):
    regex: str | None = None
    """The answer must match this regular expression (RE2)."""
    json_schema: ConfigPath | None = None
    """The answer must be JSON that fits the schema in this file."""
    max_length: int | None = None
    """The answer may have at most this many characters."""
    python: str | None = None
    """`module:function`, sync or async."""


class EvaluatorSettings(Section):
    enabled: bool | None = None
    """`true`: part of the default set. Unset: runs where a rule names it. `false`: runs nowhere."""
    threshold: Fraction | None = None
    """A score above it fails. 0.5 by default."""
    label: str | None = None
    """A name for people."""
    description: str | None = None
    """What it looks for."""
    prompt: str | None = None
    """What the judge is told."""
    custom_categories: dict[str, str] = {}
    """Further categories, each with its meaning."""
    judge: str | None = None
    """The judge that answers it, whatever the rule says."""
    check: CheckSettings | None = None
    """Makes it a code check, which costs no judge call."""
