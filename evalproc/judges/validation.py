"""Mistakes in the `judges` section that need no key to be found."""

import re

from evalproc.config import Settings
from evalproc.config.judges import NO_JUDGE, JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.limits.prices import Prices
from evalproc.judges.providers import table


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
    if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) or name in NO_JUDGE:
        raise Mistake(path, "a judge's name has up to 64 letters, digits, `_` and `-`, and is not `sample` or `wait`")
    if judge.provider == "local" and judge.model not in ("", "words", "neural"):
        raise Mistake.unknown((*path, "model"), "local model", judge.model, ("neural", "words"))
    if not judge.model and judge.provider != "local":
        raise Mistake((*path, "model"), f"the {judge.provider} provider needs a `model`")
    if judge.provider == "azure" and not judge.base_url:
        raise Mistake((*path, "base_url"), "give the endpoint, such as https://NAME.openai.azure.com")
    if sum(map(bool, (judge.api_key, judge.api_key_file, judge.credentials))) > 1:
        raise Mistake(path, "give only one of `api_key`, `api_key_file` and `credentials`")
    if judge.credentials and not (judge.base_url or judge.credentials == table.listing(judge).cloud):
        raise Mistake((*path, "base_url"), f"give the endpoint that takes {judge.credentials} credentials")
    if judge.budget and table.listing(judge).in_process:
        raise Mistake((*path, "budget"), f"the {judge.provider} provider costs nothing, so it takes no budget")
    if judge.budget and Prices(judge).tariff() is None:
        raise Mistake((*path, "budget"), f"no price is known for {judge.model!r}; give it in `price`")


def _follow(settings: Settings, trail: list[str], finished: set[str]) -> None:
    """Checks the judges that the last one of `trail` hands jobs to."""
    name = trail[-1]
    for setting, onward in settings.judges[name].hands_to.items():
        path = ("judges", name, *setting)
        if onward not in settings.judges:
            raise Mistake.unknown(path, "judge", onward, settings.judges)
        if onward in trail:
            raise Mistake(path, f"jobs would go round in a circle: {' → '.join([*trail, onward])}")
        if onward not in finished:
            _follow(settings, [*trail, onward], finished)
    finished.add(name)
