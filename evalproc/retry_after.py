"""Reads how long an HTTP server asks us to wait."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime


def retry_after(headers: Mapping[str, str]) -> float | None:
    seconds = 0.0
    with suppress(ValueError):
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif hint := headers.get("retry-after"):
            seconds = float(hint) if hint[0].isdigit() else parsedate_to_datetime(hint).timestamp() - time.time()
    return seconds if seconds > 0 else None
