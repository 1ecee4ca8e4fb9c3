"""`evalproc evaluators`"""

from typing import Any

from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json, print_table
from evalproc.cli.setup import load_planner
from evalproc.config.mistakes import Mistake
from evalproc.judges.preview import preview
from evalproc.judges.providers.table import cascade_serves
from evalproc.model import WHOLES, Content, Context, Evaluator, Job, Message, Target, ToolCall
from evalproc.rules.planner import Planner
from evalproc.support.terminal import printable

_SLOTS = Content((Message("system", "(the system prompt)"), Message("user", "(the prompt)")), "(the answer)")
_STEP = (Message("assistant", "", (ToolCall("tool", "its arguments"),)), Message("tool", "(its result)"))
_RUN_SLOTS = Content((*_SLOTS.messages, *_STEP), _SLOTS.answer)
_STATES = {True: "yes", False: "no", None: "where named"}


def evaluators(id: str | None = None, *, config: ConfigOption = None, json: JsonOption = False) -> None:
    """List the evaluators, or show what the judge is sent for one.

    Parameters
    ----------
    id
        An evaluator's id.
    """
    planner = load_planner(config)
    catalogue = planner.rulebook.catalogue
    if id is None:
        _list([_describe(planner, name) for name in catalogue.entries], json)
        return
    if (name := catalogue.canonical(id)) not in catalogue.entries:
        raise Mistake.unknown((), "evaluator", id, catalogue.entries)
    row = _describe(planner, name)
    sent = {judge: _sent(planner, name, judge) for judge in row["judges"]}
    if json:
        print_json(row | {"sent": sent})
    else:
        print(printable(f"{row['label']} ({name}) fails above {row['threshold']}. {row['description']}"))
        for judge, text in sent.items():
            print(printable(f"\nWith the judge {judge}:\n\n{text}"))


def _describe(planner: Planner, name: str) -> dict[str, Any]:
    settings, catalogue = planner.settings, planner.rulebook.catalogue
    entry = catalogue.entries[name]
    evaluator = entry.evaluator
    links = [
        (rule.name, judge) for rule in planner.rulebook.rules for judge, asked in rule.assignments if asked.id == name
    ]
    judges = list(dict.fromkeys(judge for _, judge in links)) or [entry.judge or settings.default_judge]
    return {
        "id": name,
        "label": evaluator.label,
        "description": evaluator.description,
        "about": evaluator.about,
        "enabled": True if name in catalogue.defaults(_whole(evaluator) or "answer") else entry.enabled,
        "shadow": evaluator.shadow,
        "custom": evaluator.custom,
        "check": bool(evaluator.checks),
        "threshold": evaluator.threshold,
        "judges": judges,
        "served": all(cascade_serves(settings, judge, evaluator) for judge in judges),
        "rules": [rule for rule, _ in links],
    }


def _whole(evaluator: Evaluator) -> Target | None:
    return evaluator.about if evaluator.about in WHOLES else None


def _list(rows: list[dict[str, Any]], json: bool) -> None:
    if json:
        for row in rows:
            print_json(row)
        return
    print_table(
        ("id", "about", "enabled", "custom", "threshold", "judge", "rules"),
        [
            (
                row["id"],
                row["about"],
                _STATES[row["enabled"]],
                _STATES[row["custom"]],
                row["threshold"],
                "(code)" if row["check"] else ", ".join(row["judges"]) if row["served"] else "(needs a language model)",
                ", ".join(row["rules"]),
            )
            for row in rows
        ],
    )


def _sent(planner: Planner, name: str, judge: str) -> str:
    evaluator = planner.rulebook.catalogue.entries[name].evaluator
    if evaluator.checks:
        return "\n".join(
            [
                "Nothing is sent: it is checked in code.",
                *(f"{check.kind}: {check.argument}" for check in evaluator.checks if check.argument),
            ]
        )
    if not cascade_serves(planner.settings, judge, evaluator):
        return "Nothing is sent: it needs a language model."
    whole = _whole(evaluator)
    job = Job(
        judge=judge,
        evaluators=(evaluator,),
        content=_RUN_SLOTS if whole else _SLOTS,
        target=whole or "answer",
        contexts=(Context("context", "(a rule's context)", retrieved=evaluator.about == "retrieval"),),
        expected="(the expected answer)",
    )
    return preview(planner.settings.judges[judge], job)
