"""Settings of the evaluators."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from evalproc.config.base import ConfigPath, Fraction, Names, Seconds, Section
from evalproc.model import About


class ToolsSettings(Section):
    required: Names = ()
    """Tools that the run must call."""
    forbidden: Names = ()
    """Tools that it must not call."""
    order: Names = ()
    """None of these may be called before all that stand before it here were."""


class CheckSettings(Section):
    regex: str | None = None
    """The answer must contain a match of this regular expression (RE2)."""
    not_regex: str | None = None
    """The answer must contain no match of this one."""
    json_schema: ConfigPath | None = None
    """The answer must be JSON that fits the schema in this file."""
    max_length: int | None = Field(None, ge=1)
    """The answer may have at most this many characters."""
    tools: ToolsSettings | None = None
    """Which tools a run must call, must not call, or must call in order."""
    max_steps: int | None = Field(None, ge=0)
    """A run may make at most this many tool calls."""
    python: str | None = None
    """`module:function`, sync or async. The module is beside the config file, or installed."""
    timeout: Seconds = Field(5, gt=0)
    """For one call of that function."""

    _folder: Path = PrivateAttr(Path())

    @property
    def folder(self) -> Path:
        return self._folder

    @model_validator(mode="after")
    def _remember_folder(self, info: ValidationInfo) -> Self:
        self._folder = (info.context or {}).get("folder", self._folder)
        return self


class EvaluatorSettings(Section):
    enabled: bool | None = None
    """`true`: part of the default set. Unset: runs where a rule names it. `false`: runs nowhere."""
    threshold: Fraction | None = None
    """A score above it fails. 0.5 by default. `threshold_score` means the same."""
    based_on: str | None = None
    """Starts as a copy of this evaluator. As a shadow, it is held against that one."""
    about: About | None = None
    """What it rates: `answer` by default. One about a `run` or a `conversation` needs a rule with that target."""
    label: str | None = None
    """A name for people."""
    description: str | None = None
    """What it looks for."""
    prompt: str | None = None
    """What the judge is told."""
    custom_categories: dict[str, str] = {}
    """Further categories, each with its meaning. `categories` means the same."""
    rubric: tuple[str, ...] | None = Field(None, min_length=2, max_length=10)
    """Levels from best to worst, which spread evenly over the scores from 0 to 1."""
    needs_context: bool | None = None
    """Not applicable to a call whose rule names a context that could not be found."""
    examples: ConfigPath | None = None
    """A data set of labelled rows, some of which a chat judge is shown."""
    examples_tokens: int = Field(2000, ge=50, le=50_000)
    """The most tokens that they may add to a request."""
    shadow: bool | None = None
    """On trial: its records count in no pass rate, alert or gate."""
    judge: str | None = None
    """The judge that answers it, whatever the rule says."""
    check: CheckSettings | None = None
    """Makes it a code check, which costs no judge call."""

    @model_validator(mode="before")
    @classmethod
    def _other_spellings(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = dict(given)
        for other, name in (("threshold_score", "threshold"), ("categories", "custom_categories")):
            if other in given:
                if name in given:
                    raise ValueError(f"`{other}` and `{name}` mean the same; keep one")
                given[name] = given.pop(other)
        return given
