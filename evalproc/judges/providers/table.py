"""What is known about a judge from its settings alone: what it serves, where it is, and how to build it."""

import os
import re
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from evalproc.config import Settings
from evalproc.config.judges import IN_PROCESS, JudgeSettings
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.judges.limits.prices import Prices
from evalproc.judges.protocol import Provider
from evalproc.model import Evaluator

if TYPE_CHECKING:
    from evalproc.judges.providers.chat import Dialect

WAIT = "wait"
_HOMES = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "typesafe": "https://api.typesafe.ai",
}


def serves(judge: JudgeSettings, evaluator: Evaluator) -> bool:
    """Whether this judge itself can answer. Code checks run at any judge."""
    if evaluator.checks or judge.provider not in IN_PROCESS:
        return True
    if judge.provider == "local":
        from evalproc.judges.providers import local

        return local.serves(evaluator)
    from evalproc.judges.providers import huggingface

    return huggingface.serves(judge, evaluator)


def served(settings: Settings, judge_name: str, evaluator: Evaluator) -> bool:
    """Whether this judge, or one that it escalates to, can answer."""
    judge = settings.judges[judge_name]
    if serves(judge, evaluator):
        return True
    return judge.escalate is not None and served(settings, judge.escalate.to, evaluator)


def address(judge: JudgeSettings) -> str:
    return judge.base_url or _HOMES.get(judge.provider, "")


def is_at_home(judge: JudgeSettings) -> bool:
    """Whether requests go to the provider's own API."""
    home = _HOMES.get(judge.provider)
    return home is not None and urlsplit(address(judge))[:2] == urlsplit(home)[:2]


def api_key(name: str, judge: JudgeSettings) -> str:
    """The key, if there is one. The environment's goes only to the provider's own API. Raises Mistake."""
    variable = f"{judge.provider.upper()}_API_KEY"
    key = judge.api_key.get_secret_value().strip() if judge.api_key else ""
    if not key and is_at_home(judge):
        key = os.environ.get(variable, "").strip()
    if not key and not judge.headers and (is_at_home(judge) or judge.provider == "azure"):
        advice = f", or the variable {variable}" if is_at_home(judge) else ""
        raise Mistake(("judges", name, "api_key"), f"{judge.provider} needs a key: set `api_key`{advice}")
    if not (key.isascii() and key.isprintable()):
        raise Mistake(("judges", name, "api_key"), "the key holds a line break or a character beyond ASCII")
    return key


def max_input_tokens(judge: JudgeSettings) -> int | None:
    if judge.max_input_tokens or judge.provider in IN_PROCESS:
        return judge.max_input_tokens
    host = urlsplit(address(judge))
    if host.port == 11434 or "ollama" in host.netloc:
        return 3_000  # Ollama's window can be 4,096, and it cuts what is longer without a word
    return 30_000 if judge.provider == "typesafe" else 100_000


def dialect(judge: JudgeSettings) -> "Dialect":
    """The wire format of a judge that is not in process. It needs no key and opens no connection."""
    module = import_module(f"evalproc.judges.providers.{'openai' if judge.provider == 'azure' else judge.provider}")
    found: Dialect = module.Api(judge)
    return found


def build(name: str, judge: JudgeSettings) -> Provider:
    if judge.provider == "local":
        from evalproc.judges.providers.local import LocalJudge

        return LocalJudge()
    if judge.provider == "huggingface":
        from evalproc.judges.providers.huggingface import HuggingFaceJudge

        return HuggingFaceJudge(judge)
    from evalproc.judges.providers.hosted import HttpJudge

    return HttpJudge(name, judge, dialect(judge), api_key(name, judge))


def describe(judge: JudgeSettings) -> str:
    words = "the built-in keyless judge" if judge.provider == "local" else f"{judge.provider} {judge.model}"
    if judge.provider not in IN_PROCESS:
        words += f" at {urlsplit(address(judge)).netloc}"
    if band := judge.escalate:
        words += f", escalating scores from {band.between[0]:g} to {band.between[1]:g} to {band.to}"
    if budget := judge.budget:
        words += f", up to ${budget.usd:g} per {budget.per}, then {budget.then}"
    return words


def check_judges(settings: Settings) -> None:
    """Raises Mistake."""
    for name, judge in settings.judges.items():
        _check_judge(name, judge)
    finished: set[str] = set()
    for name in settings.judges:
        _follow(settings, [name], finished)
    for key, evaluator in settings.evaluators.items():
        if evaluator.judge is not None and evaluator.judge not in settings.judges:
            raise Mistake.unknown(("evaluators", key, "judge"), "judge", evaluator.judge, settings.judges)


def _check_judge(name: str, judge: JudgeSettings) -> None:
    path = ("judges", name)
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) or name == WAIT:
        raise Mistake(path, f"a judge's name has up to 64 letters, digits, `_` and `-`, and is not `{WAIT}`")
    if not judge.model and judge.provider != "local":
        raise Mistake((*path, "model"), f"the {judge.provider} provider needs a `model`")
    if judge.provider == "azure" and not judge.base_url:
        raise Mistake((*path, "base_url"), "give the endpoint, such as https://NAME.openai.azure.com")
    if judge.budget and judge.provider in IN_PROCESS:
        raise Mistake((*path, "budget"), f"the {judge.provider} provider costs nothing, so it takes no budget")
    if judge.budget and Prices(judge).tariff() is None:
        raise Mistake((*path, "budget"), f"no price is known for {judge.model!r}; give it in `price`")


def _follow(settings: Settings, trail: list[str], finished: set[str]) -> None:
    """Checks the judges that the last one of `trail` hands jobs to."""
    name = trail[-1]
    judge = settings.judges[name]
    links: dict[KeyPath, str] = {}
    if judge.escalate:
        links["judges", name, "escalate", "to"] = judge.escalate.to
    if judge.budget and judge.budget.then != WAIT:
        links["judges", name, "budget", "then"] = judge.budget.then
    for path, onward in links.items():
        if onward not in settings.judges:
            raise Mistake.unknown(path, "judge", onward, settings.judges)
        if onward in trail:
            raise Mistake(path, f"jobs would go round in a circle: {' → '.join([*trail, onward])}")
        if onward not in finished:
            _follow(settings, [*trail, onward], finished)
    finished.add(name)
