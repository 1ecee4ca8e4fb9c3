"""`evalproc review`"""

import os
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
from cyclopts import Parameter, validators
from rich.console import Console
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from evalproc.cli.batch_options import parse_share
from evalproc.emit.feedback import Mark
from evalproc.offline.cases import NO_TEXT, read_cases, row_key
from evalproc.offline.review import Candidate, agenda
from evalproc.report.reading import marks_file
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line, printable

_MARKS: dict[str, Mark] = {"r": "right", "y": "right", "w": "wrong", "n": "wrong"}
_KEYS = "Is the verdict [r]ight or [w]rong?   [s]kip  [b]ack  [m]ore text  [q]uit"
_END_OF_INPUT = ("", "\x04", "q")
_SHOWN_TURNS, _SHOWN_LENGTH = 6, 400


def review(
    file: Path,
    /,
    *more_files: Path,
    evaluator: str | None = None,
    passes: str = "10%",
    limit: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 200,
    marks: Path | None = None,
) -> None:
    """Mark verdicts right or wrong, one case at a time. Run it again to go on where you stopped.

    Parameters
    ----------
    file
        Records that hold text (see `export.content`).
    more_files
        Further records or feedback.
    evaluator
        Show this evaluator's verdicts alone.
    passes
        The share of clear passes to show, beside the failures and the close calls.
    limit
        The most verdicts in one sitting.
    marks
        Where to keep the marks. By default NAME.review.jsonl beside the first file, where `dataset` finds them.
    """
    marks = marks or marks_file(file)
    files = [file, *more_files, *([marks] if marks.is_file() else [])]
    todo = agenda(read_cases(files, evaluator), evaluator, parse_share(passes, "--passes"), limit)
    if not todo.cases:
        raise InputError(NO_TEXT)
    given: dict[int, Mark] = {}
    if todo.candidates:
        try:
            output = marks.open("ab", buffering=0)
        except OSError as error:
            raise InputError(f"{marks}: {error.strerror}; choose another place with --marks") from None
        with output, _single_keys(), suppress(KeyboardInterrupt):
            _ask(todo.candidates, output, given)
    wrong = sum(mark == "wrong" for mark in given.values())
    print(f"Marked {len(given) - wrong:,} right and {wrong:,} wrong.", end=" ")
    print(f"Marked before: {todo.marked:,}. Left: {todo.unmarked - len(given):,}.")
    if given:
        print(f"The marks are in {printable(str(marks))}; `evalproc dataset` turns them into labels.")


def _ask(candidates: list[Candidate], output: BinaryIO, given: dict[int, Mark]) -> None:
    console = Console(highlight=False)
    at, in_full = 0, False
    while at < len(candidates):
        console.clear()
        console.print(Rule(Text(f"{at + 1} of {len(candidates)}" + (f", marked {given[at]}" if at in given else ""))))
        console.print(_page(candidates[at], in_full=in_full), Text(f"\n{_KEYS}", "bold"))
        while (key := _next_key()) not in (*_MARKS, *"sbm", *_END_OF_INPUT):
            pass
        if key in _END_OF_INPUT:
            return
        if key in _MARKS:
            output.write(msgspec.json.encode(candidates[at].marked(_MARKS[key])) + b"\n")
            given[at] = _MARKS[key]
        in_full = key == "m" and not in_full
        at = max(0, at + {"b": -1, "m": 0}.get(key, 1))


def _page(candidate: Candidate, *, in_full: bool) -> Table:
    """The verdict comes last, so that it stays in sight under a long case."""
    case, verdict = candidate.case.row(), candidate.verdict
    page = Table.grid(padding=(0, 2))
    page.add_column(style="dim", no_wrap=True)
    page.add_column(overflow="fold")

    def add(heading: str, text: str, style: str = "") -> None:
        page.add_row(Text(one_line(heading, 20)), Text(printable(text), style))

    add(verdict.target if verdict.target != "answer" else "call", f"{verdict.service or ''} {row_key(verdict)}".strip())
    for entries in ([("context", it.get("text", "")) for it in case.get("contexts", ())], list(_turns(case))):
        if not in_full and len(entries) > _SHOWN_TURNS:
            add("", f"({len(entries) - _SHOWN_TURNS:,} more before these)", "dim")
        for heading, text in entries if in_full else entries[-_SHOWN_TURNS:]:
            add(heading, text if in_full else one_line(text, _SHOWN_LENGTH))
    for heading in ("error", "expected"):
        if case.get(heading):
            add(heading, case[heading])
    add("answer", case.get("text") or "(none)", "bold")
    page.add_row()
    style = "bold red" if verdict.outcome == "fail" else "bold green"
    add("verdict", f"{verdict.evaluator}: {verdict.outcome} ({verdict.score or 0:.2f})", style)
    add("because", verdict.explanation or "")
    return page


def _turns(case: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for message in case.get("messages", ()):
        if text := message.get("content"):
            yield "tool error" if message.get("error") else message.get("role", ""), text
        for call in message.get("tool_calls", ()):
            function = call.get("function", {})
            yield "tool call", f"{function.get('name')}({function.get('arguments', '')})"


def _next_key() -> str:
    """An arrow key sends an escape and letters, which must not count as a choice."""
    pressed = os.read(sys.stdin.fileno(), 1)
    if pressed == b"\x1b" and sys.stdin.isatty():
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    return pressed.decode("latin-1").lower()


@contextmanager
def _single_keys() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
