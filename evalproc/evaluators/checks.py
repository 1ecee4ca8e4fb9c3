"""Code checks: evaluators that ask no judge."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from evalproc.config.evaluators import CheckSettings
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.evaluators import functions
from evalproc.model import Attribution, Check, Evaluator, Failure, Job, NotApplicable, Outcome, Score
from evalproc.support.patterns import pattern
from evalproc.support.terminal import one_line

BY_CODE = Attribution(provider="code", cost_usd=0.0)
EMPTY_ANSWER = "The answer is empty."


@lru_cache(256)
def _validator(schema_text: str) -> Any:
    from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
    from referencing import Registry

    schema = json.loads(schema_text)
    if not isinstance(schema, dict):
        raise ValueError("a JSON Schema is an object")
    draft = validators.validator_for(schema, Draft202012Validator)
    try:
        draft.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema at {error.json_path}: {error.message}") from None

    def linear_pattern(validator: Any, source: str, value: Any, within: Any) -> Iterator[ValidationError]:
        try:
            if isinstance(value, str) and not pattern(source).search(value):
                yield ValidationError("no match")
        except ValueError:  # lookaround, which only a backtracking engine has
            yield from draft.VALIDATORS["pattern"](validator, source, value, within)

    # An empty registry, because the default one would fetch a `$ref` from the network.
    extended = validators.extend(draft, {"pattern": linear_pattern})  # type: ignore[no-untyped-call]
    return extended(schema, registry=Registry(), format_checker=draft.FORMAT_CHECKER)


def _regex(source: str, answer: str) -> str | None:
    return None if pattern(source).search(answer) else "The answer does not match the required pattern."


def _not_regex(source: str, answer: str) -> str | None:
    match = pattern(source).search(answer)
    return f"The answer matches the forbidden pattern at character {match.start() + 1}." if match else None


def _max_length(limit: str, answer: str) -> str | None:
    return f"The answer has {len(answer)} characters; the limit is {limit}." if len(answer) > int(limit) else None


def _json_schema(schema_text: str, answer: str) -> str | None:
    try:
        value = msgspec.json.decode(answer)
    except (msgspec.DecodeError, RecursionError):
        return "The answer is not JSON."
    error = next(_validator(schema_text).iter_errors(value), None)
    if error is None:
        return None
    # Most of the library's messages quote the answer. This one names only a property of the schema.
    detail = f": {error.message}" if error.validator == "required" else ""
    return f"The answer breaks the schema at {'/'.join(map(str, error.absolute_schema_path))}{detail}."


_FIND_PROBLEM: dict[str, Callable[[str, str], str | None]] = {
    "max_length": _max_length,
    "regex": _regex,
    "not_regex": _not_regex,
    "json_schema": _json_schema,
}


def _argument(kind: str, value: Any, settings: CheckSettings) -> str:
    """A check's self-contained argument, tried out so that a mistake shows at load."""
    if kind == "json_schema":
        value = json.dumps(json.loads(Path(value).read_bytes()), separators=(",", ":"), allow_nan=False)
        _validator(value)
    elif kind == "python":
        functions.register(value, settings.folder, settings.timeout)
    elif kind in ("regex", "not_regex"):
        pattern(value)
    return str(value)


def compile_checks(settings: CheckSettings, path: KeyPath) -> tuple[Check, ...]:
    kinds = [*_FIND_PROBLEM, "python"]
    checks = []
    for kind in kinds:
        if (value := getattr(settings, kind)) is None:
            continue
        try:
            checks.append(Check(kind, _argument(kind, value, settings)))
        except OSError as error:
            raise Mistake((*path, kind), f"cannot read {value}: {error.strerror}") from None
        except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise Mistake((*path, kind), f"{value} is not JSON: {error}") from None
        except ValueError as error:
            raise Mistake((*path, kind), str(error)) from None
    if not checks:
        raise Mistake(path, f"give at least one of: {', '.join(kinds)}")
    return tuple(checks)


async def run_checks(evaluator: Evaluator, job: Job) -> Outcome:
    """The outcome of the first check that finds a problem. Never raises."""
    answer = job.content.answer
    if not answer.strip():
        return NotApplicable(evaluator, EMPTY_ANSWER, BY_CODE)
    try:
        for check in evaluator.checks:
            if check.kind == "python":
                severity, problem = await functions.call(check.argument, job)
            else:
                problem = _FIND_PROBLEM[check.kind](check.argument, answer) or ""
                severity = float(bool(problem))
            if severity:
                return Score(evaluator, severity, check.kind, one_line(problem, 500), BY_CODE)
    except functions.CheckError as error:
        return Failure(evaluator, error.error_type, str(error), BY_CODE)
    except Exception as error:  # only its type is told: its message may quote the answer
        return Failure(evaluator, "check_error", f"{check.kind} raised {type(error).__name__}", BY_CODE)
    return Score(evaluator, 0.0, "none", "The answer passes the check.", BY_CODE)
