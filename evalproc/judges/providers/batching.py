"""Runs the work of concurrent jobs in batches, off the event loop."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, TypeVar

from evalproc.judges.protocol import JobFault, JudgeDown

Given = TypeVar("Given")
Made = TypeVar("Made")


class Batcher(Generic[Given, Made]):
    """What arrives while one batch runs makes up the next. It is tied to no event loop."""

    def __init__(self, work: Callable[[Sequence[Given]], Sequence[Made]], size: int) -> None:
        self._work = work
        self._size = size
        self._waiting: deque[tuple[Given, asyncio.Future[Made]]] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="judge")
        self._woken = self._closed = False

    async def run(self, item: Given) -> Made:
        if self._closed:
            raise RuntimeError("the judge is closed")
        future: asyncio.Future[Made] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if not self._woken:
            self._woken = True
            self._thread.submit(self._drain)
        return await future

    async def prepare(self, load: Callable[[], object]) -> None:
        """Runs `load` on the batches' thread, so that it never overlaps with one."""
        await asyncio.wrap_future(self._thread.submit(load))

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(wait=False)

    def _drain(self) -> None:
        self._woken = False
        while self._waiting:
            taken = (self._waiting.popleft() for _ in range(min(self._size, len(self._waiting))))
            batch = [(item, future) for item, future in taken if not future.cancelled()]
            by_loop: dict[asyncio.AbstractEventLoop, list[tuple[asyncio.Future[Made], Made | Exception]]] = {}
            for (_, future), result in zip(batch, self._results([item for item, _ in batch]), strict=True):
                by_loop.setdefault(future.get_loop(), []).append((future, result))
            for loop, results in by_loop.items():
                with suppress(RuntimeError):  # the loop has closed, so nobody waits
                    loop.call_soon_threadsafe(_settle, results)

    def _results(self, items: list[Given]) -> Sequence[Made | Exception]:
        try:
            return self._work(items) if items else []
        except JudgeDown as outage:
            return [outage] * len(items)
        except Exception as error:
            if len(items) == 1:  # only the type, since the message may quote judged text
                return [JobFault("judge_error", f"the judge raised {type(error).__name__}", retry=False)]
            return [self._results([item])[0] for item in items]  # one bad job must not fail the others


def _settle(results: list[tuple[asyncio.Future[Made], Made | Exception]]) -> None:
    for future, result in results:
        if future.done():
            continue
        if isinstance(result, Exception):
            future.set_exception(result)
        else:
            future.set_result(result)
