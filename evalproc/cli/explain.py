"""`evalproc explain`"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json
from evalproc.cli.setup import load_planner
from evalproc.model import Call, Conversation, Run, Skip, ToolStep, target_of, tool_steps
from evalproc.offline.spans import Totals, read_subjects
from evalproc.read.advice import advice
from evalproc.rules.explanation import explain_decision
from evalproc.rules.planner import Planner
from evalproc.support.terminal import one_line


def explain(file: Path, /, *more_files: Path, config: ConfigOption = None, json: JsonOption = False) -> None:
    """Show what would be done with the spans in OTLP files. Nothing is judged or sent.

    Parameters
    ----------
    file
        Output of the Collector's file exporter, one OTLP request, or a trace from Tempo.
    more_files
        Give traces and their logs together.
    """
    planner = load_planner(config)
    totals = Totals()
    judged = 0
    wholes: dict[str, Counter[Skip | None]] = {"run": Counter(), "conversation": Counter()}
    for subject in read_subjects([file, *more_files], planner, totals):
        line = _line(planner, subject)
        if isinstance(subject, Run):
            wholes[line["target"]][line["skipped"]] += 1
        elif line["skipped"]:
            totals.skipped[line["skipped"]] += 1
        else:
            judged += 1
        if json:
            print_json(line)
        else:
            print(_paragraph(line))
    if not json:
        print(_summary("Spans", totals.spans, judged, +totals.skipped))
        if set(+totals.skipped) == {Skip.NOT_A_CALL} and not judged:
            print(advice(Skip.NOT_A_CALL))
        for target, results in wholes.items():
            if target in planner.rulebook.targets:
                print(_summary(f"{target.title()}s", results.total(), results.pop(None, 0), results))


def _line(planner: Planner, subject: Call) -> dict[str, Any]:
    origin, content = subject.origin, subject.content
    line: dict[str, Any] = {
        "target": target_of(subject),
        "trace_id": origin.trace_id.hex(),
        "span_id": origin.span_id.hex(),
        "service": origin.service or None,
        "scope": origin.scope or None,
        "model": origin.model or None,
        "session": origin.session or None,
        "system_prompt": content.system_prompt or None,
        "prompt": content.prompt or None,
        "answer": content.answer or None,
        "retrieved": subject.retrieved,
        "truncated": content.truncated,
        "attributes": planner.exported_attributes(subject),
    }
    if isinstance(subject, Run):
        line |= {"error": content.error or None, "incomplete": subject.incomplete}
    if isinstance(subject, Conversation):
        line["turns"] = [_turn(run) for run in subject.runs]
    elif isinstance(subject, Run):
        line["tools"] = [_tool(step) for step in tool_steps(content.messages)]
    else:
        line["tool_calls"] = [tool.name for tool in content.tool_calls]
    return line | explain_decision(planner, subject, planner.decide(subject))


def _turn(run: Run) -> dict[str, Any]:
    content = run.content
    return {"trace_id": run.origin.trace_id.hex(), "prompt": content.prompt or None, "answer": content.answer or None}


def _tool(step: ToolStep) -> dict[str, Any]:
    return {
        "name": step.name,
        "arguments": step.arguments,
        "result": step.result or None,
        "error": step.failed,
        "agent": step.agent or None,
    }


def _paragraph(line: dict[str, Any]) -> str:
    tokens = line["estimated_tokens"]
    without_file = line["contexts_without_file"]
    contexts = [
        *line["contexts"],
        *(f"{name} (not found)" for name in line["missing_contexts"] if name not in without_file),
        *(f"{name} (not found: no file, and {finding})" for name, finding in without_file.items()),
    ]
    kind = "call" if "tool_calls" in line else line["target"]
    rows = [
        (
            kind,
            ", ".join(line[key] for key in ("service", "model", "scope" if kind == "call" else "session") if line[key]),
        ),
        ("system", line["system_prompt"]),
        *_exchange(line),
        ("error", line.get("error")),
        *(("retrieved", text) for text in line["retrieved"]),
        ("attributes", ", ".join(f"{key}={value}" for key, value in line["attributes"].items())),
        ("truncated", "some text was cut before it was exported" if line["truncated"] else ""),
        ("incomplete", "a root span is not in these files" if line.get("incomplete") else ""),
        ("matched", ", ".join(line["rules"])),
        *(("not matched", f"{rule}: {finding}") for rule, finding in line["unmatched"].items()),
        ("contexts", ", ".join(contexts)),
        ("evaluators", ", ".join(line["evaluators"])),
        ("judges", ", ".join(line["judges"]) + (f" (about {tokens:,} input tokens)" if tokens else "")),
        ("skipped", line["skipped"] and f"{line['skipped']}: {line['advice']}"),
    ]
    whole = ("not matched", "skipped", "evaluators", "contexts")
    lines = [f"  {name:11} {one_line(text, 1000 if name in whole else 105)}" for name, text in rows if text]
    return "\n".join([f"trace {line['trace_id']} span {line['span_id']}", *lines, ""])


def _exchange(line: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for turn in line.get("turns", [line]):
        yield "prompt", turn["prompt"] or "(none)"
        for tool in turn.get("tools", ()):
            called = f"{tool['name']}({one_line(tool['arguments'], 50)})"
            yield "failed step" if tool["error"] else "step", f"{called} -> {tool['result'] or '(none)'}"
        yield "answer", turn["answer"] or "(none)"
    yield "tools", ", ".join(line.get("tool_calls", ()))


def _summary(heading: str, count: int, judged: int, skipped: Counter[Any]) -> str:
    reasons = ", ".join(f"{number:,} {reason}" for reason, number in skipped.most_common())
    return f"{heading}: {count:,}. To be judged: {judged:,}. Skipped: {reasons or 'none'}."
