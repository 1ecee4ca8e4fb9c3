"""Settings of rules and contexts."""

from typing import Any

from pydantic import Field

from evalproc.config.base import ConfigPath, Fraction, Section
from evalproc.model import Target


class ContextSettings(Section):
    text: str | None = None
    """The ground truth itself."""
    file: ConfigPath | None = None
    """A file that holds it."""
    dir: ConfigPath | None = None
    """A folder with one file for each value of `key`."""
    key: str | None = None
    """The field whose value names the file in `dir`."""
    from_: str | None = Field(None, alias="from")
    """`retrieval`, or `attributes.KEY`."""
    match: dict[str, Any] | None = None
    """Applies the context to every judged call that matches. It selects no call."""


class RuleSettings(Section):
    name: str
    """Shown on the records."""
    match: dict[str, Any] = {}
    """Conditions, all of which must hold."""
    exclude: bool = False
    """Matching calls are never judged, whatever other rules say."""
    sample_rate: Fraction = 1
    """The share of traces that get this rule's evaluators."""
    priority: int = 0
    """Contexts of higher rules come first."""
    contexts: tuple[str, ...] = ()
    """Names from `contexts`."""
    evaluators: tuple[str, ...] | None = None
    """By default, the enabled ones that the judge serves."""
    judge: str | None = None
    """By default, the judge named `default`."""
    target: Target = "answer"
    """`tool_calls` judges the names and arguments of the call's tool calls."""
