"""What the Emitter asks of a sink."""

from collections.abc import Sequence
from typing import Protocol

from evalproc.emit.record import Record


class SinkDown(Exception):
    """Down, throttling or refusing our credentials: the records wait."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class SinkRejected(Exception):
    """These records were not taken together. Unless `final`, some may be taken alone or later."""

    def __init__(self, cause: str, *, final: bool = False) -> None:
        super().__init__(cause)
        self.final = final


class SinkFailed(SinkRejected):
    """An error of the server's, which the records may or may not have caused."""


class Unsendable(SinkRejected):
    """The records could not be made into a request, so the sink was not asked."""


class Sink(Protocol):
    name: str

    async def send(self, records: Sequence[Record]) -> None:
        """Raises SinkDown or SinkRejected."""

    async def aclose(self) -> None: ...
