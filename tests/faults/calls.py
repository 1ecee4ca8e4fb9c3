"""Calls to send, and the records that they should end in."""

import itertools
import json
from collections import Counter

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from tests.support.spans import llm_span, request, span
from tests.support.tools import wait_for

EVALUATORS = ("hallucination", "bias", "toxicity")
NAME, SCORE, RESULT_ID = "gen_ai.evaluation.name", "gen_ai.evaluation.score.value", "evalproc.result.id"
# A service that stops under these `worker` settings has not sat out its drain.
ENDLESS_DRAIN = {"drain_timeout": 3600}

_numbers = itertools.count()


def calls(count, **fields):
    """All different, so that no cache helps."""
    return [llm_span(prompt=f"Where is parcel {next(_numbers)}?", **fields) for _ in range(count)]


def move_text_to_logs(spans):
    """Takes the messages off the spans, and returns the request whose log records carry them."""
    logs = ExportLogsServiceRequest()
    records = logs.resource_logs.add().scope_logs.add().log_records
    for call in spans:
        record = records.add(
            trace_id=call.trace_id,
            span_id=call.span_id,
            time_unix_nano=call.end_time_unix_nano,
            event_name="gen_ai.client.inference.operation.details",
        )
        for attribute in [attribute for attribute in call.attributes if attribute.key.endswith(".messages")]:
            record.attributes.append(attribute)
            call.attributes.remove(attribute)
    return logs


def retrieval_for(call, document):
    attributes = {
        "gen_ai.operation.name": "retrieval",
        "gen_ai.retrieval.documents": json.dumps([{"content": document}]),
    }
    times = dict.fromkeys(("start_time_unix_nano", "end_time_unix_nano"), call.start_time_unix_nano - 10**6)
    return span("search", attributes, trace_id=call.trace_id, **times)


def records_of(sink, spans):
    span_ids = {call.span_id.hex() for call in spans}
    return [record for record in sink.records if record["span_id"] in span_ids]


def wait_for_scores(sink, spans, evaluators=EVALUATORS):
    """Each call's scores, once all have come. None may have come twice."""
    expected = {(call.span_id.hex(), name): 1 for call in spans for name in evaluators}

    def scores():
        return [record for record in records_of(sink, spans) if SCORE in record]

    def tally():
        return Counter((record["span_id"], record[NAME]) for record in scores())

    wait_for(lambda: tally().keys() >= expected.keys(), f"the scores of {len(spans)} calls")
    assert tally() == expected
    return scores()


def send_calls(service, count, **fields):
    spans = calls(count, **fields)
    service.send(request(spans))
    return spans


def wait_for_metric(service, name, value, **labels):
    wait_for(lambda: service.metric(f"evalproc_{name}", **labels) == value, f"{name} {labels} to be {value}")


def wait_until_shared(workers, lane="jobs.default"):
    def each_has_a_share():
        shares = {worker.metric("evalproc_queue_partitions", lane=lane) for worker in workers}
        return len(shares) == 1 and 0 not in shares

    wait_for(each_has_a_share, f"even shares of {lane}")
