"""Any evaluators, by any config."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationError

from evalproc.config import Settings, config_file, load_settings, located
from evalproc.config.mistakes import Mistake
from evalproc.evals.engine import Chat, Contexts, Engine, current_answer
from evalproc.evals.results import Result
from evalproc.rules.selection import Selection

Config = str | PathLike[str] | Mapping[str, Any] | None


def evaluate(
    text: str | None = None,
    *,
    prompt: str | None = None,
    messages: Chat = None,
    expected: str | None = None,
    contexts: Contexts = None,
    evaluators: Sequence[str] | str | None = None,
    judge: str | None = None,
    config: Config = None,
    fields: Mapping[str, Any] | None = None,
    response_id: str | None = None,
) -> list[Result]:
    """One result for each evaluator. Raises EvaluationError if one fails, and ValueError for a mistake.

    `messages` is a chat with its tool calls, which ends in the answer unless `text` is given.
    `config` is a file or a dict of the same shape; by default evalproc.yaml, if there is one. `fields`, such
    as `{"service": "shop"}`, are matched by its rules, which give contexts and the default `evaluators`.
    """
    engine, selection = _choose(config, evaluators, judge)
    return engine.run(selection, current_answer(text, prompt, contexts, response_id, fields, messages, expected))


async def aevaluate(
    text: str | None = None,
    *,
    prompt: str | None = None,
    messages: Chat = None,
    expected: str | None = None,
    contexts: Contexts = None,
    evaluators: Sequence[str] | str | None = None,
    judge: str | None = None,
    config: Config = None,
    fields: Mapping[str, Any] | None = None,
    response_id: str | None = None,
) -> list[Result]:
    """`evaluate`, without blocking the event loop."""
    engine, selection = _choose(config, evaluators, judge)
    return await engine.arun(selection, current_answer(text, prompt, contexts, response_id, fields, messages, expected))


def _choose(config: Config, evaluators: Sequence[str] | str | None, judge: str | None) -> tuple[Engine, Selection]:
    engine = engine_for(config)
    names = (evaluators,) if isinstance(evaluators, str) else tuple(evaluators or ())
    return engine, engine.selection(names, judge)


def engine_for(config: Config) -> Engine:
    """The same one for the same config, so that a caller need keep nothing to reuse connections."""
    if isinstance(config, Mapping):
        return _from_json(json.dumps(dict(config), default=_as_text))
    file = config_file(None if config is None else Path(config))
    if file is None or not file.is_file():
        return _from_file(file, 0)
    return _from_file(file.absolute(), file.stat().st_mtime_ns)


def _as_text(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


@lru_cache(64)
def _from_file(file: Path | None, _modified: int) -> Engine:
    settings = load_settings(file)
    with located(file):
        return Engine(settings)


@lru_cache(64)
def _from_json(config: str) -> Engine:
    try:
        return Engine(Settings.model_validate(json.loads(config)))
    except ValidationError as error:  # its own message would quote the input, keys included
        first = error.errors()[0]
        raise Mistake(first["loc"], first["msg"]) from None
