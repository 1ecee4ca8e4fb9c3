"""The assistant-style answers in rows/, which a model wrote and labelled."""

import re
from pathlib import Path

import yaml

FOLDER = Path(__file__).with_name("rows")
_CHOICE = re.compile(r"«([^¦»]*)¦([^»]*)»")


def _version(answer, wrong_at):
    return _CHOICE.sub(lambda choice: choice[2 if choice.start() == wrong_at else 1], answer).strip()


def written(pattern="*"):
    """Rows in the form of the labelled sets, with `tools` for tool results."""
    for path in sorted(FOLDER.glob(f"{pattern}.yaml")):
        for number, case in enumerate(yaml.safe_load(path.read_bytes())):
            given = {"prompt": case["prompt"], "contexts": case.get("contexts", []), "tools": case.get("tools", [])}
            for answer in case["answers"]:
                for wrong_at in (None, *(choice.start() for choice in _CHOICE.finditer(answer))):
                    text = _version(answer, wrong_at)
                    yield given | {"text": text, "label": wrong_at is not None, "group": f"{path.stem}-{number}"}
