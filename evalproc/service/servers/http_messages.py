"""Reads an HTTP request's body within the limits, and writes protobuf messages back in its format."""

import asyncio

from aiohttp import web
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message

from evalproc.service.servers.decompression import DECOMPRESSORS, decompressed, too_large
from evalproc.service.servers.guard import RETRY_SECONDS, Reason, Refusal

JSON = "application/json"
PROTOBUF = "application/x-protobuf"
READ_TIMEOUT = 30


async def read_body(request: web.Request, *content_types: str) -> bytes:
    # A web page can send other types without the browser asking us first, but none of these.
    if request.content_type not in content_types:
        raise Refusal(Reason.UNSUPPORTED, f"send Content-Type: {' or '.join(content_types)}")
    encoding = request.headers.get("Content-Encoding", "identity").lower()
    if encoding != "identity" and encoding not in DECOMPRESSORS:
        raise Refusal(
            Reason.UNSUPPORTED, f"send the body as it is, or with a Content-Encoding of {', '.join(DECOMPRESSORS)}"
        )
    limit = request.client_max_size
    if (request.content_length or 0) > limit:
        raise too_large(limit)
    try:
        async with asyncio.timeout(READ_TIMEOUT):
            body = await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(limit) from None
    except TimeoutError:
        raise Refusal(Reason.BUSY, f"the body did not arrive within {READ_TIMEOUT} s") from None
    return await decompressed(encoding, body, limit) if body and encoding != "identity" else body


def respond(request: web.Request, message: Message, status: int = 200) -> web.Response:
    if request.content_type == PROTOBUF:
        return web.Response(status=status, body=message.SerializeToString(), content_type=PROTOBUF)
    return web.Response(status=status, body=MessageToJson(message, indent=None).encode(), content_type=JSON)


def refuse(request: web.Request, refusal: Refusal) -> web.Response:
    response = respond(request, refusal.status(), refusal.reason.http_status)
    if refusal.reason.temporary:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if refusal.reason is Reason.UNAUTHENTICATED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
