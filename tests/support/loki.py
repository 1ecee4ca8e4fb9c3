"""Loki's view of OTLP records, and its own query code through `logcli`, which needs no server."""

import json
import re
import subprocess
from dataclasses import dataclass

from tests.support.sink import attributes_of
from tests.support.tools import require

INDEXED = ("service_name", "service_namespace", "deployment_environment_name", "container_name")


@dataclass(frozen=True)
class Entry:
    stream: dict
    metadata: dict
    line: str
    time_ns: int


def entries(request):
    """As Loki's OTLP endpoint stores them: punctuation in names becomes `_`, and every value a string."""
    for resource_logs in request.resource_logs:
        resource = _labels(attributes_of(resource_logs.resource))
        stream = {name: resource.pop(name) for name in INDEXED if name in resource}
        for scope_logs in resource_logs.scope_logs:
            for log in scope_logs.log_records:
                own = {
                    "scope_name": scope_logs.scope.name,
                    "trace_id": log.trace_id.hex(),
                    "span_id": log.span_id.hex(),
                    "severity_text": log.severity_text,
                    "severity_number": log.severity_number,
                    "observed_timestamp": log.observed_time_unix_nano,
                }
                metadata = resource | _labels(attributes_of(log) | own)
                yield Entry(stream, metadata, log.body.string_value, log.time_unix_nano)


def _labels(attributes):
    return {
        re.sub(r"\W", "_", name): value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in attributes.items()
    }


def _logcli(*arguments, text):
    command = [require("logcli", "to run LogQL"), *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, f"{done.stderr}\n{arguments[-1]}\n{text[:2000]}"
    return done.stdout


def check_syntax(query):
    _logcli("fmt", text=query)


def exported(query, stored, *options):
    """What `logcli query -o jsonl` writes for a log query, oldest first.

    Standard input has lines only. So each entry travels packed, `unpack` gives it back its labels and its
    line, and the query's selector becomes a filter on them.
    """
    selector, pipeline = re.fullmatch(r"\{((?:`[^`]*`|[^}])*)\}(.*)", query, re.S).groups()
    packed = [json.dumps(entry.stream | entry.metadata | {"_entry": entry.line}) for entry in stored]
    always = ("--stdin", "--quiet", "--output=jsonl", "--limit=5000", "--batch=5000", "--forward")
    return _logcli("query", *always, *options, f"| unpack | {selector}{pipeline}", text="\n".join(packed) + "\n")


def select(query, stored):
    """The labels and line of each entry that a log query selects."""
    output = exported(query, stored, "--include-common-labels")
    return [row["labels"] | {"line": row["line"]} for row in map(json.loads, output.splitlines())]
