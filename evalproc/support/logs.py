"""The service's own log, on standard error."""

import logging
import sys
import traceback
from contextlib import suppress
from typing import TextIO, cast

import structlog

from evalproc.support.terminal import printable


class _StandardError:
    """A log that cannot be written, on a full disk or into a closed pipe, is no reason to stop work."""

    def write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(line)

    def flush(self) -> None:
        with suppress(OSError):
            sys.stderr.flush()


def configure_logging(level: str) -> None:
    """Lines for people on a terminal, JSON Lines elsewhere."""
    on_terminal = sys.stderr.isatty()
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S" if on_terminal else "iso", utc=not on_terminal),
            _for_terminal if on_terminal else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda: structlog.WriteLogger(cast(TextIO, _StandardError())),
    )
    # These repeat at length what we log once, and may quote what they were given.
    for library in ("aiohttp", "grpc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)


def _for_terminal(_logger: object, _method: str, event: structlog.typing.EventDict) -> str:
    start = f"{event.pop('timestamp')} {event.pop('level'):7} {event.pop('event')}"
    return printable("  ".join([start, *(f"{key}={value}" for key, value in event.items())]))


def origin_of(error: BaseException) -> str:
    """An unexpected error's type and place. Its message stays out, since it may quote judged text."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " > ".join(f"{'/'.join(frame.filename.split('/')[-2:])}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}"
