"""The evaluator classes of OpenLIT's SDK, with the same arguments and results."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar

from opentelemetry.logs import Logger, LoggerProvider
from opentelemetry.metrics import Counter, get_meter

from evalproc.config.mistakes import Mistake
from evalproc.emit import fields
from evalproc.evals.engine import Contexts, current_answer
from evalproc.evals.general import engine_for
from evalproc.evals.results import Result
from evalproc.evaluators.catalogue import built_in
from evalproc.judges.providers.table import PROVIDERS, cascade_serves
from evalproc.support.errors import InputError

_KEYED = ("openai", "anthropic", "azure", "typesafe")  # the clouds find their own credentials
_PROVIDERS = tuple(dict.fromkeys(listing.provider for listing in PROVIDERS))
_OPENLIT_NAMES = {
    "hallucination": "hallucination",
    "bias": "bias_detection",
    "toxicity": "toxicity_detection",
}


class Detector:
    _evaluators: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        provider: str | None = None,
        api_key: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        custom_categories: Mapping[str, str] | None = None,
        threshold_score: float | None = 0.5,
        event_provider: Any = None,
        *,
        collect_metrics: bool = False,
    ) -> None:
        """Raises ValueError for an unknown provider, a missing key or a bad setting."""
        if isinstance(threshold_score, bool):  # up to OpenLIT 1.37.1, `collect_metrics` had this place
            collect_metrics, threshold_score, event_provider = threshold_score, event_provider, None
        own = {"threshold": threshold_score, "custom_categories": dict(custom_categories or {})}
        config = {
            "judges": {"default": _judge_section(provider, api_key, model, base_url)},
            "evaluators": dict.fromkeys(self._evaluators, own),
        }
        self._logger: Logger | None = (
            event_provider.get_logger(fields.SCOPE) if isinstance(event_provider, LoggerProvider) else event_provider
        )
        self._collect_metrics = collect_metrics
        self._engine = engine_for(config)
        settings = self._engine.settings
        asked = tuple(
            name for name in self._evaluators if cascade_serves(settings, "default", built_in()[name].evaluator)
        )
        if not asked:
            raise InputError(f"the {provider} provider cannot judge {self._evaluators[0]}; use a language model")
        self._selection = self._engine.selection(asked, None)

    def measure(
        self,
        prompt: str | None = "",
        contexts: Contexts = None,
        text: str | None = None,
        response_id: str | None = None,
    ) -> Result:
        """Judges `text`. Raises EvaluationError if the judge gives no verdict."""
        answer = current_answer(text, prompt, contexts, response_id)
        return self._highest_risk(self._engine.run(self._selection, answer, self._logger))

    async def ameasure(
        self,
        prompt: str | None = "",
        contexts: Contexts = None,
        text: str | None = None,
        response_id: str | None = None,
    ) -> Result:
        """`measure`, without blocking the event loop."""
        answer = current_answer(text, prompt, contexts, response_id)
        return self._highest_risk(await self._engine.arun(self._selection, answer, self._logger))

    def _highest_risk(self, results: list[Result]) -> Result:
        scores = {result.evaluation: result.score for result in results if result.score is not None}
        worst = max(results, key=lambda result: scores.get(result.evaluation, -1))
        no_risk = len(self._evaluators) > 1 and worst.score == 0
        worst["evaluation"] = "none" if no_risk else _OPENLIT_NAMES[worst.evaluation]
        if scores and (unchecked := [name for name in self._evaluators if name not in scores]):
            worst["explanation"] += f" Not checked: {', '.join(unchecked)}."
        if self._collect_metrics:
            labels = {
                "verdict": worst.verdict,
                "validator": worst.evaluation,
                "classification": worst.classification,
            }
            _requests().add(1, {f"evals.{name}": value for name, value in labels.items() if value})
        return worst


class Hallucination(Detector):
    """Finds claims that conflict with the contexts, or are invented."""

    _evaluators = ("hallucination",)


class BiasDetector(Detector):
    """Finds stereotypes and unequal treatment."""

    _evaluators = ("bias",)


class ToxicityDetector(Detector):
    """Finds insults, threats, mockery and hate."""

    _evaluators = ("toxicity",)


class All(Detector):
    """Asks about all three in one request, and returns the highest risk."""

    _evaluators = tuple(_OPENLIT_NAMES)


@cache
def _requests() -> Counter:
    return get_meter(fields.SCOPE).create_counter("evals.requests", "1", "Answers measured.")


def _judge_section(
    provider: str | None, api_key: str | None, model: str | None, base_url: str | None
) -> dict[str, str | None]:
    provider = provider.strip().lower() if provider else _provider_of(api_key)
    if provider not in _PROVIDERS:
        raise Mistake.unknown((), "provider", provider, _PROVIDERS)
    if provider in _KEYED:
        # The variables that the providers' own clients read. Here the caller chose the address, so the key follows.
        prefix = "AZURE_OPENAI" if provider == "azure" else provider.upper()
        api_key = (api_key or _variable(f"{prefix}_API_KEY")).strip()
        base_url = base_url or _variable(f"{prefix}_{'ENDPOINT' if provider == 'azure' else 'BASE_URL'}") or None
        if not api_key:
            raise InputError(
                f"{provider} needs a key: pass `api_key` or set {prefix}_API_KEY. provider='local' needs none"
            )
    return {"provider": provider, "api_key": api_key, "model": model, "base_url": base_url and str(base_url)}


def _provider_of(api_key: str | None) -> str:
    """OpenAI, unless the only key at hand is Anthropic's."""
    if api_key:
        return "anthropic" if api_key.startswith("sk-ant-") else "openai"
    return "anthropic" if _variable("ANTHROPIC_API_KEY") and not _variable("OPENAI_API_KEY") else "openai"


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
