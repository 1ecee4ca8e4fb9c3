"""The API's paths, from JSON and back to it."""

from functools import partial
from typing import Any

import msgspec
from aiohttp import web

from evalproc.service.api.handlers import Api, Declined
from evalproc.service.api.messages import Problem
from evalproc.service.api.openapi import OPERATIONS, Operation, openapi
from evalproc.service.servers.guard import RETRY_SECONDS
from evalproc.service.servers.http_messages import JSON, read_body
from evalproc.support.errors import InputError

# JSON may take six bytes to spell one character.
_BYTES_PER_CHARACTER = 6
_BYTES_BESIDE_TEXT = 2**16


def api_routes(api: Api) -> list[web.RouteDef]:
    async def describe(_: web.Request) -> web.Response:
        return _reply(200, openapi())

    posts = [web.post(operation.path, partial(_handle, api, operation)) for operation in OPERATIONS]
    return [*posts, web.get("/openapi.json", describe)]


async def _handle(api: Api, operation: Operation, request: web.Request) -> web.Response:
    body = await read_body(request, JSON)
    limit = api.planner().settings.receiver.max_call_size * _BYTES_PER_CHARACTER + _BYTES_BESIDE_TEXT
    if len(body) > limit:
        return _reply(413, Problem(f"the request is over {limit:,} bytes, too large for receiver.max_call_size"))
    try:
        return _reply(200, await operation.handler(api, _decoded(body, operation.request)))
    except InputError as error:
        return _reply(400, Problem(str(error)[:1000]))
    except RecursionError:
        return _reply(400, Problem("the request is nested too deeply"))
    except Declined as declined:
        return _reply(declined.status, declined.problem)


def _decoded(body: bytes, kind: type) -> Any:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(str(error)) from None


def _reply(status: int, value: object) -> web.Response:
    headers = {"Retry-After": str(RETRY_SECONDS)} if status == 503 else {}
    return web.Response(status=status, body=msgspec.json.encode(value), content_type=JSON, headers=headers)
