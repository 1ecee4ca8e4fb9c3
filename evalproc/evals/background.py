"""One event loop on a thread of its own, for all of the Python API's calls.

So connections, limits and the verdict cache are shared by every thread and loop of the application, and a
synchronous call works where a loop is running already.
"""

import asyncio
import logging
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

import structlog

T = TypeVar("T")

_THREAD = "evalproc"

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_inherited: list[asyncio.AbstractEventLoop] = []  # never closed: the parent still uses their descriptors


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop or _start())


def _start() -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if _loop is None:
            _keep_our_log_off_stdout()
            loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
            _loop = loop
        return _loop


def _keep_our_log_off_stdout() -> None:
    """Unless told otherwise structlog prints there, and standard output belongs to the application."""
    if structlog.is_configured():
        return
    usual = structlog.get_config()["logger_factory"]

    def logger(*names: Any) -> Any:
        return logging.getLogger("evalproc") if threading.current_thread().name == _THREAD else usual(*names)

    structlog.configure(logger_factory=logger)


def _start_afresh_in_child() -> None:
    global _lock, _loop
    _lock = threading.Lock()
    if _loop is None:
        return
    _inherited.append(_loop)
    _loop = None


os.register_at_fork(after_in_child=_start_afresh_in_child)
