"""The whole config file."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from evalproc.config.evaluators import EvaluatorSettings
from evalproc.config.export import ExportSettings
from evalproc.config.judges import JudgeSettings
from evalproc.config.masking import MaskSettings
from evalproc.config.queue import QueueSettings
from evalproc.config.reading import JoinSettings, SpanMapping
from evalproc.config.rules import ContextSettings, RuleSettings
from evalproc.config.serving import LogSettings, ReceiverSettings, WorkerSettings


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="EVALPROC_", env_nested_delimiter="__", extra="forbid", frozen=True
    )

    receiver: ReceiverSettings = Field(default_factory=ReceiverSettings)
    worker: WorkerSettings = Field(default_factory=WorkerSettings)
    log: LogSettings = Field(default_factory=LogSettings)
    queue: QueueSettings = Field(default_factory=QueueSettings)
    mappings: tuple[SpanMapping, ...] = ()
    join: JoinSettings = Field(default_factory=JoinSettings)
    mask: MaskSettings = Field(default_factory=MaskSettings)
    judges: dict[str, JudgeSettings] = Field(
        default_factory=lambda: {"default": JudgeSettings(provider="local")}
    )
    evaluators: dict[str, EvaluatorSettings] = {}
    contexts: dict[str, ContextSettings] = {}
    rules: tuple[RuleSettings, ...] = ()
    export: ExportSettings = Field(default_factory=ExportSettings)

    @property
    def default_judge(self) -> str:
        return "default" if "default" in self.judges else next(iter(self.judges))
