"""Code checks on the tool calls of a run. Each returns the problem, and quotes no argument or result."""

from collections import Counter
from collections.abc import Hashable
from itertools import groupby, pairwise

import msgspec

from evalproc.model import Content, ToolStep, tool_steps
from evalproc.read.messages.loose_json import canonical

LOOP_REPEATS = 3
FRUITLESS_TRIES = 5


def looping(_: str, content: Content) -> str | None:
    steps = tool_steps(content.messages)
    answered = bool(content.answer.strip()) and not content.error
    return _repeated_step(steps, answered) or (None if answered else _fruitless_tool(steps))


def _repeated_step(steps: list[ToolStep], answered: bool) -> str | None:
    """A step that keeps coming back with nothing new in between, unless it was a poll that paid off."""
    calls = [(step.name, canonical(step.arguments)) for step in steps]
    last = dict(zip(calls, steps, strict=True))
    seen: set[Hashable] = set()
    since_news: Counter[Hashable] = Counter()
    for number, (call, step) in enumerate(zip(calls, steps, strict=True), 1):
        # Errors, and the results in a run that got nowhere, may differ by a mere timestamp.
        key = (call, step.result) if answered and not step.failed else (call, None)
        if key not in seen:
            seen.add(key)
            since_news.clear()
        else:
            since_news[key] += 1
        paid_off = answered and not last[call].failed and (step.failed or last[call].result != step.result)
        if since_news[key] + 1 >= LOOP_REPEATS and not paid_off:
            times = calls.count(call)
            return f"{step.name} was called {times} times with the same arguments, to no gain by step {number}."
    return None


def _fruitless_tool(steps: list[ToolStep]) -> str | None:
    """One tool, tried with ever other arguments and ever the same result, up to the end."""
    if not steps:
        return None
    (name, _), tries = next(groupby(reversed(steps), lambda step: (step.name, step.failed or step.result)))
    count = len(list(tries))
    return f"The run ended on {count} calls of {name} that all came out alike." if count >= FRUITLESS_TRIES else None


def tool_errors(_: str, content: Content) -> str | None:
    last = {step.name: (number, step) for number, step in enumerate(tool_steps(content.messages), 1)}
    failed = [f"{name} (step {number})" for name, (number, step) in last.items() if step.failed]
    return f"A tool failed, and no later call of it succeeded: {', '.join(failed)}." if failed else None


def max_steps(limit: str, content: Content) -> str | None:
    count = len(tool_steps(content.messages))
    return f"The run has {count} steps; the limit is {limit}." if count > int(limit) else None


def tools(argument: str, content: Content) -> str | None:
    wanted = msgspec.json.decode(argument)
    first: dict[str, int] = {}
    for number, step in enumerate(tool_steps(content.messages), 1):
        first.setdefault(step.name, number)
    if missing := [name for name in wanted["required"] if name not in first]:
        return f"A required tool was never called: {', '.join(missing)}."
    if used := [name for name in wanted["forbidden"] if name in first]:
        return f"A forbidden tool was called: {', '.join(used)}."
    for earlier, later in pairwise(wanted["order"]):
        if later in first and first.get(earlier, first[later] + 1) > first[later]:
            return f"{later} was called at step {first[later]} with no {earlier} before it."
    return None
