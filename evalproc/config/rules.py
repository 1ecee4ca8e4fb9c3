"""Settings of rules, their contexts and their tests."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from evalproc.config.base import ConfigPath, Fraction, Names, Section
from evalproc.model import Skip, Target


class ContextSettings(Section):
    text: str | None = Field(None, min_length=1)
    """The ground truth itself."""
    file: ConfigPath | None = None
    """A UTF-8 file that holds it."""
    dir: ConfigPath | None = None
    """A folder with one file for each value of `key`, such as `acme.md` for `acme`."""
    key: str | None = None
    """The field whose value names the file in `dir`."""
    from_: str | None = Field(None, alias="from")
    """`retrieval` for the documents on the trace's retrieval spans, or `attributes.KEY`."""
    match: dict[str, Any] | None = None
    """Applies the context to every judged call that matches. It selects no call."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.text, self.file, self.dir, self.from_)) != 1:
            raise ValueError("give exactly one of text, file, dir and from")
        if (self.dir is None) != (self.key is None):
            raise ValueError("dir and key go together")
        return self


class RuleSettings(Section):
    name: str | None = None
    """Shown on the records. By default `rule-1`, `rule-2` and so on."""
    match: dict[str, Any] = {}
    """Conditions, all of which must hold. With none, every call matches."""
    exclude: bool = False
    """What matches is never judged, whatever other rules say. Nor is a run or a conversation that holds it."""
    sample_rate: Fraction = 1
    """The share of traces, or of sessions, that get this rule's evaluators, such as `0.25` or `25%`."""
    priority: int = 0
    """Contexts of higher rules come first."""
    contexts: Names = ()
    """Names from `contexts`."""
    evaluators: Names | None = None
    """By default, the enabled ones that the judge serves."""
    judge: str | None = None
    """By default, the judge named `default`, or else the first."""
    target: Target = "answer"
    """What is judged: a call's `answer`, its `tool_calls`, a whole `run` or a whole `conversation`."""


class Expectation(Section):
    rules: Names | None = None
    """Exactly the rules that match."""
    evaluators: Names | None = None
    """Exactly the evaluators that run, sampling aside."""
    contexts: Names | None = None
    """Exactly the contexts that the judge is given."""
    judges: Names | None = None
    """Exactly the judges that get a job."""
    skipped: Skip | None = None
    """Why the call is skipped, such as `no_rule` or `excluded`."""

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("expect at least one of rules, evaluators, contexts, judges and skipped")
        return self


class RuleTest(Section):
    name: str | None = None
    """Shown by `validate`."""
    call: dict[str, Any] = {}
    """The call's fields, named as in `match`, and `retrieved` for its documents."""
    target: Literal["run", "conversation"] | None = None
    """Makes `call` stand for a run or a conversation."""
    expect: Expectation
    """What it should trigger."""
