"""The providers, and what is known about a judge from its settings alone."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from msgspec import Struct

from evalproc.config import Settings
from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import Provider
from evalproc.model import Evaluator

if TYPE_CHECKING:
    from evalproc.judges.providers.chat import WireFormat


class Listing(Struct, frozen=True):
    provider: str
    code: str  # `module:class`: a Provider that runs in the process, or else a WireFormat
    models: str = ""  # a pattern for the start of the model's name; the provider's first listing that fits is taken
    path: str = ""  # of its API; none if it runs in the process
    home: str = ""
    key_variable: str = ""
    key_headers: tuple[str, ...] = ("authorization",)  # the later ones are for gateways that refuse the first
    cloud: str | None = None  # whose credentials are used when there is no key
    vendor: str = ""  # in the price list, if not the provider
    max_input_tokens: int | None = 100_000
    max_concurrency: int | None = None
    title: str = ""  # of a built-in judge, whose model the config does not choose
    evaluators: tuple[str, ...] = ()  # all that a built-in judge can answer

    @property
    def in_process(self) -> bool:
        return not self.path


_CHAT = "openai:ChatCompletions"
_MESSAGES = "anthropic:Messages"
_MANTLE = "https://bedrock-mantle.{region}.api.aws"
_AWS: dict[str, Any] = {"key_variable": "AWS_BEARER_TOKEN_BEDROCK", "cloud": "aws", "vendor": "aws"}
_GOOGLE: dict[str, Any] = {"home": "https://{google_host}", "cloud": "google", "vendor": "google"}
KEYLESS_EVALUATORS = ("hallucination", "faithfulness", "toxicity", "bias", "sensitivity", "refusal")
_KEYLESS: dict[str, Any] = {"max_input_tokens": None, "evaluators": KEYLESS_EVALUATORS}
_PROJECT = "/v1/projects/{project}/locations/{region}"

PROVIDERS = (
    Listing("openai", _CHAT, "", "/chat/completions", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    Listing("azure", "openai:AzureChatCompletions", "", "/chat/completions", key_headers=("api-key",)),
    Listing(
        "anthropic",
        _MESSAGES,
        path="/v1/messages",
        home="https://api.anthropic.com",
        key_variable="ANTHROPIC_API_KEY",
        key_headers=("authorization", "x-api-key"),
    ),
    Listing(
        "bedrock",
        _MESSAGES,
        models=r"arn:|[a-z-]+\.anthropic\.|anthropic\..*-v\d",  # inference profiles, and ids with a version
        path="/model/{model}/invoke",
        home="https://bedrock-runtime.{region}.amazonaws.com",
        **_AWS,
    ),
    Listing("bedrock", _MESSAGES, r"anthropic\.", "/anthropic/v1/messages", _MANTLE, **_AWS),
    Listing("bedrock", _CHAT, "", "/openai/v1/chat/completions", _MANTLE, **_AWS),
    Listing("vertex", _MESSAGES, "claude", _PROJECT + "/publishers/anthropic/models/{model}:rawPredict", **_GOOGLE),
    Listing("vertex", "openai:VertexChatCompletions", "", _PROJECT + "/endpoints/openapi/chat/completions", **_GOOGLE),
    Listing(
        "typesafe",
        "typesafe:SystemOne",
        path="/v1/systemone",
        home="https://api.typesafe.ai",
        key_variable="TYPESAFE_API_KEY",
        max_input_tokens=30_000,
    ),
    Listing("huggingface", "huggingface:HuggingFaceJudge", max_input_tokens=None),
    # It takes one job at a time, and a job that is already inside can be overtaken by none.
    Listing("local", "neural:NeuralJudge", "neural", max_concurrency=4, title="the built-in models", **_KEYLESS),
    Listing("local", "local:LocalJudge", title="the built-in word checks", **_KEYLESS),
)

_GOOGLE_HOSTS = {
    "global": "aiplatform.googleapis.com",
    "us": "aiplatform.us.rep.googleapis.com",
    "eu": "aiplatform.eu.rep.googleapis.com",
}


def listing(judge: JudgeSettings) -> Listing:
    return _listing(judge.provider, judge.model)


@lru_cache(256)
def _listing(provider: str, model: str) -> Listing:
    return next(each for each in PROVIDERS if each.provider == provider and re.match(each.models, model))


def _code(judge: JudgeSettings) -> tuple[Any, Any]:
    """The provider's module, imported only now, and its class."""
    module_name, _, class_name = listing(judge).code.partition(":")
    module = import_module(f"{__package__}.{module_name}")
    return module, getattr(module, class_name)


