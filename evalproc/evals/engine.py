"""A compiled config with its judges, kept from call to call."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from functools import lru_cache, partial
from typing import Any

import msgspec
from opentelemetry.logs import Logger
from opentelemetry.trace import get_current_span

from evalproc.config import Settings
from evalproc.emit.immediate import evaluation_by, judge_now, reachable_judges, tell_apart
from evalproc.emit.record import Record
from evalproc.evals import background
from evalproc.evals.emission import emit
from evalproc.evals.results import Result, results_of
from evalproc.judges.evaluation import Evaluation
from evalproc.rules.planner import Planner
from evalproc.rules.selection import Answer, Selection
from evalproc.support.errors import InputError

Contexts = Iterable[object] | str | None


class Engine:
    def __init__(self, settings: Settings) -> None:
        """Raises Mistake."""
        self.settings = settings
        self.selection = lru_cache(256)(partial(Selection, Planner(settings), "offline"))
        # By loop, because a forked process has a new one, and must leave its parent's connections alone.
        self._evaluations: dict[tuple[asyncio.AbstractEventLoop, frozenset[str]], Evaluation] = {}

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
        jobs = await selection.for_answer(answer)
        records = await judge_now(self._evaluation(selection.judge), jobs, self.settings)
        # One span may well have several answers measured.
        tell_apart(records, msgspec.msgpack.encode((jobs[0].content, jobs[0].contexts, answer.response_id)))
        return records

    def _evaluation(self, judge: str | None) -> Evaluation:
        judges = reachable_judges(self.settings, [judge]) if judge else self.settings.judges
        loop = asyncio.get_running_loop()
        for (its_loop, names), evaluation in self._evaluations.items():
            if its_loop is loop and names.issuperset(judges):
                return evaluation
        evaluation = self._evaluations[loop, frozenset(judges)] = evaluation_by(self.settings, judges)
        return evaluation


def current_answer(
    text: str | None,
    prompt: str | None,
    contexts: Contexts,
    response_id: str | None,
    fields: Mapping[str, Any] | None = None,
) -> Answer:
    """The answer, tied to the caller's current span."""
    if not isinstance(text, str):
        raise InputError(f"`text` is the answer to judge, and must be a string, not {type(text).__name__}")
    if not isinstance(prompt, str | None):
        raise InputError(f"`prompt` must be a string, not {type(prompt).__name__}")
    passages = () if contexts is None else [contexts] if isinstance(contexts, str | Mapping) else contexts
    span = get_current_span().get_span_context()
    return Answer(
        text=_encodable(text),
        prompt=_encodable(prompt or ""),
        contexts=tuple([_encodable(str(passage)) for passage in passages if passage is not None]),
        fields=fields or {},
        trace_id=span.trace_id.to_bytes(16) if span.is_valid else b"",
        span_id=span.span_id.to_bytes(8) if span.is_valid else b"",
        response_id=_encodable(str(response_id or "")),
    )


def _encodable(text: str) -> str:
    """Without half characters, which a cut stream leaves behind and UTF-8 cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
