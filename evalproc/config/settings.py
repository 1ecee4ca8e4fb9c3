"""The whole config file."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from evalproc.config.base import Section
from evalproc.config.evaluators import EvaluatorSettings
from evalproc.config.export import ExportSettings
from evalproc.config.judges import FallbackSettings, JudgeSettings
from evalproc.config.masking import MaskSettings
from evalproc.config.queue import QueueSettings
from evalproc.config.reading import JoinSettings, SpanMapping
from evalproc.config.rules import ContextSettings, RuleSettings, RuleTest
from evalproc.config.serving import LogSettings, ReceiverSettings, WorkerSettings


class Settings(Section):
    receiver: ReceiverSettings = Field(default_factory=dict, validate_default=True)
    """Where spans come in, and who may send them."""
    worker: WorkerSettings = Field(default_factory=dict, validate_default=True)
    """How jobs are worked off."""
    log: LogSettings = Field(default_factory=dict, validate_default=True)
    """The service's own log."""
    queue: QueueSettings = Field(default_factory=dict, validate_default=True)
    """Where jobs wait."""
    mappings: tuple[SpanMapping, ...] = ()
    """Which attributes of in-house spans hold the text."""
    join: JoinSettings = Field(default_factory=dict, validate_default=True)
    """How long the pieces of a call wait for each other."""
    mask: MaskSettings = Field(default_factory=dict, validate_default=True)
    """What is replaced by placeholders."""
    judges: dict[str, JudgeSettings] = Field(default_factory=dict, validate_default=True)
    """Who answers, by name. With none: the built-in models (`default`), falling back to word checks (`local`)."""
    evaluators: dict[str, EvaluatorSettings] = {}
    """Changes to built-in evaluators, and your own, by id."""
    contexts: dict[str, ContextSettings] = {}
    """Ground truth, by name."""
    rules: tuple[RuleSettings, ...] = ()
    """Which calls are judged, and how. With none, every call."""
    export: ExportSettings = Field(default_factory=dict, validate_default=True)
    """Where records go."""
    tests: tuple[RuleTest, ...] = ()
    """Sample calls and what they should trigger, for `evalproc validate`."""

    @field_validator("judges")
    @classmethod
    def _local_by_default(cls, judges: dict[str, JudgeSettings]) -> dict[str, JudgeSettings]:
        return judges or {
            "default": JudgeSettings(provider="local", model="neural", fallback=FallbackSettings(to="local")),
            "local": JudgeSettings(provider="local"),
        }

    @model_validator(mode="after")
    def _worker_closed_unless_opened(self) -> Self:
        if self.worker.http:
            self.receiver.check_exposure(("worker", "http"), self.worker.http)
        return self

    @property
    def queue_place(self) -> str:
        return self.queue.kafka.bootstrap_servers if self.queue.kafka else str(self.queue.sqlite.path)

    @property
    def default_judge(self) -> str:
        return "default" if "default" in self.judges else next(iter(self.judges))
