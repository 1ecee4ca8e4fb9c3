"""Settings of the judges."""

from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from evalproc.config.base import ClientTls, ConfigPath, Fraction, Seconds, Section

NO_JUDGE = ("sample", "wait")  # what `budget.then` can say besides a judge's name
DEFAULT_MODELS = {
    "openai": "gpt-6-luna",
    "anthropic": "claude-haiku-5-5",
    "bedrock": "anthropic.claude-haiku-5-5",
    "vertex": "gemini-3.5-flash-lite",
    "typesafe": "jev-latest",
}


class PriceSettings(Section):
    input: float = Field(ge=0)
    """USD for a million input tokens."""
    output: float = Field(0, ge=0)
    """USD for a million output tokens."""
    cache_read: float | None = Field(None, ge=0)
    """USD for a million tokens read from the provider's prompt cache. By default, as `input`."""
    cache_write: float | None = Field(None, ge=0)
    """USD for a million tokens written to it. By default, as `input`."""


class BudgetSettings(Section):
    usd: float = Field(gt=0)
    """The most to spend in one period."""
    per: Literal["hour", "day"] = "day"
    """The period, in UTC."""
    then: str = "sample"
    """`sample` thins traffic that costs more. Or, once the money is spent: `wait`, or a judge's name."""

    @property
    def next_judge(self) -> str | None:
        return None if self.then in NO_JUDGE else self.then


class EscalateSettings(Section):
    to: str
    """The judge that takes what this one is unsure of or cannot judge."""
    between: tuple[Fraction, Fraction] = (0.2, 0.9)
    """Scores in this band, ends included, go on."""
    audit: Fraction = 0.02
    """The share of the other scores that goes on too."""

    @field_validator("between")
    @classmethod
    def _ascending(cls, band: tuple[float, float]) -> tuple[float, float]:
        if band[0] > band[1]:
            raise ValueError("write the lower end first")
        return band


class FallbackSettings(Section):
    to: str
    """The judge that takes over."""
    after: Seconds = 60
    """How long a job waits for this judge, through an outage or a backlog."""


class JudgeSettings(Section):
    provider: Literal["openai", "azure", "anthropic", "bedrock", "vertex", "typesafe", "huggingface", "local"]
    """Who answers. `openai` also serves any compatible `base_url`."""
    model: str = ""
    """The model, Azure deployment, or Hugging Face name or folder. For `local`: `neural`, or by default `words`."""
    base_url: str | None = None
    """The API's address. For Azure, the resource's endpoint."""
    api_key: SecretStr | None = None
    """Usually `${env:NAME}`. At the provider's own address, its usual variable is the default."""
    api_key_file: ConfigPath | None = None
    """A file that holds the key. It is read again when it changes."""
    credentials: Literal["azure", "aws", "google"] | None = None
    """Use that cloud's default credentials in place of a key, as `bedrock` and `vertex` do when they have none."""
    region: str | None = Field(None, pattern=r"^[a-z0-9-]+$")
    """For `bedrock`, by default `AWS_REGION`. For `vertex`, by default `GOOGLE_CLOUD_LOCATION` or `global`."""
    project: str | None = Field(None, pattern=r"^[\w.:-]+$", coerce_numbers_to_str=True)
    """For `vertex`: the Google Cloud project. By default `GOOGLE_CLOUD_PROJECT`."""
    api_version: str = "2025-04-01-preview"
    """Azure's `api-version`."""
    headers: dict[str, SecretStr] = {}
    """Sent with every request, as a gateway may require."""
    tls: ClientTls | None = None
    """A further authority to trust, and a client certificate."""
    models_dir: ConfigPath | None = None
    """For `model: neural`: a folder that `evalproc models pull --to` filled. By default, the Hugging Face cache."""
    labels: dict[str, tuple[str, ...]] = {}
    """For `huggingface`: by evaluator id, the classifier's labels which mean that the problem is present."""
    reasoning_effort: str | None = None
    """How hard the model thinks, in the provider's words. By default `none` for OpenAI's models."""
    max_input_tokens: int | None = Field(None, ge=1)
    """Longer input is reduced to fit. By default 100,000; 30,000 for TypeSafe; 3,000 for Ollama."""
    max_output_tokens: int | None = Field(None, ge=1)
    """The longest reply, reasoning included. By default it follows the evaluators, and grows if a reply is cut."""
    timeout: Seconds = Field(60, gt=0)
    """For one request."""
    max_concurrency: int = Field(256, ge=1)
    """The most requests in flight from one worker. For `model: neural` the default is 4."""
    requests_per_minute: int | None = Field(None, ge=1)
    """A cap on one worker's requests."""
    tokens_per_minute: int | None = Field(None, ge=1)
    """A cap on one worker's tokens."""
    cache_size: int = Field(10_000, ge=0)
    """How many verdicts one worker remembers, so that the same input is paid for once. 0 turns it off."""
    price: PriceSettings | None = None
    """Overrides the built-in price table."""
    budget: BudgetSettings | None = None
    """A cap on money."""
    escalate: EscalateSettings | None = None
    """Makes this judge the first of a cascade."""
    fallback: FallbackSettings | None = None
    """Who answers when this judge is down or behind."""

    @property
    def hands_to(self) -> dict[tuple[str, str], str]:
        """The judges that this one may pass jobs to, by the setting that names each."""
        named = {
            ("escalate", "to"): self.escalate.to if self.escalate else None,
            ("budget", "then"): self.budget.next_judge if self.budget else None,
            ("fallback", "to"): self.fallback.to if self.fallback else None,
        }
        return {setting: name for setting, name in named.items() if name is not None}

    @model_validator(mode="before")
    @classmethod
    def _with_default_model(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("provider"), str):
            return given
        provider = given["provider"].strip().lower()
        return {
            **given,
            "provider": provider,
            "model": given.get("model") or DEFAULT_MODELS.get(provider, ""),
        }

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it as a URL, such as http://localhost:11434/v1")
        if parts.username or parts.password:
            raise ValueError("put credentials in `api_key` or `headers`, not in the URL")
        return parts._replace(path=parts.path.rstrip("/")).geturl()
