"""What both servers ask of a request before they read it, and the ways in which they refuse one."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from google.protobuf.duration_pb2 import Duration
from google.rpc.error_details_pb2 import RetryInfo
from google.rpc.status_pb2 import Status
from grpc import StatusCode

from evalproc.config.serving import BearerAuth, ReceiverSettings
from evalproc.support import counts

RETRY_SECONDS = 2


class Reason(Enum):
    """With its status on each transport. Only UNAVAILABLE and 503 make the Collector try again."""

    UNDECODABLE = ("undecodable", StatusCode.INVALID_ARGUMENT, 400)
    UNAUTHENTICATED = ("unauthenticated", StatusCode.UNAUTHENTICATED, 401)
    FORBIDDEN = ("forbidden", StatusCode.PERMISSION_DENIED, 403)
    TOO_LARGE = ("too_large", StatusCode.RESOURCE_EXHAUSTED, 413)
    UNSUPPORTED = ("unsupported", StatusCode.INVALID_ARGUMENT, 415)
    BUSY = ("busy", StatusCode.UNAVAILABLE, 503)
    QUEUE_UNAVAILABLE = ("queue_unavailable", StatusCode.UNAVAILABLE, 503)
    INTERNAL_ERROR = ("internal_error", StatusCode.UNAVAILABLE, 503)

    def __init__(self, label: str, grpc_code: StatusCode, http_status: int) -> None:
        self.label = label
        self.grpc_code = grpc_code
        self.http_status = http_status

    @property
    def temporary(self) -> bool:
        return self.grpc_code is StatusCode.UNAVAILABLE


class Refusal(Exception):
    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        counts.requests_refused.add(reason.label)

    def status(self) -> Status:
        status = Status(code=self.reason.grpc_code.value[0], message=str(self))
        if self.reason.temporary:
            status.details.add().Pack(RetryInfo(retry_delay=Duration(seconds=RETRY_SECONDS)))
        return status


class Guard:
    def __init__(self, settings: ReceiverSettings) -> None:
        self._token = (
            settings.auth.token.get_secret_value().strip().encode() if isinstance(settings.auth, BearerAuth) else None
        )
        self._max_requests = settings.max_concurrent_requests
        self._requests = 0

    @property
    def wants_token(self) -> bool:
        return self._token is not None

    def authenticate(self, authorization: str) -> None:
        if self._token is None:
            return
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(token.strip().encode(errors="replace"), self._token):
            raise Refusal(Reason.UNAUTHENTICATED, "send the header `Authorization: Bearer TOKEN` with the right token")

    @contextmanager
    def slot(self) -> Iterator[None]:
        if self._requests >= self._max_requests:
            raise Refusal(
                Reason.BUSY,
                f"{self._max_requests} requests are in progress (receiver.max_concurrent_requests)",
            )
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1
