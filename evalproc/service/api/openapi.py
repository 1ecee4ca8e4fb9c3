"""The API's operations, and their OpenAPI document."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, NamedTuple, get_type_hints

import msgspec

from evalproc.emit import fields
from evalproc.service.api.handlers import Api
from evalproc.service.api.messages import Problem

_REFUSALS = {
    400: "The body is not what the operation takes. The message names the field.",
    401: "The bearer token is missing or wrong.",
    403: "The request comes from a web page, or its Host header does not name loopback.",
    413: "The request or its text is too large.",
    415: "The body is not sent as application/json.",
    503: "Too many requests are in progress.",
}
_RECORD_TYPES: dict[str, dict[str, Any]] = {
    **{key: {"type": "number"} for key in (fields.SCORE, fields.SAMPLE_RATE, fields.THRESHOLD, fields.COST)},
    **{key: {"type": "array", "items": {"type": "string"}} for key in (fields.RULES, fields.CONTEXTS)},
    **{key: {"type": "boolean"} for key in (fields.TRUNCATED, fields.SHADOW, fields.INCOMPLETE, fields.CONTENT_CUT)},
    fields.FEEDBACK_LABEL: {"type": "boolean"},
    **{key: {"type": "integer"} for key in (fields.TURNS, fields.COUNT)},
}


class Operation(NamedTuple):
    path: str
    handler: Callable[[Api, Any], Awaitable[Any]]
    request: type
    reply: type
    failures: dict[int, str]  # beyond those that every request may meet


def _operation(path: str, handler: Callable[[Api, Any], Awaitable[Any]], failures: dict[int, str]) -> Operation:
    types = get_type_hints(handler)
    return Operation(path, handler, types["request"], types["return"], failures)


OPERATIONS = (
    _operation(
        "/v1/evaluate",
        Api.evaluate,
        {
            502: "A judge or a check failed.",
            503: "This process cannot use the judge, its budget is spent, or too many requests are in progress.",
            504: "No verdict came in time.",
        },
    ),
    _operation("/v1/rules/match", Api.match, {}),
    _operation(
        "/v1/feedback",
        Api.feedback,
        {503: "The sink did not take the record, or too many requests are in progress."},
    ),
)


@cache
def openapi() -> dict[str, Any]:
    kinds = [Problem, *(kind for operation in OPERATIONS for kind in (operation.request, operation.reply))]
    _, schemas = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    record = {
        name: _RECORD_TYPES.get(name, {"type": "string"}) | {"description": meaning}
        for name, meaning in fields.MEANINGS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "evalproc", "version": "1"},
        "servers": [{"url": "http://127.0.0.1:14318"}],
        "security": [{}, {"token": []}],
        "paths": {operation.path: {"post": _described(operation)} for operation in OPERATIONS},
        "components": {
            "schemas": schemas | {"Record": {"type": "object", "required": [fields.NAME], "properties": record}},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(operation: Operation) -> dict[str, Any]:
    def content(kind: type) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}}}}

    failures = sorted((_REFUSALS | operation.failures).items())
    return {
        "operationId": operation.handler.__name__,
        "summary": operation.handler.__doc__,
        "requestBody": {"required": True, **content(operation.request)},
        "responses": {
            "200": {"description": operation.reply.__doc__, **content(operation.reply)},
            **{str(status): {"description": meaning, **content(Problem)} for status, meaning in failures},
        },
    }