def serves(judge: JudgeSettings, evaluator: Evaluator) -> bool:
    """Whether this judge itself can answer. Code checks run at any judge."""
    if evaluator.checks or not listing(judge).in_process:
        return True
    # These read no instructions, and would rate the answer whatever was asked.
    if evaluator.about != "answer":
        return False
    if offered := listing(judge).evaluators:
        return evaluator.id in offered and not evaluator.custom
    module, _ = _code(judge)
    return bool(module.serves(judge, evaluator))


def asked(judge: JudgeSettings, evaluators: Iterable[Evaluator]) -> tuple[Evaluator, ...]:
    """Those that would go into a request to this judge."""
    return tuple(each for each in evaluators if not each.checks and serves(judge, each))


def cascade_serves(settings: Settings, judge_name: str, evaluator: Evaluator) -> bool:
    """Whether this judge, or one that it escalates to, can answer."""
    judge = settings.judges[judge_name]
    if serves(judge, evaluator):
        return True
    return judge.escalate is not None and cascade_serves(settings, judge.escalate.to, evaluator)


def cloud(judge: JudgeSettings) -> str | None:
    return judge.credentials or listing(judge).cloud


def region(judge: JudgeSettings) -> str:
    if judge.region:
        return judge.region
    if cloud(judge) == "google":
        return os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"
    return os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION", "")


def project(judge: JudgeSettings) -> str:
    return judge.project or os.environ.get("GOOGLE_CLOUD_PROJECT", "")


def _filled(template: str, judge: JudgeSettings) -> str:
    place = region(judge) or "REGION"
    return template.format(
        region=place,
        google_host=_GOOGLE_HOSTS.get(place, f"{place}-aiplatform.googleapis.com"),
        project=project(judge) or "PROJECT",
        model=quote(judge.model, safe=":@"),
    )


def address(judge: JudgeSettings) -> str:
    return judge.base_url or _filled(listing(judge).home, judge)


def path(judge: JudgeSettings) -> str:
    return _filled(listing(judge).path, judge)


def is_at_home(judge: JudgeSettings) -> bool:
    """Whether requests go to the provider's own API, or one of its regional hosts."""
    home, there = urlsplit(_filled(listing(judge).home, judge)), urlsplit(address(judge))
    return bool(home.netloc) and there.scheme == home.scheme and f".{there.netloc}".endswith(f".{home.netloc}")


def max_input_tokens(judge: JudgeSettings) -> int | None:
    if judge.max_input_tokens:
        return judge.max_input_tokens
    host = urlsplit(address(judge))
    if host.port == 11434 or "ollama" in host.netloc:
        return 3_000  # Ollama's window can be 4,096, and it cuts what is longer without a word
    return listing(judge).max_input_tokens


def max_concurrency(judge: JudgeSettings) -> int:
    own = None if "max_concurrency" in judge.model_fields_set else listing(judge).max_concurrency
    return own or judge.max_concurrency


def wire_format(judge: JudgeSettings) -> "WireFormat":
    """Of a judge that is not in process. It needs no key and opens no connection."""
    found: WireFormat = _code(judge)[1](judge)
    return found


def build(name: str, judge: JudgeSettings) -> Provider:
    """Raises Mistake."""
    if listing(judge).in_process:
        _, kind = _code(judge)
        built: Provider = kind(judge)
        return built
    from evalproc.judges.providers.hosted import HttpJudge

    return HttpJudge(name, judge)


def describe(judge: JudgeSettings) -> str:
    words = listing(judge).title or f"{judge.provider} {judge.model}"
    if not listing(judge).in_process:
        words += f" at {urlsplit(address(judge)).netloc}"
    if band := judge.escalate:
        words += f", escalating scores from {band.between[0]:g} to {band.between[1]:g} to {band.to}"
    if budget := judge.budget:
        words += f", up to ${budget.usd:g} per {budget.per}, then {budget.then}"
    if fallback := judge.fallback:
        words += f", with {fallback.to} as its fallback"
    return words
