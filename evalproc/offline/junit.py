"""Verdicts as JUnit XML: a suite for each evaluator, and a case for each row."""

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_QUOTED = 2000
_TOTALS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


class JUnit:
    def __init__(self) -> None:
        self._root = Element("testsuites", name="evalproc")
        self._suites: dict[str, Element] = {}

    def add(self, row: str, record: Record, *, was_due: bool, regressed: bool) -> None:
        """`was_due`: it has no score, and should have had one."""
        found, content = record.fields, record.job.content
        name = found[fields.NAME]
        if name not in self._suites:
            self._suites[name] = SubElement(self._root, "testsuite", name=name)
        case = SubElement(self._suites[name], "testcase", classname=f"evalproc.{name}", name=_text(row))
        reason = _text(found.get(fields.EXPLANATION) or found.get(fields.ERROR_MESSAGE, ""))
        if found.get(fields.SHADOW):
            SubElement(case, "skipped", message=f"As a shadow: {record.label}. {reason}")
        elif record.label == "error":
            SubElement(case, "error", type=_text(found[fields.ERROR_TYPE]), message=reason)
        elif record.label == "fail" or was_due or regressed:
            kind = "regressed" if regressed else "not_scored" if was_due else found[fields.CLASSIFICATION]
            failure = SubElement(case, "failure", type=_text(kind), message=reason)
            failure.text = f"Prompt: {_text(content.prompt)}\nAnswer: {_text(content.answer)}"
        elif record.label == "not_applicable":
            SubElement(case, "skipped", message=reason)

    def write(self, path: Path) -> None:
        for holder in (self._root, *self._suites.values()):
            tags = Counter(element.tag for element in holder.iter())
            holder.attrib |= {"tests": str(tags["testcase"])} | {key: str(tags[tag]) for key, tag in _TOTALS.items()}
        indent(self._root)
        try:
            ElementTree(self._root).write(path, encoding="utf-8", xml_declaration=True)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None


def _text(text: str) -> str:
    return one_line(text, _QUOTED).translate(_NOT_IN_XML)
