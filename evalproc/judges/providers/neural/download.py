"""Fetches the models in the background, and tries again now and then if that fails."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from time import monotonic

from evalproc.judges.protocol import ModelUnavailable

RETRY_SECONDS = 300


class Download:
    """It is tied to no event loop, and a process may exit while it runs."""

    def __init__(self, fetch: Callable[[], None]) -> None:
        self._fetch = fetch
        self._lock = threading.Lock()
        self._first: Future[None] = Future()
        self._problem: str | None = None
        self._next_try = 0.0

    async def finished(self) -> None:
        """Waits for the first try only: while a later one runs, it raises ModelUnavailable at once."""
        with self._lock:
            if monotonic() >= self._next_try:
                if not self._next_try:
                    self._first.set_running_or_notify_cancel()  # so that a caller who gives up cancels nothing
                self._next_try = float("inf")
                threading.Thread(target=self._try, name="models", daemon=True).start()
        if not self._first.done():
            await asyncio.wrap_future(self._first)
        if self._problem:
            raise ModelUnavailable(self._problem)

    def set_aside(self, problem: str) -> ModelUnavailable:
        """Notes that the files are of no use, so that they are left alone until the next try."""
        self._problem, self._next_try = problem, monotonic() + RETRY_SECONDS
        return ModelUnavailable(problem)

    def _try(self) -> None:
        try:
            self._fetch()
            self._problem = None
        except Exception as error:
            self.set_aside(error.detail if isinstance(error, ModelUnavailable) else f"{type(error).__name__}: {error}")
        if not self._first.done():
            self._first.set_result(None)
