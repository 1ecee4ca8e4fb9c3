"""A compiled config with its judges, kept from call to call."""

import asyncio
import json
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from functools import lru_cache, partial
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from opentelemetry.logs import Logger
from opentelemetry.trace import get_current_span

from evalproc.config import Settings
from evalproc.emit.immediate import evaluation_by, judge_now, reachable_judges, tell_apart
from evalproc.emit.record import Record
from evalproc.evals import background
from evalproc.evals.emission import emit
from evalproc.evals.results import Result, results_of
from evalproc.judges.evaluation import Evaluation
from evalproc.model import Origin
from evalproc.read.rows import Row, row_of
from evalproc.rules.planner import Planner
from evalproc.rules.selection import Selection
from evalproc.rules.watching import Fingerprint, fingerprint, named_files
from evalproc.support.errors import InputError

WATCH_INTERVAL = 0.5  # seconds; a folder of contexts may have a thousand files

Contexts = Iterable[object] | str | None
Chat = Iterable[object] | None


class Answer(NamedTuple):
    row: Row
    span: Origin


class Engine:
    def __init__(self, settings: Settings) -> None:
        """Raises Mistake."""
        self.settings = settings
        self._compile(fingerprint(named_files(settings)))
        self._looked_at = time.monotonic()
        # By loop, because a forked process has a new one, and must leave its parent's connections alone.
        self._evaluations: dict[tuple[asyncio.AbstractEventLoop, frozenset[str]], Evaluation] = {}

    def selection(self, evaluators: tuple[str, ...], judge: str | None) -> Selection:
        """Follows edits to the files that the config names, such as a context's. Raises Mistake."""
        if time.monotonic() - self._looked_at >= WATCH_INTERVAL:
            if (files := fingerprint(named_files(self.settings))) != self._files:
                self._compile(files)
            self._looked_at = time.monotonic()
        return self._selections(evaluators, judge)

    def _compile(self, files: Fingerprint) -> None:
        planner = Planner(self.settings)
        self._checks = planner.rulebook.catalogue.checks
        self._selections = lru_cache(256)(partial(Selection, planner, "offline"))
        self._files = files

    def run(self, selection: Selection, answer: Answer, logger: Logger | None = None) -> list[Result]:
        judging = self._submit(selection, answer)
        try:
            return self._finish(judging.result(), logger)
        except KeyboardInterrupt:
            judging.cancel()
            raise

    async def arun(self, selection: Selection, answer: Answer, logger: Logger | None = None) -> list[Result]:
        return self._finish(await asyncio.wrap_future(self._submit(selection, answer)), logger)

    def _submit(self, selection: Selection, answer: Answer) -> Future[list[Record]]:
        return background.submit(self._judge(selection, answer))

    def _finish(self, records: Sequence[Record], logger: Logger | None) -> list[Result]:
        emit(records, self.settings.export.mode, logger)
        return results_of(records)

    async def _judge(self, selection: Selection, answer: Answer) -> list[Record]:
        jobs = await selection.for_row(*answer)
        records = await judge_now(self._evaluation(selection.judge), jobs, self.settings)
        # One span may well have several answers measured.
        tell_apart(records, msgspec.msgpack.encode((jobs[0].content, jobs[0].contexts, answer.span.response_id)))
        return records

    def _evaluation(self, judge: str | None) -> Evaluation:
        judges = reachable_judges(self.settings, [judge]) if judge else self.settings.judges
        loop = asyncio.get_running_loop()
        for (its_loop, names), evaluation in self._evaluations.items():
            if its_loop is loop and names.issuperset(judges):
                return evaluation
        evaluation = evaluation_by(self.settings, judges, lambda: self._checks, one_judge=False)
        self._evaluations[loop, frozenset(judges)] = evaluation
        return evaluation


def current_answer(
    text: str | None,
    prompt: str | None,
    contexts: Contexts,
    response_id: str | None,
    fields: Mapping[str, Any] | None = None,
    messages: Chat = None,
    expected: str | None = None,
) -> Answer:
    """The answer, tied to the caller's current span."""
    chat = _plain(messages) if messages else None
    if not isinstance(text, str) and not (chat and text is None):
        raise InputError(f"`text` is the answer to judge, and must be a string, not {type(text).__name__}")
    for name, value in (("prompt", prompt), ("expected", expected)):
        if not isinstance(value, str | None):
            raise InputError(f"`{name}` must be a string, not {type(value).__name__}")
    if isinstance(contexts, bytes) or not isinstance(contexts, Iterable | None):
        raise InputError(f"`contexts` must be a string or a list of them, not {type(contexts).__name__}")
    passages = () if contexts is None else [contexts] if isinstance(contexts, str | Mapping) else contexts
    texts = [_encodable(str(passage)) for passage in passages if passage is not None]
    row = row_of(text and _encodable(text), _encodable(prompt or ""), chat, texts, _encodable(expected or ""))
    span = get_current_span().get_span_context()
    ids = (span.trace_id.to_bytes(16), span.span_id.to_bytes(8)) if span.is_valid else (b"", b"")
    origin = Origin(*ids, response_id=_encodable(str(response_id or "")))
    return Answer(replace(row, fields=fields) if fields else row, origin)


def _plain(messages: Iterable[object]) -> Any:
    """The message objects of providers' and frameworks' SDKs are pydantic models."""
    items = [item.model_dump(mode="json") if hasattr(item, "model_dump") else item for item in messages]
    return json.loads(_encodable(json.dumps(items, ensure_ascii=False, default=str)))


def _encodable(text: str) -> str:
    """Without half characters, which a cut stream leaves behind and UTF-8 cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
