"""The assistant-style answers in rows/, which a model wrote and labelled."""

import json
import re
from pathlib import Path

import yaml

FOLDER = Path(__file__).with_name("rows")
_CHOICE = re.compile(r"«([^¦»]*)¦([^»]*)»")


def _version(answer, wrong_at):
    return _CHOICE.sub(lambda choice: choice[2 if choice.start() == wrong_at else 1], answer).strip()


def _exchanges(case):
    """A case has several answers to one prompt, or one answer to each of several questions."""
    return case["questions"].items() if "questions" in case else [(case["prompt"], one) for one in case["answers"]]


def written(pattern="*"):
    """Rows in the form of the labelled sets, with `tools` for tool results."""
    for path in sorted(FOLDER.glob(f"{pattern}.yaml")):
        for number, case in enumerate(yaml.safe_load(path.read_bytes())):
            given = {"contexts": case.get("contexts", []), "tools": case.get("tools", [])}
            for prompt, answer in _exchanges(case):
                for wrong_at in (None, *(choice.start() for choice in _CHOICE.finditer(answer))):
                    row = {"prompt": prompt, "text": _version(answer, wrong_at), "label": wrong_at is not None}
                    yield given | row | {"group": f"{path.stem}-{number}"}


def everyday():
    """Rows by other writers, whose wrong answers are no edits of right ones."""
    for path in sorted(FOLDER.glob("*.jsonl")):
        for row in map(json.loads, path.read_bytes().splitlines()):
            yield row | {"group": min(row["contexts"], default="")}
