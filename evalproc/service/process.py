"""Runs the service as a process: signals, the event loop, and a bound on how long stopping takes."""

import asyncio
import gc
import itertools
import os
import signal
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import structlog
import uvloop

from evalproc.rules.planner import Planner
from evalproc.service.running import ProcessRole, Service
from evalproc.support.errors import InputError
from evalproc.support.logs import origin_of

# For open requests, the last commit and leaving the group, on top of worker.drain_timeout.
CLOSING_TIME = 20.0

log = structlog.get_logger()

WhenReady = Callable[[Service], Awaitable[None]]


def run_service(planner: Planner, config: Path | None, role: ProcessRole, when_ready: WhenReady | None = None) -> int:
    """Returns the exit status."""
    gc.freeze()  # what is loaded by now lives for ever
    try:
        uvloop.run(_run(planner, config, role, when_ready))
    except InputError:
        raise
    except Exception as error:
        log.error("stopped by a fault; unfinished jobs stay queued", error=origin_of(error))
        return 1
    return 0


async def _run(planner: Planner, config: Path | None, role: ProcessRole, when_ready: WhenReady | None) -> None:
    service = Service(planner, config, role)
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(_log_stray_error)
    loop.add_signal_handler(signal.SIGTERM, service.loops.stop)
    loop.add_signal_handler(signal.SIGINT, service.loops.stop)
    loop.add_signal_handler(signal.SIGHUP, service.reloader.requested.set)

    async def accompany() -> None:
        if when_ready and await service.loops.unless_stopped(service.ready.wait()):
            await when_ready(service)
        await service.loops.stopping.wait()
        # A thread that is stuck on a disk or a pipe cannot be cancelled. Nothing is lost by leaving it.
        last_resort = threading.Timer(planner.settings.worker.drain_timeout + CLOSING_TIME, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()

    async with service.loops.running(accompany(), _collect_garbage()):
        await service.run()


async def _collect_garbage() -> None:
    """The collector counts objects, not bytes, and one cycle of a few objects can hold a whole request."""
    for generation in itertools.cycle([1] * 19 + [2]):
        await asyncio.sleep(1)
        gc.collect(generation)


def _log_stray_error(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In place of asyncio's report, whose messages and arguments may quote judged text."""
    if error := context.get("exception"):
        log.warning("an error in the background", error=origin_of(error))
