"""Settings of the judges."""

from typing import Literal

from pydantic import Field, SecretStr

from evalproc.config.base import Fraction, Seconds, Section


class BudgetSettings(Section):
    usd: float = Field(gt=0)
    """The most to spend in one period."""
    per: Literal["hour", "day"] = "day"
    """The period, in UTC."""
    then: str = "wait"
    """Once it is spent: `wait`, or the name of a fallback judge."""


class EscalateSettings(Section):
    to: str
    """The judge that takes what this one is unsure of or cannot judge."""
    between: tuple[Fraction, Fraction] = (0.2, 0.9)
    """Scores in this band, ends included, go on."""
    audit: Fraction = 0.02
    """The share of the other scores that goes on too."""


class JudgeSettings(Section):
    provider: Literal["openai", "azure", "anthropic", "typesafe", "huggingface", "local"]
    """Who answers. `openai` also serves any compatible `base_url`."""
    model: str = ""
    """The model, Azure deployment, or Hugging Face name or folder."""
    base_url: str | None = None
    """The API's address."""
    api_key: SecretStr | None = None
    """Usually `${env:NAME}`."""
    timeout: Seconds = 60
    """For one request."""
    max_concurrency: int = Field(256, ge=1)
    """The most requests in flight from one worker."""
    requests_per_minute: int | None = Field(None, ge=1)
    """A cap on requests."""
    tokens_per_minute: int | None = Field(None, ge=1)
    """A cap on tokens."""
    budget: BudgetSettings | None = None
    """A cap on money."""
    escalate: EscalateSettings | None = None
    """Makes this judge the first of a cascade."""
