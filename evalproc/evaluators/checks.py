"""Code checks: evaluators that ask no judge."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evalproc.config.evaluators import CheckSettings
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.evaluators import step_checks, text_checks
from evalproc.evaluators.functions import CheckError, Functions
from evalproc.model import Attribution, Check, Content, Evaluator, Failure, Job, Outcome, Score
from evalproc.support.patterns import pattern
from evalproc.support.terminal import one_line

BY_CODE = Attribution(provider="code", cost_usd=0.0)

_ON_TEXT = {
    "max_length": text_checks.max_length,
    "regex": text_checks.regex,
    "not_regex": text_checks.not_regex,
    "json_schema": text_checks.json_schema,
}
_ON_STEPS = {
    "tools": step_checks.tools,
    "max_steps": step_checks.max_steps,
    "looping": step_checks.looping,
    "tool_errors": step_checks.tool_errors,
}
_FIND_PROBLEM: dict[str, Callable[[str, Content], str | None]] = {**_ON_TEXT, **_ON_STEPS}
_SETTINGS = [kind for kind in (*_FIND_PROBLEM, "python") if kind in CheckSettings.__annotations__]


class Checks:
    """Those of one config, with the Python functions that it names."""

    def __init__(self) -> None:
        self._functions = Functions()

    def compile(self, settings: CheckSettings, path: KeyPath) -> tuple[Check, ...]:
        """Raises Mistake."""
        checks = []
        for kind in _SETTINGS:
            if (value := getattr(settings, kind)) is None:
                continue
            try:
                checks.append(Check(kind, self._argument(kind, value, settings)))
            except OSError as error:
                raise Mistake((*path, kind), f"cannot read {value}: {error.strerror}") from None
            except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
                raise Mistake((*path, kind), f"{value} is not JSON: {error}") from None
            except ValueError as error:
                raise Mistake((*path, kind), str(error)) from None
        if not checks:
            raise Mistake(path, f"give at least one of: {', '.join(_SETTINGS)}")
        return tuple(checks)

    def reads(self, evaluator: Evaluator) -> frozenset[str]:
        """Which of `answer`, `prompt`, `contexts` and `messages` its outcome depends on."""
        read = {{"prompt": "prompt", "retrieval": "contexts"}.get(evaluator.about, "answer")}
        for check in evaluator.checks:
            if check.kind == "python":
                read |= {"messages" if name == "steps" else name for name in self._functions.extras(check.argument)}
            elif check.kind in _ON_STEPS:
                read.add("messages")
        return frozenset(read - {"expected"})

    async def run(self, evaluator: Evaluator, job: Job) -> Outcome:
        """The outcome of the first check that finds a problem. Never raises."""
        content = job.content
        if evaluator.about == "prompt":
            content = Content(content.messages, content.prompt)
        elif evaluator.about == "retrieval":
            content = Content(content.messages, "\n\n".join(context.text for context in job.contexts))
        try:
            for check in evaluator.checks:
                if check.kind == "python":
                    severity, problem = await self._functions.call(check.argument, content.answer, job)
                else:
                    problem = _FIND_PROBLEM[check.kind](check.argument, content) or ""
                    severity = float(bool(problem))
                    if evaluator.about in ("prompt", "retrieval"):
                        problem = problem.replace("The answer", f"The {evaluator.about}")
                if severity:
                    return Score(evaluator, severity, check.kind, one_line(problem, 500), BY_CODE)
        except CheckError as error:
            return Failure(evaluator, error.error_type, str(error), BY_CODE)
        except Exception as error:  # only its type is told: its message may quote the answer
            return Failure(evaluator, "check_error", f"{check.kind} raised {type(error).__name__}", BY_CODE)
        return Score(evaluator, 0.0, "none", f"The {evaluator.about} passes the check.", BY_CODE)

    def _argument(self, kind: str, value: Any, settings: CheckSettings) -> str:
        """A check's self-contained argument, tried out so that a mistake shows at load."""
        if kind == "json_schema":
            value = json.dumps(json.loads(Path(value).read_bytes()), separators=(",", ":"), allow_nan=False)
            text_checks.validator(value)
        elif kind == "tools":
            if not (value.required or value.forbidden or value.order):
                raise ValueError("give `required`, `forbidden` or `order`")
            value = value.model_dump_json()
        elif kind == "python":
            self._functions.load(value, settings.folder, settings.timeout)
        elif kind in ("regex", "not_regex"):
            pattern(value)
        return str(value)
