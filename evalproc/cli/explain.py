"""`evalproc explain`"""

from collections import Counter
from pathlib import Path
from typing import Any

from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json
from evalproc.cli.setup import load_planner
from evalproc.model import Call, Skip
from evalproc.offline.spans import Totals, read_calls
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
    for call in read_calls([file, *more_files], planner.reader, totals):
        line = _line(planner, call)
        if line["skipped"]:
            totals.skipped[line["skipped"]] += 1
        else:
            judged += 1
        if json:
            print_json(line)
        else:
            print(_paragraph(line))
    if not json:
        print(_summary(totals.spans, judged, +totals.skipped))


def _line(planner: Planner, call: Call) -> dict[str, Any]:
    origin, content = call.origin, call.content
    return {
        "trace_id": origin.trace_id.hex(),
        "span_id": origin.span_id.hex(),
        "service": origin.service or None,
        "scope": origin.scope or None,
        "model": origin.model or None,
        "system_prompt": content.system_prompt or None,
        "prompt": content.prompt or None,
        "answer": content.answer or None,
        "tool_calls": [tool.name for tool in content.tool_calls],
        "retrieved": call.retrieved,
        "truncated": content.truncated,
        **explain_decision(planner, call, planner.decide(call)),
    }


def _paragraph(line: dict[str, Any]) -> str:
    tokens = line["estimated_tokens"]
    rows = [
        ("call", ", ".join(line[key] for key in ("service", "model", "scope") if line[key])),
        ("system", line["system_prompt"]),
        ("prompt", line["prompt"] or "(none)"),
        ("answer", line["answer"] or "(none)"),
        ("tools", ", ".join(line["tool_calls"])),
        *(("retrieved", text) for text in line["retrieved"]),
        ("truncated", "some text was cut before it was exported" if line["truncated"] else ""),
        ("matched", ", ".join(line["rules"])),
        *(("not matched", f"{rule}: {finding}") for rule, finding in line["unmatched"].items()),
        (
            "contexts",
            ", ".join([*line["contexts"], *(f"{name} (not found)" for name in line["missing_contexts"])]),
        ),
        ("evaluators", ", ".join(line["evaluators"])),
        ("judges", ", ".join(line["judges"]) + (f" (about {tokens:,} input tokens)" if tokens else "")),
        ("skipped", line["skipped"] and f"{line['skipped']}: {line['advice']}"),
    ]
    whole = ("not matched", "skipped", "evaluators")
    lines = [f"  {name:12}{one_line(text, 1000 if name in whole else 105)}" for name, text in rows if text]
    return "\n".join([f"trace {line['trace_id']} span {line['span_id']}", *lines, ""])


def _summary(spans: int, judged: int, skipped: Counter[Skip]) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
    summary = f"Spans: {spans:,}. To be judged: {judged:,}. Skipped: {reasons or 'none'}."
    return f"{summary}\n{advice(Skip.NOT_A_CALL)}" if set(skipped) == {Skip.NOT_A_CALL} and not judged else summary
