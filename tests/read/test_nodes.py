import json

import pytest

from evalproc.assemble.empty_twins import drop_empty_twins
from evalproc.model import Call, Node, Retrieval, Skip
from evalproc.read.otlp.files import read_file
from evalproc.read.reader import Reader
from tests.read.building import TRACE, chat, pairs, read_call, span, traces
from tests.support.captures import CAPTURES, RUN_CAPTURES, case

TOOL = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "stock"}


def node(attributes, scope="app", **fields):
    [found] = Reader(steps=True).spans(traces(span(attributes, **fields), scope=scope)).parts
    assert isinstance(found, Node)
    return found


def test_nodes_and_their_text_are_read_only_when_asked_for():
    request = traces(span(TOOL | {"gen_ai.tool.call.result": "4 left", "session.id": "s", "enduser.id": "u"}))
    assert Reader().spans(request).parts == []
    [bare], [whole] = Reader(nodes=True).spans(request).parts, Reader(steps=True).spans(request).parts
    assert (bare.origin.session, bare.user, bare.output) == ("s", "u", "")
    assert (whole.kind, whole.name, whole.output) == ("tool", "stock", "4 left")
    assert Reader(steps=True).spans(request, lambda _: lambda trace_id: trace_id != TRACE).parts == []


def test_every_span_is_a_call_or_a_node_and_the_counts_stay():
    for request in (request for capture in CAPTURES + RUN_CAPTURES for request in capture.traces):
        plain, whole = (drop_empty_twins(reader.spans(request)) for reader in (Reader(), Reader(steps=True)))
        assert sum(isinstance(part, Call | Node) for part in whole.parts) == whole.spans
        assert whole.skipped == plain.skipped
        assert Skip.UNREADABLE not in whole.skipped


@pytest.mark.parametrize(
    ("fields", "scope", "entry"),
    [
        ({"parent_span_id": b""}, "app", True),
        ({"kind": 2}, "app", True),
        ({"kind": 2, "flags": 0x101}, "app", False),
        ({"kind": 1, "flags": 0x301}, "app", True),
        ({"kind": 5}, "kafka", True),
        ({"kind": 5, "flags": 0x101}, "kafka", False),
        ({"kind": 5}, "autogen SingleThreadedAgentRuntime", False),
        ({"kind": 1}, "app", False),
    ],
)
def test_where_a_request_enters_a_service(fields, scope, entry):
    assert node({}, scope, **{"parent_span_id": b"p" * 8} | fields).origin.entry is entry


@pytest.mark.parametrize(
    "attributes",
    [
        {"metadata": json.dumps({"tenant": "acme", "plan": {"free": True}})},
        {"metadata": {"tenant": "acme", "plan.free": True}},
        {"metadata.tenant": "acme", "metadata.plan.free": True},
        {"langsmith.metadata.tenant": "acme", "langsmith.metadata.plan": '{"free": true}'},
        {"langfuse.trace.metadata.tenant": '"acme"', "langfuse.trace.metadata.plan.free": "true"},
        {"traceloop.association.properties.tenant": "acme", "traceloop.association.properties.plan.free": True},
        {"ai.telemetry.metadata.tenant": "acme", "ai.settings.context.plan.free": True},
    ],
)
def test_metadata_has_one_name_whichever_library_holds_it(attributes):
    for piece in (node(attributes), read_call(chat(more=attributes))):
        keys = ("metadata.tenant", "metadata.plan.free", "metadata.tenant.id", "metadata.other", "tenant")
        assert [piece.attributes.get(key) for key in keys] == ["acme", True, None, None, None]


@pytest.mark.parametrize(
    ("written", "result", "failed"),
    [
        ('"4 \\u00d7 lid"', "4 \u00d7 lid", False),
        ('"cut in the midd', "cut in the midd", False),
        ('"Dune" is on loan', '"Dune" is on loan', False),
        ('{"result": "4 left"}', "4 left", False),
        ('{"result": 4}', '{"result": 4}', False),
        ('[{"type": "text", "text": "4 left"}]', "4 left", False),
        ("content=\"it's 4\" name='stock' tool_call_id='c' status='error'", "it's 4", True),
        ('{"error": "sold out"}', "sold out", True),
        ('{"error": {"code": 7}}', '{"error": {"code": 7}}', True),
        ('{"error": null, "left": 4}', '{"error": null, "left": 4}', False),
        ('{"error": 5, "warning": 2}', '{"error": 5, "warning": 2}', False),
        ("Error: RuntimeError - sold out", "sold out", True),
        ("Errors today: none", "Errors today: none", False),
        ("ERROR: pool exhausted (21 lines)", "ERROR: pool exhausted (21 lines)", False),
    ],
)
def test_a_result_comes_without_its_wrapping(written, result, failed):
    found = node(TOOL | {"gen_ai.tool.call.result": written})
    assert (found.output, found.status == "error") == (result, failed)


def test_langsmith_marks_a_failure_only_by_an_event():
    printed = "RuntimeError('sold out')\n\nTraceback (most recent call last):\n  File ..."
    events = [{"name": "exception", "attributes": pairs({"exception.message": printed})}]
    found = node({"langsmith.span.kind": "tool"}, events=events, status={"code": 1})
    assert (found.status, found.error) == ("error", "sold out")


@pytest.mark.parametrize(("result", "failed"), [('"Done"', False), ("17", False), ("sold out", True)])
def test_spring_ai_writes_only_an_exceptions_message_without_quotes(result, failed):
    found = node({"spring.ai.tool.definition.name": "stock", "spring.ai.tool.call.result": result})
    assert (found.status == "error") is failed


def retrievals(attributes, **fields):
    parts = Reader().spans(traces(span(attributes, **fields))).parts
    return [part.documents for part in parts if isinstance(part, Retrieval)]


RETRIEVERS = [
    ({"gen_ai.operation.name": "retrieval"}, "gen_ai.retrieval.documents"),
    ({"openinference.span.kind": "RETRIEVER"}, "output.value"),
    ({"langfuse.observation.type": "retriever"}, "langfuse.observation.output"),
    ({"langsmith.span.kind": "retriever"}, "gen_ai.completion"),
    ({"mlflow.spanType": '"RETRIEVER"'}, "mlflow.spanOutputs"),
    ({"haystack.component.type": "InMemoryBM25Retriever"}, "haystack.component.output"),
    ({"genkit:metadata:subtype": "retriever"}, "genkit:output"),
]


@pytest.mark.parametrize(("kind", "key"), RETRIEVERS)
def test_a_search_that_found_nothing_differs_from_one_that_was_not_recorded(kind, key):
    for nothing in ("[]", '{"documents": []}', '{"ids": [[]], "documents": [[]]}', '{"output": {"hits": []}}'):
        assert retrievals(kind | {key: nothing}) == [()]
        assert retrievals(kind | {key: nothing}, status={"code": 2}) == []
    assert retrievals(kind) == []
    for unrecorded in ("", "{}", "__REDACTED__", '[{"id": "7", "score": 0.4}]', '{"documents": [', "null"):
        assert retrievals(kind | {key: unrecorded}) == []


def test_the_sample_of_an_empty_search():
    parts = [part for request in read_file(case("empty-retrieval")) for part in Reader().spans(request).parts]
    assert [part.documents for part in parts if isinstance(part, Retrieval)] == [()]
