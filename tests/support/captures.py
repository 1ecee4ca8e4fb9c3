"""What real instrumentation libraries exported, and the calls and runs that each capture holds."""

import json
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from evalproc.read.otlp.files import read_file
from tests.support.tools import ROOT


@dataclass(frozen=True)
class Capture:
    folder: Path

    @property
    def name(self):
        return self.folder.name

    @property
    def files(self):
        return [path for name in ("traces.json", "logs.json") if (path := self.folder / name).exists()]

    @property
    def calls(self):
        """The entries of expected.json, one for each real model call."""
        return json.loads((self.folder / "expected.json").read_bytes())["calls"]

    @property
    def runs(self):
        """The entries of expected.json, one for each request."""
        return json.loads((self.folder / "expected.json").read_bytes())["runs"]

    @property
    def judged(self):
        return [call for call in self.calls if call["judge"]]

    @property
    def traces(self):
        """Fresh ExportTraceServiceRequests, in order of arrival."""
        return list(read_file(self.folder / "traces.json"))

    @property
    def logs(self):
        return [request for path in self.files[1:] for request in read_file(path)]


FOLDER = ROOT / "tests" / "captures"
CAPTURES = [Capture(path.parent) for path in sorted(FOLDER.glob("*/expected.json"))]
RUN_CAPTURES = [Capture(path.parent) for path in sorted(FOLDER.glob("runs/*/expected.json"))]


def capture(name):
    return {capture.name: capture for capture in CAPTURES + RUN_CAPTURES}[name]


def case(name):
    """The file of a small sample, which cases/README.md describes."""
    return FOLDER / "cases" / f"{name}.json"


def span_ids(expected):
    """The hex ids of every span that records an expected call. Any one of them may carry its score."""
    return {expected["span_id"], *expected.get("also_span_ids", ())}


_LEVELS = [("resource_spans", "scope_spans", "spans"), ("resource_logs", "scope_logs", "log_records")]


def one_by_one(capture):
    """Each span and log record of a capture, as a request of its own."""
    for request in capture.traces + capture.logs:
        [(resources, scopes, items)] = [names for names in _LEVELS if hasattr(request, names[0])]
        for resource in getattr(request, resources):
            for scope in getattr(resource, scopes):
                for item in getattr(scope, items):
                    inner = {"resource": resource.resource, scopes: [{"scope": scope.scope, items: [item]}]}
                    yield type(request)(**{resources: [inner]})


def in_batches(pieces, chance):
    batches = []
    for piece in pieces:
        if batches and type(batches[-1]) is type(piece) and chance.random() < 0.6:
            batches[-1].MergeFrom(piece)
        else:
            batches.append(copy(piece))
    return batches
