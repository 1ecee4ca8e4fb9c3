"""Writes an OTLP request as OTLP/JSON, whose ids are hex where protobuf's own JSON has base64."""

import base64
import json

from google.protobuf.json_format import MessageToJson

_IDS = ("traceId", "spanId", "parentSpanId")


def to_json(request):
    def with_hex_ids(fields):
        return fields | {key: base64.b64decode(fields[key]).hex() for key in _IDS if key in fields}

    text = MessageToJson(request, use_integers_for_enums=True, indent=None)
    return json.dumps(json.loads(text, object_hook=with_hex_ids), separators=(",", ":")).encode()
